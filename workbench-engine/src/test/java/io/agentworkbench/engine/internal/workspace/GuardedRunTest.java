package io.agentworkbench.engine.internal.workspace;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.CommandResult;
import io.agentworkbench.CommandStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Isolated;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.internal.process.Processes;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import io.agentworkbench.workspace.Integration;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The workspace rules as a user meets them: through whole runs, with agents that break them. */
class GuardedRunTest {
  @TempDir Path temp;
  private final FakeAgentRuntime fake = new FakeAgentRuntime();
  private Sandbox repo;
  private Workbench workbench;

  @BeforeEach
  void start() throws Exception {
    repo = Sandbox.repository(temp.resolve("repo"), "seq 9 > n; echo .env > .gitignore");
    repo.sh("echo KEY=1 > .env; echo mine >> n; echo mine > notes");
    workbench = workbench("state");
  }

  @AfterEach
  void stop() {
    workbench.close();
  }

  @Test
  void aReviewerThatWipesUncommittedWorkBlocksTheRunAndTheWorkComesBack() throws Exception {
    fake.onAny()
        .answerWith(
            request -> sh(request, "git reset -q --hard; git clean -qfd; echo KEY=2 > .env"));
    RunResult<String> result =
        workbench.run(flow(f -> f.agent("review").prompt("Review.").readOnly()), "");

    assertThat(breach(result)).contains(".env", "notes");
    assertThat(repo.root().resolve("notes")).doesNotExist();
    assertThat(workbench.prune(Duration.ZERO)).isEmpty();
    assertThat(workbench.restore(result.runId(), List.of())).containsExactly(".env", "n", "notes");
    assertThat(workbench.changes(result.runId())).isEmpty();
  }

  @Test
  void whatTheUserEditedWhileTheRunRestedComesBackButNotWhatAgentsDid() throws Exception {
    fake.onStep("spoil")
        .answerWith(request -> sh(request, "echo junk > n; echo junk > notes; echo 1 > made"));
    fake.onStep("wipe").answerWith(request -> sh(request, "git checkout -q .; git clean -qfd"));
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.agent("spoil").prompt("Write.").mayWrite("made");
              return f.agent("wipe").prompt("Review.").readOnly();
            });
    String id = workbench.run(workflow, "").runId();
    repo.sh("git checkout -q n; echo evening > draft; echo '*.log' >> .gitignore");

    breach(workbench.resume(workflow, id, ResumeOptions.defaults().acceptingChanges()).await());

    assertThat(workbench.restore(id, List.of("draft"))).containsExactly("draft");
    assertThat(workbench.restore(id, List.of())).containsExactly(".gitignore", "n", "notes");
    assertThat(repo.sh("tail -n 1 n; cat notes draft .gitignore"))
        .isEqualTo("mine\nmine\nevening\n.env\n*.log\n");
  }

  @Test
  void aSuspendedRunRestsToo() throws Exception {
    Workflow<String, String> workflow =
        flow(f -> hanging(f).repeatable().map(CommandResult::output));
    String id = workbench.start(workflow, "").runId();
    Processes.awaitPid(temp.resolve("pid"));
    workbench.close();
    repo.sh("echo newer > notes");

    workbench = workbench("state");
    workbench
        .resume(flow(f -> f.command("wipe", "rm", "notes").repeatable().map(it -> "")), id)
        .await();

    assertThat(workbench.restore(id, List.of())).containsExactly("notes");
    assertThat(repo.read("notes")).isEqualTo("newer\n");
  }

  @Test
  void aBreachHoldsUntilAcceptedAndTheCallIsNotPaidForTwice() throws Exception {
    fake.onStep("write")
        .answerWith(request -> sh(request, "echo x > granted; git add granted; git commit -qm x"));
    fake.onStep("next").answer("done");
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.agent("write").prompt("Write.").mayWrite("*");
              return f.agent("next").prompt("Go on.");
            });
    RunResult<String> result = workbench.run(workflow, "");
    assertThat(breach(result)).contains(".git/HEAD");
    assertThat(breach(workbench.resume(workflow, result.runId()).await())).contains(".git/HEAD");

    ResumeOptions accept = ResumeOptions.defaults().acceptingChanges();
    assertThat(workbench.resume(workflow, result.runId(), accept).await().output())
        .isEqualTo("done");
    assertThat(fake.requests("write")).hasSize(1);
  }

  @Test
  void anAgentThatFailsIsStillHeldToItsGrantAndAttemptCannotHideThat() throws Exception {
    fake.onAny().writing("stray", "x").fail(AgentException.Kind.CALL, "gave up");
    RunResult<String> result =
        workbench.run(
            flow(
                f -> f.attempt("try", t -> t.agent("a").prompt("Look.").readOnly()).map(o -> "ok")),
            "");
    assertThat(breach(result)).contains("stray");
  }

  @Test
  void overlappingAgentsShareTheirGrants() throws Exception {
    assertThat(overlapping(":").status()).isEqualTo(RunStatus.COMPLETED);
  }

  @Test
  void overlappingAgentsAreNamedTogether() throws Exception {
    assertThat(breach(overlapping("echo x > stray"))).contains("stray", "left", "right");
  }

  private RunResult<String> overlapping(String extra) {
    Phaser both = new Phaser(2);
    for (String name : List.of("left", "right")) {
      fake.onStep(name)
          .answerWith(
              request -> {
                both.arriveAndAwaitAdvance();
                sh(request, "echo x > " + name + ".txt; " + extra);
                both.arriveAndAwaitAdvance();
                return "done";
              });
    }
    return workbench.run(
        flow(
            f -> {
              Parallel parallel = f.parallel("both");
              Ref<String> left =
                  parallel.fork("a", b -> b.agent("left").prompt("Go.").mayWrite("left.txt"));
              Ref<String> right =
                  parallel.fork("b", b -> b.agent("right").prompt("Go.").mayWrite("right.txt"));
              return left.zip(right, String::concat);
            }),
        "");
  }

  @Test
  void pipelineItemsWorkInWorktreesOfTheirOwnAndAreIntegrated() throws Exception {
    fake.onPrompt("idle").answer("nothing to do");
    fake.onPrompt("prepend").answerWith(request -> sh(request, "{ echo top; seq 9; } > n"));
    fake.onAny().writing("new", "x").answer("done");
    Workflow<String, String> workflow =
        flow(
            f ->
                f.pipeline(
                        "items",
                        Ref.of(List.of("prepend", "add\n中", "idle")),
                        (each, item) -> {
                          Ref<Isolated<String>> work =
                              each.worktree(
                                  "w", w -> w.agent("do").prompt(item).mayWrite("n", "new"));
                          return each.integrate("merge", work.map(Isolated::worktree));
                        })
                    .key(item -> item)
                    .map(all -> all.stream().map(Integration::applied).toList().toString()));

    RunResult<String> result = workbench.run(workflow, "");

    assertThat(result.failures()).isEmpty();
    assertThat(result.output()).isEqualTo("[[n], [new], []]");
    assertThat(repo.read("n")).startsWith("top\n1\n").endsWith("mine\n");
    assertThat(repo.sh("git worktree list")).hasLineCount(1);
  }

  @Test
  void aConflictBlocksTheRunKeepsTheWorktreeAndIsTriedAgainOnResume() throws Exception {
    fake.onAny().writing("notes", "agent\n").answer("done");
    Workflow<String, String> workflow =
        flow(
            f -> {
              Ref<Isolated<String>> work = f.worktree("w", w -> w.agent("do").prompt("Go."));
              Ref<Integration> merged = f.integrate("merge", work.map(Isolated::worktree));
              // Passing the result on is not handling it.
              return merged.zip(work, (merge, done) -> done.value());
            });
    RunResult<String> result = workbench.run(workflow, "");
    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(result.failures().toString()).contains("notes");
    assertThat(repo.read("notes")).isEqualTo("mine\n");
    assertThat(workbench.prune(Duration.ZERO)).isEmpty();
    assertThatThrownBy(() -> workbench.delete(result.runId())).hasMessageContaining("worktrees");

    repo.sh("mv notes my-notes");
    assertThat(workbench.resume(workflow, result.runId()).await().status())
        .isEqualTo(RunStatus.COMPLETED);
    assertThat(repo.read("notes")).isEqualTo("agent\n");
    assertThat(fake.requests()).hasSize(1);
    assertThat(repo.sh("git worktree list")).hasLineCount(1);
  }

  @Test
  void aRolesWorktreeSkillsAndTurnsHoldForItsStepAndNothingIsPaidTwice() throws Exception {
    fake.onAny().writing("notes", "agent\n").answer("done");
    Skill style = new Skill("style", "Use tabs.", Optional.empty(), List.of(), List.of("WebFetch"));
    Role tinker = Role.named("tinker").ownWorktree(true).addSkills(style).maxTurns(3).build();
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.agent("try").prompt("Go.").role(tinker);
              return f.ask("more", "Anything else?");
            });

    RunResult<String> result = workbench.run(workflow, "");
    workbench.resume(workflow, result.runId()).await();

    assertThat(repo.read("notes")).isEqualTo("mine\n");
    assertThat(result.worktrees()).singleElement().asString().contains("notes");
    assertThat(fake.requests()).hasSize(1);
    assertThat(fake.requests().getFirst().prompt()).contains("Use tabs.");
    assertThat(fake.requests().getFirst().deniedTools()).containsExactly("WebFetch");
    assertThat(fake.requests().getFirst().maxTurns()).hasValue(3);
    assertThatThrownBy(
            () ->
                workbench.run(flow(f -> f.agent("a").prompt("Go.").role(tinker).mayWrite("n")), ""))
        .hasMessageContaining("works in a worktree of its own");
  }

  @Test
  void aStepThatAnsweredBeforeItsRoleHadAWorktreeAndSkillsIsKept() {
    fake.onAny().answer("done");
    Function<Role, Workflow<String, String>> as =
        role ->
            flow(
                f -> {
                  f.agent("try").prompt("Go.").role(role);
                  return f.ask("more", "Anything else?");
                });
    String run = workbench.run(as.apply(Role.named("tinker").build()), "").runId();
    Skill style = new Skill("style", "Use tabs.", Optional.empty());

    workbench
        .resume(as.apply(Role.named("tinker").ownWorktree(true).addSkills(style).build()), run)
        .await();

    assertThat(fake.requests()).hasSize(1);
  }

  @Test
  void aRuntimeThatCannotCountTurnsIsRefused() {
    Role brief = Role.named("brief").maxTurns(3).build();
    try (Workbench plain =
        Workbench.builder()
            .runtime(new FakeAgentRuntime("plain", Set.of()))
            .store(RunStores.inMemory())
            .build()) {
      assertThatThrownBy(() -> plain.run(flow(f -> f.agent("a").prompt("Go.").role(brief)), ""))
          .hasMessageContaining("TURN_LIMIT");
    }
  }

  @Test
  void resumingAfterAnIntegrationBringsNoWorktreeBack() throws Exception {
    fake.onAny().writing("new", "x").answer("done");
    Workflow<String, String> workflow =
        flow(
            f -> {
              Ref<Isolated<CommandResult>> work =
                  f.worktree(
                      "w",
                      w -> {
                        w.agent("do").prompt("Go.");
                        return w.check("test", "test", "-f", "new");
                      });
              f.integrate("merge", work.map(Isolated::worktree));
              return f.ask("more", "Anything else?");
            });
    RunResult<String> result = workbench.run(workflow, "");
    assertThat(result.status()).isEqualTo(RunStatus.WAITING);
    assertThat(workbench.resume(workflow, result.runId()).await().status())
        .isEqualTo(RunStatus.WAITING);
    assertThat(repo.sh("git worktree list")).hasLineCount(1);
  }

  @Test
  void aSecondWriterIsRefusedAndCancellingLeavesNoProcess() throws Exception {
    Workflow<String, String> workflow = flow(f -> hanging(f).map(CommandResult::output));
    RunHandle<String> first = workbench.start(workflow, "", RunOptions.defaults().withId("first"));
    long child = Processes.awaitPid(temp.resolve("pid"));
    try (Workbench other = workbench("other-state")) {
      assertThatThrownBy(() -> other.run(workflow, "")).hasMessageContaining("Run first");
    }
    first.cancel();
    assertThat(first.await().status()).isEqualTo(RunStatus.CANCELLED);
    assertThat(Processes.running(child)).isFalse();
    TreeLock.acquire(repo.root(), "next").close();
  }

  @Test
  void aTimeoutLeavesNoProcess() throws Exception {
    FakeClock clock = new FakeClock();
    try (Workbench timed =
        Workbench.builder()
            .runtime(fake)
            .clock(clock)
            .workspace(repo.root())
            .store(RunStores.inMemory())
            .build()) {
      RunHandle<String> run =
          timed.start(
              flow(f -> hanging(f).timeout(Duration.ofMinutes(1)).map(CommandResult::output)), "");
      long child = Processes.awaitPid(temp.resolve("pid"));
      clock.advance(Duration.ofMinutes(2));
      assertThat(run.await().failures()).extracting(Failure::kind).contains(Failure.Kind.TIMEOUT);
      assertThat(Processes.running(child)).isFalse();
    }
  }

  private static CommandStep hanging(Flow flow) {
    return flow.command("hang", "sh", "-c", "sleep 600 & echo $! > ../pid; wait");
  }

  private Workbench workbench(String state) {
    return Workbench.builder()
        .runtime(fake)
        .workspace(repo.root())
        .store(RunStores.journal(temp.resolve(state)))
        .build();
  }

  private static Workflow<String, String> flow(Function<Flow, Ref<String>> body) {
    return Workflow.define("test", String.class, String.class, (flow, input) -> body.apply(flow));
  }

  private static String sh(AgentRequest request, String script) {
    try {
      return "done" + new Sandbox(request.workspace()).sh(script);
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String breach(RunResult<?> result) {
    assertThat(result.status()).as(result.failures().toString()).isEqualTo(RunStatus.BLOCKED);
    return result.failures().stream()
        .filter(failure -> failure.kind() == Failure.Kind.BREACH)
        .map(Failure::message)
        .collect(joining("\n"));
  }
}
