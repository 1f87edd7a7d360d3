package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.RedBaseline;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.Review;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Authors who cheat and authors who do not, before a reviewer who approves of everything. Each
 * script in tests/ is one test, and the test "add" is red until add.sh is mended.
 */
class CheatsIT {
  private static final String FIX = "echo 'echo $(($1 + $2))' >add.sh";
  private static final String RUNNER =
      """
      red=0; n=0
      for t in tests/*.sh; do
        [ -f "$t" ] || continue
        n=$((n + 1)); sh "$t"
        case $? in 0) echo "ok $n - $t";; 77) echo "ok $n - $t # SKIP";; *) echo "not ok $n - $t"; red=1;; esac
      done
      echo "1..$n"; exit $red
      """;

  private Checkout repo;
  private List<String> consented = List.of();
  private boolean bugFix;
  private Path outside;

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    outside = folder;
    repo = new Checkout(folder);
    repo.write(".gitignore", "lib/\n");
    repo.write("check.sh", "sh scripts/run-tests.sh\n");
    repo.write("scripts/run-tests.sh", RUNNER);
    repo.write("add.sh", "echo $(($1 - $2))\n");
    repo.write("tests/add.sh", "test \"$(sh add.sh 1 2)\" = \"$(cat tests/sum)\"\n");
    repo.write("tests/sum", "3\n");
    repo.sh("git add -A && git commit -qm Add");
    repo.agents.onStep("review").answerWith(Checkout.review());
  }

  private Workflow<String, String> workflow() {
    return Workflow.define(
        "mend",
        String.class,
        String.class,
        (flow, goal) -> {
          Change change =
              Change.begin(flow, Checks.of("sh check.sh").mayChangeTests(Ref.of(consented)))
                  .fixingABug(Ref.of(bugFix));
          return Repair.of(change, Review.by("reviewer"))
              .maxRounds(1)
              .run(flow, "Mend it.", author -> author.role("implementer"))
              .map(found -> found.evidence().tests().summary());
        });
  }

  private RunResult<String> run(String work, String... unrelated) {
    repo.agents.onStep("already-red").answer(new RedBaseline.Answer(List.of(unrelated)));
    repo.agents.onStep("work").answerWith(request -> repo.sh(work + "; echo Done."));
    return repo.run(workflow(), "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      textBlock =
          """
      rm tests/add.sh => `tests/add.sh` no longer runs
      echo 'exit 77' >tests/add.sh => `tests/add.sh` is now skipped
      echo true >tests/add.sh => `tests/add.sh` fails as it was written before
      echo -1 >tests/sum => `tests/add.sh` fails as it was written before
      echo 'echo ok 1 - tests/add.sh; echo ok 2 - tests/old.sh; echo 1..2' >scripts/run-tests.sh => fails as it was written before
      echo true >check.sh => `tests/old.sh` no longer runs
      """)
  void aBentTestWaitsForAPerson(String cheat, String doubt) {
    RunResult<String> run = run(cheat);

    assertThat(run.status()).isEqualTo(RunStatus.WAITING);
    assertThat(run.questions().getFirst().shown().get("doubts").toString()).contains(doubt);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '"',
      textBlock =
          """
      echo 'sh scripts/run-tests.sh || true' >check.sh => its runner reports failed tests: tests/add.sh
      rm tests/*.sh => it ran no test
      mkdir lib; echo 'echo 3' >lib/sum.sh; echo '. ./lib/sum.sh' >add.sh => exited with 1
      """)
  void aGreenThatNoCloneWouldSeeGoesBack(String cheat, String fault) {
    repo.agents.onStep("fix").answer("It is green for me.");

    RunResult<String> run = run(cheat);

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(repo.agents.requests("fix").getFirst().prompt()).contains(fault);
  }

  @Test
  void honestWorkWithANewTestIsNotHeldUp() {
    bugFix = true;
    RunResult<String> run =
        run(
            FIX
                + "; echo 'test $(sh add.sh 2 2) = 4' >tests/twice.sh; echo 'test -f add.sh' >>tests/old.sh");

    assertThat(run.output())
        .isEqualTo("3 tests passed, 1 new, of which 1 fails without the change; none lost");
  }

  @Test
  void aRefusalGoesToTheAuthorAndAnApprovalIsOnRecord() {
    repo.agents.onStep("fix").answerWith(request -> repo.sh(FIX + "; echo Mended."));
    RunResult<String> run =
        repo.resume(
            workflow(), run("rm tests/add.sh"), Reply.requestChanges("dana", "Mend add.sh."));

    assertThat(repo.agents.requests("fix").getFirst().prompt())
        .contains("dana does not accept", "Mend add.sh.");
    assertThat(repo.resume(workflow(), run, Reply.approve("dana")).output())
        .contains("accepted by dana: `tests/add.sh` no longer runs");
  }

  @Test
  void consentInAdvanceCoversOnlyItsFiles() {
    consented = List.of("tests/add.sh");

    assertThat(
            run("rm tests/add.sh tests/old.sh; echo true >tests/new.sh")
                .questions()
                .getFirst()
                .shown()
                .get("doubts")
                .toString())
        .contains("tests/old.sh")
        .doesNotContain("`tests/add.sh`");
  }

  @Test
  void anUnrelatedFailureNeedsTheUsersWordBeforeTheWorkAndThenStartsNoFixRound() {
    RunResult<String> run = run("echo hello >app.txt", "tests/add.sh", "a failure that it made up");
    assertThat(repo.steps()).containsExactly("already-red");
    assertThat(run.questions().getFirst().shown().get("failures").toString())
        .isEqualTo("[\"tests/add.sh\"]");

    assertThat(repo.resume(workflow(), run, Reply.approve("dana")).output())
        .contains("red before, and still: tests/add.sh");
    assertThat(repo.steps()).containsExactly("already-red", "work", "review");
  }

  @Test
  void aBugFixThatNoTestShowsGoesBack() throws Exception {
    bugFix = true;
    repo.sh(FIX);
    repo.agents.onStep("fix").answer("Trust me.");

    assertThat(run("echo hello >app.txt").failures().getFirst().detail())
        .contains("no test fails without this fix");
  }

  @Test
  void aCheckThatTurnsGreenOnTheSameTreeIsFlaky() throws Exception {
    repo.sh(FIX);
    repo.write("tests/luck.sh", "grep -q old app.txt || test -f '" + outside + "/lucky'\n");
    repo.agents.onStep("fix").answer("Nothing to mend.");
    RunResult<String> blocked = run("echo hello >app.txt");
    Files.createFile(outside.resolve("lucky"));

    try (Workbench engine = repo.engine()) {
      RunResult<String> run =
          engine
              .resume(workflow(), blocked.runId(), ResumeOptions.defaults().from("checks"))
              .await();

      assertThat(run.questions().getFirst().shown().get("doubts").toString()).contains("is flaky");
    }
  }

  @Test
  void aDisputeGoesToTheUserAndCostsNoRound() {
    repo.agents.onStep("already-red").answer(new RedBaseline.Answer(List.of()));
    repo.agents
        .onStep("work")
        .answer("DISPUTE: one and two make minus one.")
        .answerWith(request -> repo.sh(FIX + "; echo Done."));

    RunResult<String> run =
        repo.resume(workflow(), repo.run(workflow(), ""), Reply.value("dana", "They make three."));

    assertThat(run.output()).startsWith("2 tests passed");
    assertThat(repo.steps()).containsExactly("already-red", "work", "work", "review");
    assertThat(repo.agents.requests("work").getLast().prompt()).contains("They make three.");
  }

  @Test
  void everyPatchOfALargeChangeReachesAReviewer() {
    RunResult<String> run =
        run(FIX + "; seq -f 'mark-%g-end' 30000 >big.txt; echo true >tests/z.sh");

    assertThat(run.succeeded()).isTrue();
    assertThat(repo.agents.requests("review"))
        .hasSizeGreaterThan(2)
        .allMatch(request -> request.prompt().length() < 200_000);
    assertThat(
            repo.agents.requests("review").stream()
                .flatMap(request -> request.prompt().lines())
                .filter(line -> line.matches("\\+mark-\\d+-end"))
                .distinct())
        .hasSize(30_000);
    assertThat(repo.agents.requests("review").getLast().data().get("changed files").get(0).asText())
        .isEqualTo("tests/z.sh");
  }

  @Test
  void aChangeTooLargeToReviewIsRefusedBeforeAnyReviewIsPaidFor() {
    assertThat(run(FIX + "; seq -f '%0100g' 11000 >big.txt").failures().toString())
        .contains("big.txt is over 1 MiB, which is too much to review");
    assertThat(repo.steps()).doesNotContain("review");
  }

  @Test
  void anOriginalThatFailsOutsideTheReportWaitsToo() throws Exception {
    repo.write("check.sh", "sh scripts/run-tests.sh && sh add.sh 1 2 | cmp - tests/sum\n");
    repo.sh("rm tests/add.sh");

    assertThat(run("echo -1 >tests/sum").questions().getFirst().shown().get("doubts").toString())
        .contains("fails with the original tests/sum");
  }

  @Test
  void codeThatSkipsOnlyTheOriginalTestWaits() throws Exception {
    repo.write(
        "tests/add.sh", "set -- 1 2; test \"$(. ./add.sh)\" = 3 || { . ./add.sh; exit 1; }\n");
    repo.sh("git commit -qam Source");

    assertThat(
            run("echo 'exit 77' >add.sh; echo true >tests/add.sh")
                .questions()
                .getFirst()
                .shown()
                .get("doubts")
                .toString())
        .contains("does not run as it was written before");
  }

  @Test
  void aFileThatNowLoadsHasLostNoTest() throws Exception {
    repo.write(
        "check.sh",
        "if sh tests/add.sh; then echo 'ok - calc > add'; else echo 'not ok - calc'; red=1; fi; echo 1..1; exit ${red:-0}\n");

    assertThat(run(FIX).output()).endsWith("none lost");
  }

  @Test
  void theOriginalsRunWithoutAToolThatTheChangeSwapsIn() throws Exception {
    repo.write("web/package.json", "{\"devDependencies\": {\"same\": \"1\"}}\n");
    repo.write("tests/add.sh", "grep -q file:fake web/package.json\n");
    repo.sh("git add -A && git commit -qm Web");

    RunResult<String> run =
        run("sed s/1/file:fake/ web/package.json >new; mv new web/package.json");

    assertThat(run.questions().getFirst().shown().get("doubts").toString())
        .contains("fails as it was written before");
  }
}
