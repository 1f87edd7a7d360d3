package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.internal.FixLoop;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.PathPatterns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A test that the engine has run before any implementation.
 *
 * @param files what the tester wrote, which no later agent may change
 * @param byProducts files that running the checks leaves behind
 */
record FailingTest(List<String> files, List<CheckRun.Result> failed, List<String> byProducts) {
  private static final int SECOND_TRIES = 1;

  /** The checks must pass first, or their failure says nothing about the new test. */
  static void requireGreen(Flow flow, Desk desk, Ref<CheckRun> baseline) {
    Ref<Judgement> green =
        advising(
            baseline.map(CheckRun::judgement),
            "Mend that and resume from the step 'baseline', or resume with a narrower check.");
    flow.gate("ready").judge("the checks pass before the new test", desk.rule(green));
  }

  /** Has the test written, and blocks the run unless the checks then fail. */
  static Ref<FailingTest> write(
      Flow flow, Desk desk, Ref<Assignment> work, Ref<CheckRun> baseline, Ref<String> mark) {
    Ref<FailingTest> none = baseline.map(it -> new FailingTest(List.of(), List.of(), it.created()));
    Ref<FailingTest> test =
        FixLoop.run(
            flow,
            "again",
            attempt(flow, desk, work, mark, none, Ref.of(Optional.empty())),
            it -> it.judgement().passed(),
            desk.dryRun().map(dry -> dry ? 0 : SECOND_TRIES),
            (round, last) ->
                attempt(
                    round,
                    desk,
                    work,
                    mark,
                    last,
                    last.map(it -> Optional.of(it.judgement().evidence()))));
    desk.note(flow, "note-test", test.zip(work, FailingTest::note));
    Ref<Judgement> red =
        advising(
            test.map(FailingTest::judgement), "To try again, resume from the step 'write-test'.");
    flow.gate("test-first").judge("the new test fails first", desk.rule(red));
    return test;
  }

  /** A plain resume would find the same result, since these checks are not run again. */
  private static Ref<Judgement> advising(Ref<Judgement> judgement, String remedy) {
    return judgement.map(it -> it.passed() ? it : Judgement.fail(it.evidence() + "\n" + remedy));
  }

  private static Ref<FailingTest> attempt(
      Flow flow,
      Desk desk,
      Ref<Assignment> work,
      Ref<String> mark,
      Ref<FailingTest> last,
      Ref<Optional<String>> refusal) {
    Ref<List<String>> planned =
        work.map(it -> it.testFiles().stream().map(PathPatterns::literal).toList());
    Ref<List<String>> writable =
        planned.zip(
            last,
            (tests, it) ->
                Stream.concat(tests.stream(), it.byProducts().stream().map(PathPatterns::literal))
                    .toList());
    desk.writer(flow, "write-test", "tester", writable)
        .with("assignment", work)
        .with("why the last attempt does not count", refusal);
    Ref<List<String>> written =
        desk.diff(flow, "written", mark)
            .zip(
                planned,
                (diff, tests) ->
                    diff.only(PathPatterns.of(tests)::contains).files().stream()
                        .filter(file -> file.kind() != FileChange.Kind.DELETED)
                        .map(FileChange::path)
                        .toList());
    return written.zip(
        desk.checkOnce(flow, "red"),
        last,
        (files, run, it) ->
            new FailingTest(
                files,
                run.failed(),
                Stream.concat(it.byProducts().stream(), run.created().stream()).toList()));
  }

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
