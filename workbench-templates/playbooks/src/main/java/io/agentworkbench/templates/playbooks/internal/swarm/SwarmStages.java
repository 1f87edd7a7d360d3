package io.agentworkbench.templates.playbooks.internal.swarm;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.RedBaseline;
import io.agentworkbench.templates.blocks.internal.Disputes;
import io.agentworkbench.templates.playbooks.SwarmResult;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.playbooks.internal.lessons.Learned;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The swarm workflow: split, work, reconcile. */
public record SwarmStages(PlaybookSettings settings, int mostWorkers, int repairs)
    implements Stage<String, SwarmResult> {
  @Override
  public Ref<SwarmResult> define(Flow flow, Ref<String> goal) {
    flow.phase("Split");
    Briefing briefing = Briefing.of(flow, settings, settings.project(flow));
    Ref<CheckRun> baseline = briefing.checks().baseline(flow);
    Ref<List<String>> excused =
        RedBaseline.settle(
            flow,
            baseline.map(Optional::of),
            agent ->
                agent.role("coordinator").with("the task", goal).timeout(settings.timeBudget()));
    var lessons = Memory.recall(flow, goal);
    Ref<Split> split =
        briefing
            .about(Ref.of(List.of()))
            .adviser(flow.agent("split", Split.class), "coordinator", "swarm/split")
            .with("goal", goal)
            .with("most workers", mostWorkers)
            .with("lessons", lessons)
            .critic(Critic.<Split>judge(answer -> answer.judge(mostWorkers)));

    flow.phase("Work");
    Ref<Scope> scope = split.map(Split::scope);
    Change change =
        Change.begin(flow, briefing.checks(), baseline)
            .excusing(excused)
            .within(scope.map(Scope::grant));
    Ref<List<Part>> parts =
        flow.<Split.Worker, Part>pipeline(
                "workers",
                split.map(Split::workers),
                (each, worker) -> work(each, worker, goal, split, briefing, change))
            .key(Split.Worker::name);

    flow.phase("Reconcile");
    Reconciling reconciling =
        new Reconciling(
            briefing.about(scope.map(Scope::paths)), change, goal, split, parts, repairs);
    Ref<Reconciling.State> accepted = reconciling.run(flow);
    Memory.save(
        flow,
        parts.map(
            all -> Learned.of(all.stream().flatMap(part -> part.answer().learned().stream()))));
    flow.phase("Deliver");
    return reconciling.deliver(flow, accepted);
  }

  private static Ref<Part> work(
      Flow flow,
      Ref<Split.Worker> worker,
      Ref<String> goal,
      Ref<Split> split,
      Briefing briefing,
      Change change) {
    var lessons = Memory.recall(flow, worker.map(it -> it.task() + "\n" + it.files()));
    Ref<Scope> scope = worker.map(Split.Worker::scope);
    Function<Flow, AgentStep<Part.Answer>> author =
        within ->
            change
                .within(scope.map(Scope::grant))
                .author(
                    briefing
                        .about(scope.map(Scope::paths))
                        .agent(
                            within.agent("work", Part.Answer.class),
                            "implementer",
                            "swarm/work",
                            Memory.PROMPT))
                .with("goal", goal)
                .with("requirements", split.map(Split::numbered))
                .with("contract", split.map(Split::contract))
                .with("your part", worker)
                .with(
                    "other workers",
                    split.zip(
                        worker,
                        (all, own) ->
                            all.workers().stream().filter(it -> !it.equals(own)).toList()))
                .with("lessons", lessons);
    Ref<Part.Answer> answer =
        Disputes.settle(flow, author, Part.Answer::dispute).map(Answered::value);
    return worker.zip(
        answer.zip(lessons, Part.Answer::given),
        scope.zip(change.diffOnce(flow, "diff"), Scope::within),
        Part::new);
  }
}
