package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.Judgement;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.internal.text.Markup;
import java.util.List;
import java.util.stream.Stream;

/**
 * A test that the engine has run before any implementation.
 *
 * @param files what the tester wrote, which no later agent may change
 * @param byProducts files that running the checks with the test leaves behind
 */
record FailingTest(List<String> files, List<CheckRun.Result> failed, List<String> byProducts) {
  /** Stands for the test where the user has waived it. */
  static final FailingTest WAIVED = new FailingTest(List.of(), List.of(), List.of());

  Judgement judgement() {
    if (files.isEmpty()) {
      return Judgement.fail("No test was written.");
    }
    return failed.isEmpty()
        ? Judgement.fail(
            "The checks pass with %s and nothing else changed. The test is not run by them, cannot fail, or tests what already works."
                .formatted(String.join(", ", files)))
        : Judgement.pass(
            Markup.code(failed.getFirst().command()) + " failed with " + String.join(", ", files));
  }

  /** Whether there is an implementation beside the test. */
  Judgement implemented(Evidence evidence) {
    List<String> others =
        Stream.of(files, byProducts, evidence.checks().created()).flatMap(List::stream).toList();
    return others.containsAll(evidence.diff().paths())
        ? Judgement.fail(
            files.isEmpty()
                ? "Nothing has changed."
                : "Nothing but the test has changed. If it passes now, it does so by chance.")
        : Judgement.pass("the code has changed");
  }

  /** The patterns of all files but the test's. */
  List<String> allOtherFiles() {
    return Stream.concat(
            Stream.of("**"), files.stream().map(path -> "!" + PathPatterns.literal(path)))
        .toList();
  }

  Note note(Assignment work) {
    boolean red = judgement().passed();
    return Note.of(
            Page.PROGRESS
                .entry((red ? "The test fails first: " : "Blocked: ") + work.title())
                .text("Result", judgement().evidence())
                .checks(failed))
        .reaching(Milestone.RED, red);
  }
}
