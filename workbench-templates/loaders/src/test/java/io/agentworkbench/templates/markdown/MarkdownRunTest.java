package io.agentworkbench.templates.markdown;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.templates.markdown.internal.run.Answer;
import io.agentworkbench.templates.markdown.internal.run.Answer.Status;
import io.agentworkbench.templates.skills.Skills;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownRunTest {
  @TempDir Path project;
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private Workbench workbench;
  private Workflow<String, MarkdownReport> workflow;

  @BeforeEach
  void start() {
    workbench =
        Workbench.builder().runtime(agents).workspace(project).store(RunStores.inMemory()).build();
  }

  @AfterEach
  void stop() {
    workbench.close();
  }

  private static Answer answer(Status status, String summary, String... files) {
    return new Answer(status, summary, List.of(files));
  }

  private void allDone() {
    agents.on(request -> true).answerWith(request -> answer(Status.DONE, "Did it."));
  }

  private RunResult<MarkdownReport> run(String text, String arguments) throws IOException {
    workflow =
        MarkdownWorkflow.load(Files.writeString(project.resolve("ship.md"), text), Skills.none())
            .workflow();
    return workbench.run(workflow, arguments);
  }

  private RunResult<MarkdownReport> reply(RunResult<?> run, Reply reply) {
    workbench.answer(run.runId(), run.questions().getFirst().id(), reply);
    return workbench.resume(workflow, run.runId()).await();
  }

  @Test
  void stepsRunInOrderWithTheEarlierResults() throws IOException {
    agents.onStep("1-look").answer(answer(Status.DONE, "It is the cache."));
    agents.onStep("2-migrate").answer(answer(Status.NOT_APPLICABLE, "No database."));
    agents.onStep("3-mend").answer(answer(Status.DONE, "Mended."));

    RunResult<MarkdownReport> run =
        run("1. Look\n2. Migrate\n3. Mend\n   with the `tidy` skill", "");

    assertThat(run.output().steps())
        .extracting(MarkdownReport.Step::done)
        .containsExactly(true, false, true);
    assertThat(run.output().missingSkills()).containsExactly("tidy");
    assertThat(agents.requests())
        .extracting(AgentRequest::step)
        .containsExactly("1-look", "2-migrate", "3-mend");
    assertThat(agents.requests().getLast().prompt()).contains("It is the cache.", "No database.");
  }

  @Test
  void aReportedFailureFailsTheRunAndAResumeRepeatsOnlyThatStep() throws IOException {
    agents
        .onStep("2-deploy")
        .answer(answer(Status.FAILED, "The disk is full."))
        .answer(answer(Status.DONE, "Up."));
    agents
        .on(request -> !request.step().equals("2-deploy"))
        .answerWith(request -> answer(Status.DONE, "Did it."));

    RunResult<MarkdownReport> run = run("1. Build\n2. Deploy\n3. Tell", "");

    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    assertThat(run.failures().getFirst().message()).contains("The disk is full.");
    assertThat(agents.requests()).hasSize(2);
    assertThat(workbench.resume(workflow, run.runId()).await().status())
        .isEqualTo(RunStatus.COMPLETED);
    assertThat(agents.requests())
        .extracting(AgentRequest::step)
        .containsExactly("1-build", "2-deploy", "2-deploy", "3-tell");
  }

  @Test
  void inAWholeTextAMarkerAllowsOnlyTheCommandsThatItStandsBy() throws IOException {
    allDone();

    run("## Look\n// turbo\n```sh\nmake plan\n```\n## Undo\n```sh\nmake destroy\n```", "");

    assertThat(agents.requests().getFirst().commands()).containsExactly("make plan");
  }

  @Test
  void aCommandsRestrictionsHoldOrStopTheRun() throws IOException {
    allDone();

    run("---\ndisallowed-tools: WebFetch\nagent: Explore\n---\nLook.", "");

    assertThatThrownBy(() -> run("---\nhooks: {PreToolUse: [guard]}\n---\nGo.", ""))
        .hasMessageContaining("ship.md:2: 'hooks' may restrict");
    assertThatThrownBy(() -> run("---\ndisallowed-tools: [Bash\n---\nGo.", ""))
        .hasMessageContaining("not valid YAML");
    assertThatThrownBy(() -> run("---\nagent: auditer\n---\nGo.", ""))
        .hasMessageContaining("There is no role 'auditer'");
    assertThat(agents.requests())
        .singleElement()
        .extracting(AgentRequest::readOnly, AgentRequest::deniedTools)
        .containsExactly(true, List.of("WebFetch"));
  }

  @Test
  void aStepCannotBeSkippedWithoutAReason() throws IOException {
    agents.onStep("1-test").answer(answer(Status.NOT_APPLICABLE, " "));

    assertThat(run("1. Test", "").failures().getFirst().message()).contains("without saying why");
  }

  @Test
  void anAgentThatNeedsTheUserAsksAndThenGoesOn() throws IOException {
    agents.onStep("1-plan").answer(answer(Status.NEEDS_USER, "Red or blue?"));
    agents.onStep("continue").answer(answer(Status.DONE, "Planned."));
    agents.onStep("2-paint").answer(answer(Status.DONE, "Painted."));

    RunResult<MarkdownReport> waiting = run("1. Plan\n2. Paint", "");

    assertThat(waiting.questions())
        .singleElement()
        .extracting(Question::text)
        .isEqualTo("Red or blue?");
    assertThat(agents.requests()).hasSize(1);
    assertThat(
            reply(waiting, Reply.value("ada", "Teal")).output().steps().getFirst().conversation())
        .containsExactly(new MarkdownReport.Exchange("Red or blue?", "Teal"));
    assertThat(agents.requests().subList(1, 3))
        .allMatch(request -> request.prompt().contains("Teal"));
  }

  @Test
  void aFailureAfterAReplyFailsTheRun() throws IOException {
    agents.onStep("1-ask").answer(answer(Status.NEEDS_USER, "Ship?"));
    agents.onStep("continue").answer(answer(Status.FAILED, "The user said no."));

    assertThat(reply(run("1. Ask\n2. Ship", ""), Reply.value("ada", "No")).status())
        .isEqualTo(RunStatus.FAILED);
    assertThat(agents.requests()).hasSize(2);
  }

  @Test
  void anAgentThatNeverStopsAskingBlocksTheRun() throws IOException {
    agents.on(request -> true).answerWith(request -> answer(Status.NEEDS_USER, "Sure?"));

    RunResult<MarkdownReport> run = run("1. Plan\n2. Paint", "");
    for (int replies = 0; replies < 10; replies++) {
      run = reply(run, Reply.value("ada", "Yes"));
    }

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(agents.requests()).hasSize(11);
  }

  @Test
  void refusedCommandsRunOnlyOnceTheUserAllowsThem() throws IOException {
    Answer refused = answer(Status.COMMAND_REFUSED, "make deploy");
    agents.onStep("1-deploy").answer(refused);
    agents.onStep("continue").answer(refused).answer(answer(Status.DONE, "Up."));

    RunResult<MarkdownReport> denied =
        reply(run("1. Deploy", ""), Reply.requestChanges("ada", "Not yet."));

    assertThat(reply(denied, Reply.approve("ada")).status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(agents.requests())
        .extracting(AgentRequest::commands)
        .containsExactly(List.of(), List.of(), List.of("make deploy"));
  }

  @Test
  void turboAllowsTheCommandsOfTheStepThatItMarks() throws IOException {
    allDone();

    run(
        """
        1. Run `make one`; `// turbo` and `npx turbo` mark nothing here.
        // turbo
        2. Run `make two`
        3. Branch
           // turbo
           git checkout -b <name>
        4. Run `make four`

        // turbo 5. Run:
        ```sh
        cd web && git commit -m "one; rm -rf x
        shutdown now" # make six
        rm $FILE
        rm -rf <folder>
        sh -c "make seven"
        ```
        """,
        "");

    assertThat(agents.requests())
        .extracting(AgentRequest::commands)
        .containsExactly(
            List.of(),
            List.of("make two"),
            List.of("git checkout -b"),
            List.of(),
            List.of("cd web", "git commit -m"));
  }

  @Test
  void turboAllAndAllowedToolsCoverEveryStep() throws IOException {
    allDone();

    run(
        "---\nallowed-tools: Bash(git status:*), WebFetch\n---\n// turbo-all\n# Ship\n1. Run `make one`, and never `git push --force`",
        "");

    assertThat(agents.requests().getFirst().commands())
        .containsExactlyInAnyOrder("git status", "make one");
    assertThat(agents.requests().getFirst().tools()).containsExactly("WebFetch");
  }

  @Test
  void anAgentThatOnlyClaimsToHaveWrittenTheFileFails() throws IOException {
    agents
        .on(request -> true)
        .answerWith(request -> answer(Status.DONE, "Written.", "docs/plan.md"));

    RunResult<MarkdownReport> run = run("1. Write `plan.md`\n2. Build", "");

    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    assertThat(run.failures().getFirst().message()).contains("plan.md");
    assertThat(agents.requests()).extracting(AgentRequest::step).doesNotContain("2-build");
  }

  @Test
  void aFileMayComeLateOrInAFolderAndIsNotDueFromAStepThatDoesNotApply() throws IOException {
    agents.onStep("1-write-a-md").answer(answer(Status.DONE, "Forgot."));
    agents.onStep("deliver").writing("a.md", "A").answer(answer(Status.DONE, "Written."));
    agents
        .onStep("2-write-b-md")
        .writing("docs/b.md", "B")
        .answer(answer(Status.DONE, "Written.", "docs/b.md"));
    agents.onStep("3-write-c-md").answer(answer(Status.NOT_APPLICABLE, "Nothing to say."));

    assertThat(run("1. Write a.md\n2. Write b.md\n3. Write c.md", "").status())
        .isEqualTo(RunStatus.COMPLETED);
    assertThat(agents.requests()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"plan.md", "docs/plan.md"})
  void aFileFromEarlierCountsOnlyOnceTheStepHasWrittenIt(String path) throws IOException {
    Files.createDirectories(project.resolve("docs"));
    Files.setLastModifiedTime(
        Files.writeString(project.resolve(path), "Old."), FileTime.fromMillis(0));
    agents.onAny().answerWith(request -> answer(Status.DONE, "Written.", path));

    RunResult<MarkdownReport> run = run("1. Update `plan.md`", "");

    assertThat(run.failures()).extracting(Failure::kind).containsExactly(Failure.Kind.ARTIFACT);
    assertThat(agents.requests().getLast().prompt()).contains("you have not written", "plan.md");
  }

  @Test
  void aFileThatWasUpdatedBeforeAQuestionIsNotAskedForAgain() throws IOException {
    Files.writeString(project.resolve("plan.md"), "Old.");
    agents
        .onStep("1-update-plan-md")
        .writing("plan.md", "Newer.")
        .answer(answer(Status.NEEDS_USER, "Like this?"));
    agents.onStep("continue").answer(answer(Status.DONE, "Agreed."));

    assertThat(reply(run("1. Update `plan.md`", ""), Reply.value("ada", "Yes")).succeeded())
        .isTrue();
    assertThat(agents.requests()).hasSize(2);
  }

  @Test
  void aRemindedAgentMaySayWhyAFileNeedsNoChange() throws IOException {
    Files.writeString(project.resolve("bugs.md"), "None.");
    agents.onStep("1-update-bugs-md").answer(answer(Status.DONE, "Looked."));
    agents.onStep("deliver").answer(answer(Status.NOT_APPLICABLE, "No new bugs."));

    MarkdownReport.Step step = run("1. Update `bugs.md`", "").output().steps().getFirst();

    assertThat(step.done()).isFalse();
    assertThat(step.summary()).isEqualTo("No new bugs.");
  }

  @Test
  void aRemindedAgentDoesNotGetRoundTheFileByAsking() throws IOException {
    agents.onStep("1-write-a-md").answer(answer(Status.DONE, "Written."));
    agents.onStep("deliver").answer(answer(Status.NEEDS_USER, "Must I?"));
    agents.onStep("continue").answer(answer(Status.DONE, "Written."));

    assertThat(reply(run("1. Write a.md", ""), Reply.value("ada", "Yes")).failures())
        .extracting(Failure::kind)
        .containsExactly(Failure.Kind.ARTIFACT);
  }

  @Test
  void aFileOutsideTheWorkspaceIsNotDue() throws IOException {
    allDone();

    assertThat(run("1. Write `../a.md`\n2. Write `/tmp/b.md`\n3. Write `~/c.md`", "").succeeded())
        .isTrue();
  }

  @Test
  void argumentsArePassedAsDataAndNeverExpanded() throws IOException {
    allDone();

    run("1. Fix $ARGUMENTS, starting with $2", "a$1 \"b {{c}}\"");

    assertThat(agents.requests().getFirst().data().values())
        .extracting(JsonNode::asText)
        .containsExactlyInAnyOrder(
            "a$1 \"b {{c}}\"", "1. Fix a$1 \"b {{c}}\", starting with b {{c}}");
  }

  @Test
  void theRulesOfTheRootAndOfTouchedModulesAreNamed() throws IOException {
    for (String path : List.of("AGENTS.md", "web/CLAUDE.md", "api/AGENTS.md")) {
      Files.createDirectories(project.resolve(path).getParent());
      Files.writeString(project.resolve(path), "Rules.");
    }
    agents.on(request -> true).answerWith(request -> answer(Status.DONE, "Did it.", "web/app.js"));

    run("1. Change\n2. Test", "");

    assertThat(agents.requests())
        .extracting(request -> request.data().get("project rules").toString())
        .containsExactly("[\"AGENTS.md\"]", "[\"AGENTS.md\",\"web/CLAUDE.md\"]");
  }
}
