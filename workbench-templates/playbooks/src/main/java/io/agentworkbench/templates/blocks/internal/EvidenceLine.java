package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.Action;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.Evidence;

/** Puts on record the line that {@link RunResult#evidence} gives. */
public final class EvidenceLine {
  private static final Action<String, String> STATE =
      Action.of(RunResult.EVIDENCE, String.class, String.class, (line, context) -> line);

  private EvidenceLine() {}

  /** It is declared a check, so that it is stated again whenever the checks run again. */
  public static void state(Flow flow, Ref<String> line) {
    flow.task("evidence", STATE, line).check();
  }

  /** A count of the tests that passed would mislead while the checks are not green. */
  public static String of(Evidence evidence) {
    Judgement checks = evidence.apartFromTests().judgement();
    return checks.passed() && !evidence.checks().results().isEmpty()
        ? evidence.tests().summary()
        : checks.evidence();
  }
}
