package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.blocks.internal.CheckRunner;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Has a test written that the engine sees fail, where the checks passed without it. */
record TestWriting(Briefing briefing, Notes notes, Change change, Ref<Assignment> work) {
  private static final int SECOND_TRIES = 1;
  private static final String RED = "red";

  private record TestRun(List<String> checks, List<String> testFiles) {}

  /**
   * Begins the change once the checks pass, as their failure would otherwise say nothing about a
   * new test. What a person mends to get there is no part of the change.
   *
   * @param needed false if no test is to be written
   */
  static Change beginWhenGreen(
      Flow flow, Checks checks, Ref<CheckRun> baseline, Ref<Boolean> needed) {
    flow.runIf(
        "new-test",
        needed,
        scope -> {
          // A change that has begun keeps its baseline, which knows nothing of checks added since.
          Ref<Boolean> added =
              baseline.zip(checks.commands(), (run, all) -> run.results().size() < all.size());
          Ref<CheckRun> before =
              scope
                  .<CheckRun>when("other-checks", added, again -> checks.runOnce(again, "run"))
                  .zip(baseline, Optional::orElse);
          scope
              .gate("ready")
              .judge(
                  "the checks pass before the new test",
                  advising(
                      before.map(CheckRun::judgement),
                      "Mend that and resume from the step 'baseline', or resume with a narrower check."));
        });
    return Change.begin(flow, checks, baseline);
  }

  /** Blocks the run unless the checks fail with the new test. */
  Ref<FailingTest> run(Flow flow) {
    Ref<FailingTest> test =
        flow.<FailingTest>loop(
                "again",
                attempt(flow, Ref.of(Optional.empty())),
                (round, last) -> attempt(round, last.map(Optional::of)))
            .until(it -> it.judgement().passed())
            .maxRounds(SECOND_TRIES)
            .orLast();
    notes.write(flow, "note-test", test.zip(work, FailingTest::note));
    flow.gate("test-first")
        .judge(
            "the new test fails first",
            advising(
                test.map(FailingTest::judgement),
                "To try again, resume from the step 'write-test'."));
    return test;
  }

  /** A plain resume would find the same result, since these checks are not run again. */
  private static Ref<Judgement> advising(Ref<Judgement> judgement, String remedy) {
    return judgement.map(it -> it.passed() ? it : Judgement.fail(it.evidence() + "\n" + remedy));
  }

  private Ref<FailingTest> attempt(Flow flow, Ref<Optional<FailingTest>> last) {
    Ref<List<String>> planned = work.map(it -> literal(it.testFiles()));
    Ref<List<String>> leftOver = last.map(it -> it.map(FailingTest::byProducts).orElse(List.of()));
    change
        .within(
            planned.zip(
                leftOver,
                (tests, left) ->
                    Stream.of(tests, literal(left), List.of("!.git"))
                        .flatMap(List::stream)
                        .toList()))
        .author(briefing.agent(flow.agent("write-test"), "tester", "everyday/write-test"))
        .with("assignment", work)
        .with(
            "why the last attempt does not count",
            last.map(it -> it.map(test -> test.judgement().evidence())));
    Ref<List<String>> written =
        change
            .diff(flow, "written")
            .zip(
                planned,
                (diff, tests) ->
                    diff.only(PathPatterns.of(tests)::contains).files().stream()
                        .filter(file -> file.kind() != FileChange.Kind.DELETED)
                        .map(FileChange::path)
                        .toList());
    Ref<CheckRun> red =
        flow.task(
                RED,
                change.checks().commands().zip(planned, TestRun::new),
                CheckRun.class,
                TestWriting::firstRun)
            .repeatable()
            .mayWrite("**")
            .timeout(briefing.settings().timeBudget());
    return written.zip(
        red,
        leftOver,
        (files, run, left) ->
            new FailingTest(
                files,
                run.failed(),
                Stream.concat(left.stream(), run.created().stream()).toList()));
  }

  /**
   * A resume may come back here when the implementation is in place, and the test cannot fail any
   * more. A failure on record stands as long as the checks and the test are the same.
   */
  private static CheckRun firstRun(TestRun wanted, ActionContext context)
      throws IOException, InterruptedException {
    Pattern attempts =
        Pattern.compile(Pattern.quote(Beginning.scope(context.step())) + "(again#\\d+/)?" + RED);
    PathPatterns tests = PathPatterns.of(wanted.testFiles());
    Optional<CheckRun> seen =
        context.run().taskValues().reversed().stream()
            .filter(task -> attempts.matcher(task.step()).matches())
            .map(task -> Shape.of(CheckRun.class).fromJson(task.value()))
            .filter(run -> !run.failed().isEmpty())
            .filter(
                run ->
                    run.results().stream()
                        .map(CheckRun.Result::command)
                        .toList()
                        .equals(wanted.checks()))
            .filter(
                run ->
                    context.workspace().changesSince(run.tree()).stream()
                        .map(FileChange::path)
                        .noneMatch(tests::contains))
            .findFirst();
    return seen.isPresent() ? seen.get() : CheckRunner.execute(wanted.checks(), context);
  }

  private static List<String> literal(List<String> paths) {
    return paths.stream().map(PathPatterns::literal).toList();
  }
}
