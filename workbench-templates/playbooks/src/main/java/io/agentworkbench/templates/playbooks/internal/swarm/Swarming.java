package io.agentworkbench.templates.playbooks.internal.swarm;

import io.agentworkbench.Action;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.GateStep;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.internal.FixLoop;
import io.agentworkbench.templates.blocks.internal.Marks;
import io.agentworkbench.templates.blocks.internal.Reviews;
import io.agentworkbench.templates.playbooks.SwarmResult;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.lessons.Learned;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The swarm workflow: split, work, reconcile. */
public record Swarming(PlaybookSettings settings, int mostWorkers, int repairs)
    implements Stage<String, SwarmResult> {
  /** Unlike {@link Diff#since}, it is about one moment, and is not taken again after an edit. */
  private static final Action<String, Diff> CHANGES =
      Action.of(
          "changes-so-far",
          String.class,
          Diff.class,
          (mark, context) -> new Diff("", context.workspace().changesSince(mark)));

  /** What every round of reconciling works from. */
  private record Scene(
      Ref<String> goal,
      Ref<PlaybookSettings.Project> project,
      Ref<String> start,
      Ref<Split> split,
      Ref<List<Part>> parts) {}

  @Override
  public Ref<SwarmResult> define(Flow flow, Ref<String> goal) {
    flow.phase("Split");
    Ref<PlaybookSettings.Project> project = settings.project(flow);
    var lessons = Memory.recall(flow, goal);
    Ref<Split> split =
        flow.agent("split", Split.class)
            .role("coordinator")
            .readOnly()
            .keepAfterEdits()
            .prompt(settings.texts().prompt("swarm/split"))
            .with("goal", goal)
            .with("most workers", Ref.of(mostWorkers))
            .with("rule files", project.map(it -> it.rules().covering(List.of())))
            .with("lessons", lessons)
            .critic(
                Critic.<Split, PlaybookSettings.Project>judge(
                    project,
                    (answer, it) ->
                        it.dryRun() ? Judgement.pass("a placeholder") : answer.judge(mostWorkers)))
            .timeout(settings.timeBudget());

    flow.phase("Work");
    Ref<String> start = Marks.mark(flow, "start");
    Ref<List<Part>> parts =
        flow.<Split.Worker, Part>pipeline(
                "workers",
                split.map(Split::workers),
                (each, worker) -> work(each, worker, goal, project, split, start))
            .key(Split.Worker::name);

    flow.phase("Reconcile");
    Scene scene = new Scene(goal, project, start, split, parts);
    Ref<List<Conflict>> raised =
        parts.zip(flow.task("joined", CHANGES, start).repeatable(), Conflict::among);
    Ref<Standing> standing =
        FixLoop.run(
            flow,
            "repair",
            reconcile(flow, scene, raised),
            Standing::clean,
            Ref.of(repairs),
            (round, last) -> repair(round, scene, last));
    flow.when("real", project.map(it -> !it.dryRun()), real -> accept(real, standing));

    Memory.save(
        flow,
        parts.map(
            all -> Learned.of(all.stream().flatMap(part -> part.answer().learned().stream()))));
    return standing.map(Swarming::result);
  }

  private Ref<Part> work(
      Flow flow,
      Ref<Split.Worker> worker,
      Ref<String> goal,
      Ref<PlaybookSettings.Project> project,
      Ref<Split> split,
      Ref<String> start) {
    var lessons = Memory.recall(flow, worker.map(it -> it.task() + "\n" + it.files()));
    Ref<Part.Answer> answer =
        settings
            .writer(flow, "work", Part.Answer.class, project, worker.map(Split.Worker::scope))
            .prompt(settings.texts().prompt("swarm/work", Memory.PROMPT))
            .with("goal", goal)
            .with("requirements", split.map(Split::numbered))
            .with("contract", split.map(Split::contract))
            .with("your part", worker)
            .with(
                "other workers",
                split.zip(
                    worker,
                    (all, own) -> all.workers().stream().filter(it -> !it.equals(own)).toList()))
            .with("lessons", lessons);
    Ref<Diff> own =
        worker.zip(
            flow.task("diff", CHANGES, start).repeatable(), (it, diff) -> it.scope().within(diff));
    return worker.zip(answer.zip(lessons, Part.Answer::given), own, Part::new);
  }

  private Ref<Standing> reconcile(Flow flow, Scene scene, Ref<List<Conflict>> conflicts) {
    Ref<CheckRun> checks = settings.check(flow, "checks", scene.project());
    Ref<Diff> diff = diff(flow, "diff", scene);
    Ref<Reconciliation> review =
        Reviews.of(flow, "reconcile", Reconciliation.class, diff)
            .role("coordinator")
            .prompt(settings.texts().prompt(Reviews.PROMPT, "swarm/reconcile"))
            .with("goal", scene.goal())
            .with("requirements", scene.split().map(Split::numbered))
            .with("contract", scene.split().map(Split::contract))
            .with("parts", scene.parts().map(all -> all.stream().map(Part::account).toList()))
            .with("conflicts", conflicts.map(all -> all.stream().map(Conflict::line).toList()))
            .with("checks", checks.map(CheckRun::results))
            .timeout(settings.timeBudget());
    Ref<Standing.Facts> facts = scene.split().zip(checks, diff, Standing.Facts::new);
    return facts.zip(review, conflicts, Standing::of);
  }

  private Ref<Standing> repair(Flow flow, Scene scene, Ref<Standing> last) {
    Ref<List<Conflict>> decided =
        flow.pipeline("conflicts", last.map(Standing::conflicts), Swarming::decide)
            .key(Conflict::id);
    settings
        .writer(flow, "mend", String.class, scene.project(), scene.split().map(Split::scope))
        .prompt(settings.texts().prompt("swarm/mend"))
        .with("goal", scene.goal())
        .with("requirements", scene.split().map(Split::numbered))
        .with("decided conflicts", decided.map(all -> all.stream().map(Conflict::line).toList()))
        .with("defects", last.map(Standing::defects))
        .with("findings", last.map(it -> Finding.blocking(it.review().findings())))
        .with("failed checks", last.map(it -> it.checks().failed()));
    // With no edit and no new decision, another review would cost money and could only pass by
    // luck.
    Ref<Boolean> moved =
        last.zip(
            diff(flow, "mended", scene),
            (before, now) ->
                !before.open().isEmpty() || !now.files().equals(before.diff().files()));
    return flow.when("moved", moved, again -> reconcile(again, scene, decided))
        .zip(last, Optional::orElse);
  }

  private static Ref<Diff> diff(Flow flow, String id, Scene scene) {
    return Marks.since(flow, id, scene.start())
        .zip(scene.split(), (all, split) -> split.scope().within(all));
  }

  private static GateStep accept(Flow flow, Ref<Standing> standing) {
    return flow.gate("accept")
        .judge("the checks pass", standing.map(it -> it.checks().judgement()))
        .judge(
            "no requirement is unmet, and no defect open",
            standing.map(it -> Standing.none(it.defects())))
        .judge(
            "no conflict is open",
            standing.map(it -> Standing.none(it.open().stream().map(Conflict::line).toList())));
  }

  private static Ref<Conflict> decide(Flow flow, Ref<Conflict> conflict) {
    return flow.branch(
        "open",
        conflict.map(Conflict::open),
        open -> {
          Ref<String> question =
              conflict.map(
                  it ->
                      "The requirements do not settle this conflict. What should be done?\n"
                          + it.text());
          Ref<Reply> reply = open.ask("decide", question, Shape.of(String.class)).reply();
          return conflict.zip(reply, (it, said) -> it.decided(said.by(), said.text()));
        },
        settled -> conflict);
  }

  private static SwarmResult result(Standing standing) {
    Map<String, List<String>> files = new LinkedHashMap<>();
    standing
        .split()
        .workers()
        .forEach(
            worker -> files.put(worker.name(), worker.scope().within(standing.diff()).paths()));
    return new SwarmResult(
        standing.review().summary(),
        files,
        standing.conflicts().stream().map(Conflict::line).toList(),
        standing.review().findings().stream().map(Finding::headline).toList());
  }
}
