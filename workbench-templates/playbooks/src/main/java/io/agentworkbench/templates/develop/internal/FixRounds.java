package io.agentworkbench.templates.develop.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.internal.FixLoop;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Markup;
import java.util.stream.Stream;

/** What is open goes back to the same implementer, and is then checked and reviewed again. */
final class FixRounds {
  private static final int MAX_ROUNDS = 2;

  private FixRounds() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    return FixLoop.run(
        flow,
        "fix-round",
        task,
        known -> !Needs.implementer(known) || !Needs.fix(known),
        task.map(known -> MAX_ROUNDS - known.fixRounds()),
        (round, last) -> {
          round.notify("sent-back", last.map(FixRounds::faults));
          Ref<Task> counted =
              last.map(
                  known ->
                      known
                          .withFixRounds(known.fixRounds() + 1)
                          .withAllFixRounds(known.allFixRounds() + 1));
          return Verification.verify(
              round, kit, Implementation.write(round, kit, counted, Implementation.Job.FIX));
        });
  }

  private static String faults(Task task) {
    return Stream.of(
            task.ledger().open().stream().map(point -> point.finding().headline()),
            task.evidence().orElseThrow().checks().failed().stream()
                .map(check -> Markup.code(check.command()) + " fails."),
            Criteria.unmet(task).stream().map(criterion -> criterion.id() + " is not met."))
        .flatMap(faults -> faults)
        .distinct()
        .collect(joining(" "));
  }
}
