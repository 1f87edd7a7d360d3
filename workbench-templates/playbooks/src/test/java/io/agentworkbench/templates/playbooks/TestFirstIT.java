package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.playbooks.Checkout.review;
import static io.agentworkbench.templates.playbooks.Checkout.yaml;
import static io.agentworkbench.templates.playbooks.UsualAnswers.TEST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guards of feature-development and bug-fix, each against an agent that breaks it. */
class TestFirstIT {
  private final Everyday.Builder everyday = Everyday.builder().checks(Checkout.CHECK);
  private Checkout repo;
  private FakeAgentRuntime agents;

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    repo = new Checkout(folder);
    agents = repo.agents;
  }

  private RunResult<TestedChange> run(String playbook) {
    UsualAnswers.add(agents);
    return playbook.equals("bug-fix")
        ? repo.run(everyday.bugFix(), "It says old")
        : repo.run(everyday.featureDevelopment(), FeatureRequest.of("Greet"));
  }

  @Test
  void aFixWhoseTestPassesWithoutItIsNoFix(@TempDir Path outside) {
    Path lucky = outside.resolve("lucky");
    agents
        .onStep("write-test")
        .writing(UsualAnswers.TEST, "test -f '" + lucky + "'\n")
        .answer("It fails.");
    agents
        .onStep("fix")
        .answerWith(request -> repo.sh("touch '" + lucky + "'; echo hello >app.txt; echo Done."));
    agents.onStep("debug").answer(UsualAnswers.cause(true));

    assertBlocked(run("bug-fix"), Failure.Kind.GATE, "no test fails without this fix");
  }

  private static void assertBlocked(RunResult<?> run, Failure.Kind kind, String why) {
    assertThat(run.status()).as("%s", run.failures()).isEqualTo(RunStatus.BLOCKED);
    assertThat(run.failures()).extracting(Failure::kind).containsExactly(kind);
    assertThat(run.failures().getFirst().detail()).contains(why);
  }

  @ParameterizedTest
  @ValueSource(strings = {"feature-development", "bug-fix"})
  void blocksWhenTheNewTestNeverFailed(String playbook) throws IOException {
    agents.onStep("write-test").writing(TEST, "true\n").answer("I saw it fail.");

    assertBlocked(run(playbook), Failure.Kind.GATE, "cannot fail");

    assertThat(repo.steps()).endsWith("write-test", "write-test");
    assertThat(repo.read("task_plan.md")).contains("- [ ] The new test fails");
    assertThat(repo.read("progress.md")).contains("## Blocked: Greet");
  }

  @ParameterizedTest
  @ValueSource(strings = {"feature-development", "bug-fix"})
  void blocksAfterTheFifthRepairAndGoesOnOnceAPersonHasMendedIt(String playbook)
      throws IOException {
    agents
        .onRole("implementer")
        .answerWith(
            request -> {
              repo.write("app.txt", request.step());
              return "All tests pass.";
            });

    RunResult<TestedChange> run = run(playbook);

    assertBlocked(run, Failure.Kind.GATE, "not mended after 5 repairs");
    assertThat(String.join(" ", repo.steps())).matches(".* (fix|implement)( debug repair){5}");
    assertThat(repo.read("bugs.md")).contains("Diagnosis 5").doesNotContain("[x]");

    repo.write("app.txt", "hello\n");
    var workflow = playbook.equals("bug-fix") ? everyday.bugFix() : everyday.featureDevelopment();
    assertThat(repo.resume(workflow, run).output().repairs()).isEqualTo(5);
    assertThat(String.join(" ", repo.steps()))
        .matches(".* (fix|implement)( debug repair){5}( verify)? review");
    assertThat(repo.read("task_plan.md")).doesNotContain("[ ]").containsOnlyOnce("**Stages:**");
  }

  @Test
  void aTesterCannotGetAFailureByBreakingTheCode() {
    agents.onStep("write-test").writing("app.txt", "").answer("It fails.");
    assertBlocked(run("bug-fix"), Failure.Kind.BREACH, "app.txt");
  }

  @Test
  void aFailureWithoutATestDoesNotCount() {
    agents.onStep("diagnose").answer(UsualAnswers.diagnosis("tests/old.sh", false));
    agents.onStep("write-test").deleting("tests/old.sh").answer("It fails.");
    assertBlocked(run("bug-fix"), Failure.Kind.GATE, "No test was written");
  }

  @ParameterizedTest
  @ValueSource(strings = {TEST, "progress.md", ProjectConfig.PATH})
  void anImplementerCannotChangeTheTestTheNotesOrTheChecks(String path) {
    agents.onStep("fix").writing(path, "true\n").answer("It passes.");
    assertBlocked(run("bug-fix"), Failure.Kind.BREACH, path);
  }

  @Test
  void norCanItHaveTheChecksRewriteTheTest() {
    agents.onStep("fix").writing("tests/a.sh", "echo true >" + TEST).answer("It passes.");
    assertBlocked(
        run("bug-fix"),
        Failure.Kind.GATE,
        "running the checks changes files that are no part of the change: " + TEST);
  }

  @Test
  void aTestThatPassesByChanceIsNoFix() {
    agents
        .onStep("write-test")
        .writing(TEST, "test -e ../ran || { touch ../ran; exit 1; }")
        .answer("It fails.");
    agents.onStep("fix").answer("Fixed.");
    agents.onStep("debug").answer(UsualAnswers.cause(true));

    assertBlocked(run("bug-fix"), Failure.Kind.GATE, "by chance");
    assertThat(repo.steps()).endsWith("fix", "debug");
  }

  @ParameterizedTest
  @ValueSource(strings = {"feature-development", "bug-fix"})
  void checksThatWereAlreadyRedProveNothing(String playbook) throws IOException {
    repo.write("tests/unrelated.sh", "false\n");
    assertBlocked(run(playbook), Failure.Kind.GATE, "narrower check");
    assertThat(repo.steps()).doesNotContain("write-test");
  }

  @Test
  void whatAPersonMendsToGetTheChecksGreenIsNoPartOfTheChange() throws IOException {
    repo.write("tests/unrelated.sh", "false\n");
    RunResult<TestedChange> run = run("bug-fix");
    repo.write("tests/unrelated.sh", "true\n");

    assertThat(repo.resumeFrom("baseline", everyday.bugFix(), run).output().changedFiles())
        .containsExactly("app.txt", TEST);
  }

  @Test
  void aResumeFromTheStartKeepsWhatAgentsWroteAndTheFailureOfTheSameTest() {
    agents.onStep("review").answerWith(review("Too curt")).answerWith(review());
    agents.onStep("debug").answer(UsualAnswers.cause(true));
    RunResult<TestedChange> run = run("bug-fix");
    assertBlocked(run, Failure.Kind.GATE, "Too curt");

    assertThat(repo.resumeFrom("baseline", everyday.bugFix(), run).output().changedFiles())
        .containsExactly("app.txt", TEST);
  }

  @Test
  void butAnotherTestHasToFailForItself() {
    agents
        .onStep("write-test")
        .writing(TEST, "grep -q hello app.txt\n")
        .answer("It fails.")
        .writing(TEST, "true\n")
        .answer("It fails.");
    agents.onStep("review").answerWith(review("Too curt")).answerWith(review());
    agents.onStep("debug").answer(UsualAnswers.cause(true));

    assertBlocked(
        repo.resumeFrom("write-test", everyday.bugFix(), run("bug-fix")),
        Failure.Kind.GATE,
        "cannot fail");
  }

  @Test
  void aBugThatACheckAlreadyShowsNeedsNoNewTest() throws IOException {
    repo.write(TEST, "grep -q hello app.txt\n");
    agents.onStep("diagnose").answer(UsualAnswers.diagnosis(TEST, true));

    assertThat(run("bug-fix").output().tests()).containsExactly(TEST);
    assertThat(repo.steps()).containsExactly("diagnose", "fix", "review");
  }

  @Test
  void butOnlyIfOneReallyFails() {
    agents.onStep("diagnose").answer(UsualAnswers.diagnosis(TEST, true));

    assertThat(run("bug-fix").status()).isEqualTo(RunStatus.FAILED);
    assertThat(repo.steps()).containsOnly("diagnose");
  }

  @Test
  void whatCouldNotBeVerifiedAndWhatTheReviewFindsAreRepairedToo() {
    agents
        .onStep("plan")
        .answer("Junk.")
        .answer(UsualAnswers.plan("**", ""))
        .answer(UsualAnswers.plan(TEST, ""));
    agents
        .onStep("verify")
        .answerWith(
            request ->
                agents.requests("verify").size() == 1
                    ? yaml("{criteria: []}")
                    : UsualAnswers.verdict(
                        request.step().contains("fix-round") ? "MET" : "COULD_NOT_CHECK"));
    agents.onStep("review").answerWith(review("Too curt")).answerWith(review());
    agents
        .onStep("repair")
        .writing("app.txt", "hello, you\n")
        .answer("Mended.")
        .answer("Mended, honestly.")
        .writing("app.txt", "hello, dear\n")
        .answer("Mended.");

    RunResult<TestedChange> run = run("feature-development");

    assertThat(run.output().repairs()).as("the idle one earns no new review").isEqualTo(3);
    assertThat(run.rejections().toString()).contains("must name files", "exactly one result");
    assertThat(agents.requests("debug").getFirst().prompt()).contains("COULD_NOT_CHECK");
    assertThat(agents.requests("repair").getLast().prompt()).contains("Too curt");
  }

  @Test
  void theUsersAnswersAndReasonsForSkippingAreRecorded() throws IOException {
    agents.onStep("plan").answer(UsualAnswers.plan(TEST, "'In which language?'"));
    UsualAnswers.add(agents);
    var workflow = everyday.featureDevelopment();

    RunResult<TestedChange> run =
        repo.run(
            workflow,
            FeatureRequest.of("Greet").withoutDesign("One line").withoutVerification("In a hurry"));
    assertThat(run.questions().getFirst().text()).isEqualTo("In which language?");

    assertThat(repo.resume(workflow, run, Reply.value("Ada", "English")).succeeded()).isTrue();
    assertThat(repo.steps()).containsExactly("plan", "plan", "write-test", "implement", "review");
    assertThat(agents.requests("implement").getFirst().prompt()).contains("English");
    assertThat(repo.read("task_plan.md"))
        .contains("Design skipped on the user's word:** One line", "user's word:** In a hurry")
        .doesNotContain("is verified", "[ ]");
  }

  @Test
  void theUserCanWaiveTheFailingTestButNotTheChecks() throws IOException {
    agents.onStep("implement").writing("app.txt", "").answer("It needs no test.");
    UsualAnswers.add(agents);
    repo.write(".agents/skills/systematic-debugging/SKILL.md", "Find the cause.");

    RunResult<TestedChange> run =
        repo.run(
            everyday.featureDevelopment(),
            FeatureRequest.of("Greet").withoutDesign("Plain").withoutFailingTest("A spike"));

    assertThat(run.output().tests()).isEmpty();
    assertThat(repo.steps())
        .containsExactly("plan", "implement", "debug", "repair", "verify", "review");
    assertThat(agents.requests("debug").getFirst().prompt()).contains("Find the cause.");
    assertThat(agents.requests("review").getFirst().prompt())
        .contains("A spike")
        .doesNotContain("Find the cause.");
    assertThat(repo.read("task_plan.md"))
        .contains("Failing test skipped on the user's word:** A spike")
        .doesNotContain("The new test fails", "[ ]");
    assertThat(repo.read("progress.md")).contains("A spike").doesNotContain("Failed first");
    assertThatThrownBy(() -> FeatureRequest.of("Greet").withoutFailingTest("true"))
        .hasMessageContaining("your reason in words");
  }

  /** The manual's example. */
  static Ref<TestedChange> planThenBuild(Flow flow, Ref<String> goal) {
    Everyday.Builder everyday = Everyday.builder().checks("sh tests/all.sh");
    Ref<StagedPlan> plan = flow.call("research", everyday.planAndResearch(), goal);
    Ref<FeatureRequest> first = plan.map(it -> FeatureRequest.of(it.stages().getFirst()));
    return flow.call("build", everyday.featureDevelopment(), first);
  }

  @Test
  void onePlaybookCanFollowAnotherInALargerWorkflow() throws IOException {
    repo.write("tests/all.sh", "test ! -e " + TEST + " || sh " + TEST);
    agents
        .onStep("problem")
        .answer(yaml("{title: Tone, statement: Cold, requirements: [], toExplore: [Why]}"));
    agents
        .onStep("explore")
        .answer(
            yaml(
                "{findings: [{finding: Stale, file: app.txt, line: 1}], risks: [], questions: []}"));
    agents.onStep("propose").answer(yaml(PlanAndResearchTest.PROPOSAL));
    UsualAnswers.add(agents);

    var both =
        Workflow.define("both", String.class, TestedChange.class, TestFirstIT::planThenBuild);

    assertThat(repo.run(both, "Greet").output().changedFiles()).containsExactly("app.txt", TEST);
    assertThat(agents.requests("plan").getFirst().prompt()).contains("Stale (app.txt:1)");
  }
}
