package io.agentworkbench.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Someone edits a real repository while the run rests. */
class HandEditTest extends Sessions {
  private static final Workflow<String, String> CHANGE =
      workflow(
          flow -> {
            flow.agent("implement").prompt("Implement.");
            Ref<CommandResult> tests = flow.check("tests", "grep", "-q", "good", "code.txt");
            flow.agent("review").prompt("Review.").readOnly();
            flow.gate("quality").require("tests pass", tests, CommandResult::succeeded);
            flow.approval("sign").boundToWorkspace();
            return flow.agent("announce").prompt("Announce.");
          });

  private Path repository;
  private Path code;

  @BeforeEach
  void makeRepository() throws Exception {
    repository = Files.createDirectory(temp.resolve("repository"));
    code = repository.resolve("code.txt");
    assertThat(
            new ProcessBuilder("git", "init", "-q")
                .directory(repository.toFile())
                .start()
                .waitFor())
        .isZero();
    behaviour =
        (request, context) -> {
          if (request.step().equals("implement")) {
            Files.writeString(code, "good");
          }
          return "done";
        };
  }

  @Override
  WorkbenchBuilder builder() {
    return super.builder().workspace(repository);
  }

  @Test
  void anEditLapsesTheApprovalAndRerunsTheChecksButNotTheWriter() throws IOException {
    Question first = run(CHANGE).questions().getFirst();
    Files.writeString(code, "good, and edited by hand");

    RunResult<?> result = approve(CHANGE);

    assertThat(result.status()).isEqualTo(RunStatus.WAITING);
    assertThat(result.replies()).singleElement().matches(RunResult.Replied::lapsed);
    Question second = result.questions().getFirst();
    assertThat(second.id()).isNotEqualTo(first.id());
    assertThat(second.tree()).isPresent().isNotEqualTo(first.tree());
    assertThat(calls()).containsExactly("implement", "tests", "review", "tests", "review");

    assertThat(approve(CHANGE).succeeded()).isTrue();
    assertThat(calls()).hasSize(6).endsWith("announce");
    assertThat(code).hasContent("good, and edited by hand");
  }

  @Test
  void anEditThatBreaksTheChecksBlocksTheRunUntilItIsMended() throws IOException {
    run(CHANGE);
    Files.writeString(code, "broken");

    RunResult<?> result = approve(CHANGE);
    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(result.gates()).singleElement().matches(gate -> !gate.open());
    assertThat(result.questions()).isEmpty();

    Files.writeString(code, "good again");
    assertThat(resume(CHANGE).status()).isEqualTo(RunStatus.WAITING);
    assertThat(calls()).containsOnlyOnce("implement").doesNotContain("announce");
  }

  @Test
  void anEditBetweenTheReplyAndItsUseLapsesItToo() throws IOException {
    String id = run(CHANGE).questions().getFirst().id();
    try (Workbench workbench = builder().build()) {
      workbench.answer(RUN, id, Reply.approve("tester"));
    }
    Files.writeString(repository.resolve("new.txt"), "slipped in");

    assertThat(resume(CHANGE).status()).isEqualTo(RunStatus.WAITING);
    assertThat(calls()).doesNotContain("announce");
  }

  @Test
  void anApprovalThatWasUsedLapsesIfTheTreeIsEditedBeforeTheWorkThatItAllows() throws IOException {
    run(CHANGE);
    failAt("announce");
    assertThat(approve(CHANGE).status()).isEqualTo(RunStatus.FAILED);
    failAt();
    Files.writeString(code, "good, but never shown");

    assertThat(resume(CHANGE).status()).isEqualTo(RunStatus.WAITING);
    assertThat(calls()).containsOnlyOnce("announce");
  }

  @Test
  void aCrashWhileTheChecksRunAgainStillRerunsThemAll() throws IOException {
    run(CHANGE);
    Files.writeString(code, "good, and edited by hand");
    resume(CHANGE);
    crashDuring("tests");
    agents.drain();

    assertThat(resume(CHANGE).questions()).hasSize(1);
    assertThat(agents.drainSteps()).containsExactly("review");
  }

  @Test
  void anEditThatWasUndoneChangesNothing() throws IOException {
    run(CHANGE);
    Files.writeString(code, "an experiment");
    Files.writeString(code, "good");

    assertThat(approve(CHANGE).succeeded()).isTrue();
    assertThat(calls()).containsExactly("implement", "tests", "review", "announce");
  }

  @Test
  void aWriterThatACrashInterruptedDoesNotVoidTheChecksBeforeIt() throws IOException {
    Workflow<String, String> fix =
        workflow(
            flow -> {
              Ref<CommandResult> red = flow.check("red", "grep", "-q", "good", "code.txt");
              flow.gate("fails first").require("it fails", red, result -> !result.succeeded());
              return flow.agent("implement").prompt("Implement.");
            });
    run(fix);
    crashDuring("implement");

    assertThat(resume(fix).succeeded()).isTrue();
    assertThat(calls()).containsExactly("red", "implement", "implement");
  }

  @Test
  void whatAReadOnlyAgentWroteBeforeACrashIsStillABreach() throws IOException {
    Workflow<String, String> review =
        workflow(flow -> flow.agent("review").prompt("Review.").readOnly());
    run(review);
    crashDuring("review");
    Files.writeString(code, "written by the reviewer");

    assertThat(resume(review).failures())
        .anyMatch(
            failure ->
                failure.kind() == Failure.Kind.BREACH && failure.message().contains("code.txt"));
    assertThat(resume(review, ResumeOptions.defaults().acceptingChanges()).succeeded()).isTrue();
  }

  @Test
  void aSecondWritingRunInTheTreeIsRefusedByName() throws InterruptedException {
    CountDownLatch begun = new CountDownLatch(1);
    behaviour =
        (request, context) -> {
          begun.countDown();
          new CountDownLatch(1).await();
          return "never";
        };
    try (Workbench workbench = builder().build()) {
      workbench.start(CHANGE, "", NAMED);
      begun.await();

      assertThatThrownBy(() -> session(other -> other.run(CHANGE, "").output()))
          .hasMessageContaining(RUN);
    }
  }

  @Test
  void anArtifactInTheWorkspaceDoesNotShieldTheChecksBeforeItFromAnEdit() throws IOException {
    Workflow<String, String> noted =
        workflow(
            flow -> {
              Ref<String> summary = flow.agent("implement").prompt("Implement.");
              Ref<CommandResult> tests = flow.check("tests", "grep", "-q", "good", "code.txt");
              flow.gate("quality").require("tests pass", tests, CommandResult::succeeded);
              flow.artifact("NOTES.md", summary).inWorkspace();
              flow.approval("sign");
              return summary;
            });
    run(noted);
    Files.writeString(code, "broken");

    assertThat(approve(noted).status()).isEqualTo(RunStatus.BLOCKED);
  }

  @Test
  void anEditMadeWhileTheRunRestedIsCopiedBeforeAnAgentCanUndoIt() throws IOException {
    Workflow<String, String> paused =
        workflow(
            flow -> {
              flow.approval("go");
              return flow.agent("implement").prompt("Implement.");
            });
    run(paused);
    Files.writeString(code, "an afternoon's work");

    assertThat(approve(paused).failures()).singleElement().asString().contains("lost", "code.txt");
    assertThat(code).hasContent("good");
    assertThat(store().folder(RUN).resolve("backup/later/1/files/code.txt"))
        .hasContent("an afternoon's work");
  }

  @Test
  void aRunThatIsAnsweredWhileAnotherHasTheTreeGoesOnAfterThatOne() throws InterruptedException {
    String question = run(CHANGE).questions().getFirst().id();
    CountDownLatch answered = new CountDownLatch(1);
    CountDownLatch announced = new CountDownLatch(1);
    behaviour =
        (request, context) -> {
          answered.await();
          if (request.step().equals("announce")) {
            announced.countDown();
          }
          return "done";
        };
    try (Workbench workbench = builder().register(CHANGE).build()) {
      workbench.start(chain("other"), "", RunOptions.defaults());
      workbench.answer(RUN, question, Reply.approve("tester"));
      answered.countDown();

      assertThat(announced.await(20, TimeUnit.SECONDS)).isTrue();
      assertThat(workbench.await(RUN).succeeded()).isTrue();
    }
  }

  @Test
  void aRunWhoseWorkspaceIsGoneCanBeCancelled() throws IOException {
    run(CHANGE);
    Files.move(repository, temp.resolve("moved"));

    try (Workbench workbench = builder().build()) {
      workbench.cancel(RUN);
      assertThat(workbench.await(RUN).status()).isEqualTo(RunStatus.CANCELLED);
    }
  }

  private List<String> calls() {
    return store().read(RUN, 0).stream()
        .map(RunEvent::event)
        .flatMap(
            event ->
                event instanceof Event.CallStarted call ? Stream.of(call.step()) : Stream.empty())
        .toList();
  }
}
