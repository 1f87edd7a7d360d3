package io.agentworkbench.templates.playbooks.internal.swarm;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Deliver;
import io.agentworkbench.templates.blocks.DeliveryPolicy;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.RepairPolicy;
import io.agentworkbench.templates.blocks.internal.Disputes;
import io.agentworkbench.templates.playbooks.SwarmResult;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.workspace.ChangeDescription;
import java.util.List;
import java.util.Optional;

/**
 * Holds the parts together to the checks and the requirements. People decide the open conflicts,
 * and one implementer mends what is left.
 */
record Reconciling(
    Briefing briefing,
    Change change,
    Ref<String> goal,
    Ref<Split> split,
    Ref<List<Part>> parts,
    int maxRepairs)
    implements RepairPolicy<Reconciling.State>, DeliveryPolicy<Reconciling.State> {
  /**
   * The conflicts, and the latest assessment once there is one.
   *
   * @param decided whether a person has decided a conflict since that assessment
   */
  record State(List<Conflict> conflicts, Optional<Assessment> assessment, boolean decided) {
    Assessment found() {
      return assessment.orElseThrow();
    }

    List<Conflict> open() {
      return conflicts.stream().filter(Conflict::open).toList();
    }
  }

  /** Blocks the run unless the checks pass and no defect or conflict is left. */
  Ref<State> run(Flow flow) {
    Ref<State> raised =
        parts.zip(
            change.diffOnce(flow, "joined"),
            (all, now) -> new State(Conflict.among(all, now), Optional.empty(), false));
    return accept(flow, raised);
  }

  Ref<SwarmResult> deliver(Flow flow, Ref<State> accepted) {
    return Deliver.run(flow, accepted, this).map(it -> it.found().result(it.conflicts()));
  }

  @Override
  public Ref<ChangeDescription> describe(Ref<State> state) {
    return state
        .map(it -> it.found().result(it.conflicts()))
        .map(it -> ChangeDescription.of(it.summary(), it.openIssues()));
  }

  @Override
  public void brief(AgentStep<String> agent, Ref<State> state) {
    briefing.agent(agent, "implementer", "blocks/merge").with("goal", goal);
  }

  @Override
  public Ref<State> verify(Flow flow, Ref<State> state, Ref<AgentCall> author) {
    return accept(flow, state);
  }

  private Ref<State> accept(Flow flow, Ref<State> raised) {
    Ref<State> last = Repair.rounds(flow, raised, this, Ref.of(maxRepairs));
    flow.gate("accept")
        .judge("the checks pass", last.map(it -> it.found().evidence().judgement()))
        .judge(
            "no requirement is unmet, and no defect open",
            last.map(it -> none(it.found().defects())))
        .judge("no conflict is open", last.map(it -> none(Conflict.lines(it.open()))));
    return last;
  }

  @Override
  public Change change(Ref<State> state) {
    return change;
  }

  @Override
  public Ref<State> judge(Flow flow, Ref<State> state, Ref<Evidence> evidence) {
    return briefing
        .review(Reconciliation.class, "coordinator", "swarm/reconcile")
        .against(goal)
        .with("requirements", split.map(Split::numbered))
        .with("contract", split.map(Split::contract))
        .with("parts", parts.map(all -> all.stream().map(Part::account).toList()))
        .with("conflicts", state.map(it -> Conflict.lines(it.conflicts())))
        .with("results of the checks", evidence.map(it -> CheckRun.text(it.checks().results())))
        .run(flow, "reconcile", evidence.map(Evidence::diff))
        .zip(
            split,
            evidence,
            (review, plan, measured) -> new Assessment(plan, measured, review.value()))
        .zip(
            state,
            (found, it) ->
                new State(
                    Conflict.ruled(it.conflicts(), found.review(), found.split()),
                    Optional.of(found),
                    false));
  }

  @Override
  public boolean sendsBack(State state) {
    return state.found().evidence().judgement().status() == Judgement.Status.FAIL
        || !state.found().defects().isEmpty()
        || !state.open().isEmpty();
  }

  @Override
  public Ref<State> mend(Flow flow, Ref<State> state) {
    Ref<List<Conflict>> decided =
        flow.<Conflict, Conflict>pipeline(
                "conflicts",
                state.map(State::conflicts),
                (each, conflict) ->
                    each.update("open", conflict, Conflict::open, Reconciling::decide))
            .key(Conflict::id);
    Ref<Assessment> found = state.map(State::found);
    Disputes.settle(
        flow,
        scope ->
            change
                .author(
                    briefing.agent(
                        scope.agent("mend"), "implementer", "swarm/mend", "shared/dispute"))
                .with("goal", goal)
                .with("requirements", split.map(Split::numbered))
                .with("decided conflicts", decided.map(Conflict::lines))
                .with("defects", found.map(Assessment::defects))
                .with("findings", found.map(it -> it.review().blockers()))
                .with(
                    "verdict of the checks", found.map(it -> it.evidence().judgement().evidence()))
                .with(
                    "failed checks",
                    found.map(it -> CheckRun.text(it.evidence().checks().failed()))),
        Disputes::in);
    return state.zip(decided, (it, all) -> new State(all, it.assessment(), !it.open().isEmpty()));
  }

  @Override
  public boolean hasNews(State state) {
    return state.decided();
  }

  private static Ref<Conflict> decide(Flow flow, Ref<Conflict> conflict) {
    Ref<String> question =
        conflict.map(
            it ->
                "The requirements do not settle this conflict. What should be done?\n" + it.text());
    return conflict.zip(
        flow.ask("decide", question, Shape.of(String.class)).reply(),
        (it, said) -> it.decided(said.by(), said.text()));
  }

  private static Judgement none(List<String> lines) {
    return lines.isEmpty() ? Judgement.pass("none") : Judgement.fail(String.join("; ", lines));
  }
}
