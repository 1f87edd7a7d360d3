package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Checks;
import io.agentworkbench.templates.blocks.internal.Diff;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;

/** The engine runs the checks and takes the diff, with no writer active. No agent's word counts. */
final class Measurement {
  private Measurement() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    Ref<Task> first = measure(flow, kit, BaselineChecks.askIfNone(flow, task));
    // A formatter or generator among the checks leaves code that the others have not seen.
    Ref<Task> measured =
        Kit.onlyIf(
            flow,
            "rewritten",
            first,
            known -> attributed(known) && !Grants.rewritten(known).isEmpty(),
            again -> measure(again, kit, first));
    // The gate closes at once: the next run of the checks would find the damage already done, and
    // report none.
    return Kit.onlyIf(
        flow,
        "unattributed",
        measured,
        known -> !attributed(known),
        stop -> {
          Gate.quality(stop, kit, kit.publish(stop, measured, Page.TEST_REPORT));
          return measured;
        });
  }

  private static boolean attributed(Task task) {
    return task.evidence().orElseThrow().unattributed().isEmpty();
  }

  private static Ref<Task> measure(Flow flow, Kit kit, Ref<Task> ready) {
    Ref<CheckRun> checks =
        Checks.run(
                flow,
                "checks",
                ready.map(known -> Needs.checks(known) ? known.checks() : List.<String>of()))
            .timeout(kit.settings().timeBudget());
    flow.when(
        "ran",
        checks.map(run -> !run.results().isEmpty()),
        ran -> {
          ran.notify("result", checks.map(run -> run.judgement().evidence()));
          return checks;
        });
    Ref<Diff> diff =
        flow.branch(
            "changes",
            ready.map(Needs::change),
            yes -> Diff.since(yes, "diff", ready.map(known -> known.start().orElseThrow().tree())),
            no -> checks.map(run -> new Diff(run.tree(), List.of())));
    return ready.zip(
        checks, diff, (known, run, all) -> known.withEvidence(Grants.attribute(known, run, all)));
  }
}
