package io.agentworkbench.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Parallel;
import io.agentworkbench.Script;
import io.agentworkbench.ScriptCall;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.testing.Shop.Review;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScenarioTest {
  private final Scenario<String, String> scenario = Shop.scenario();

  @Test
  void aDaysTimeoutPassesOnTheScenariosClock() {
    scenario.agent("parts[b]/build").hang();
    TestRun<String> run =
        scenario
            .run()
            .assertStatus(RunStatus.FAILED)
            .assertFailure("parts[b]/build", Failure.Kind.TIMEOUT);
    assertThat(run.elapsed()).isEqualTo(Duration.ofDays(1));
  }

  @Test
  void timesAddUpAlongABranchAndOverlapBetweenBranches() {
    scenario.agent("build").taking(Duration.ofHours(23)).answer("Just in time");
    scenario.command("tests").taking(Duration.ofMinutes(5)).succeed();
    scenario.person("sign-off").taking(Duration.ofDays(6)).approve();
    assertThat(scenario.run().assertSucceeded().elapsed()).isEqualTo(Duration.parse("P6DT23H5M"));
  }

  @Test
  void aPersonWhoIsLateOrSilentDoesNotApprove() {
    scenario.person("sign-off").taking(Duration.ofDays(8)).approve();
    scenario.run().assertFailure("sign-off", Failure.Kind.NOT_APPROVED);
    scenario.person("sign-off").hang();
    assertThat(scenario.run().assertStatus(RunStatus.BLOCKED).elapsed())
        .isEqualTo(Duration.ofDays(7));
  }

  @Test
  void aQuestionThatNobodyAnswersLeavesTheRunWaiting() {
    var asking = Scenario.of(Shop.of((flow, in) -> flow.ask("name", "Who?")), "");
    assertThat(asking.run().assertStatus(RunStatus.WAITING).toString())
        .contains("name: WAITING", "asks: Who?");
    asking.person("name").hang();
    asking.run().assertStatus(RunStatus.WAITING);
    asking.person("name").answer("Ada");
    asking.run().assertOutput("Ada");
    asking.person("name").approve();
    assertThatThrownBy(asking::run)
        .hasMessageContaining("does not fit name, which wants answer(...)");
  }

  @Test
  void backoffAndTheRunsTimeLimitUseTheSameClock() {
    scenario
        .agent("plan")
        .fail(AgentException.Kind.TRANSIENT, "busy")
        .fail(AgentException.Kind.TRANSIENT, "busy")
        .answer("At last");
    assertThat(scenario.run().assertOutput("At last").elapsed())
        .isBetween(Duration.ofMillis(1_500), Duration.ofSeconds(3));
    scenario.agent("plan").hang();
    scenario.engine(
        engine ->
            engine
                .limits(Limits.builder().timeout(Duration.ofHours(2)).build())
                .listener(event -> {}));
    assertThat(scenario.run().assertStatus(RunStatus.FAILED).elapsed())
        .isEqualTo(Duration.ofHours(2));
  }

  @Test
  void timeStandsStillWhileARealProgramRuns() {
    var real =
        Scenario.of(
            Shop.of(
                (flow, in) ->
                    flow.command("slow", "sh", "-c", "sleep 0.2; echo done")
                        .timeout(Duration.ofMillis(1))
                        .map(CommandResult::output)),
            "");
    real.command("sh -c").runForReal();
    real.run().assertOutput("done\n");
  }

  @Test
  void anActionThatWaitsForAnAgentDoesNotHoldItBack() {
    CountDownLatch answered = new CountDownLatch(1);
    Action<String, String> watch =
        Action.of(
            "watch",
            String.class,
            String.class,
            (in, context) -> {
              answered.await();
              return "Seen";
            });
    var watched =
        Scenario.of(
            Shop.of(
                (flow, in) -> {
                  Parallel both = flow.parallel("both");
                  both.fork("agent", fork -> fork.agent("write").prompt("Write."));
                  return both.fork(
                      "action",
                      fork -> fork.task("watch", watch, in).timeout(Duration.ofMillis(1)));
                }),
            "");
    watched
        .agent("write")
        .answerWith(
            request -> {
              answered.countDown();
              return "Written";
            });
    watched.run().assertOutput("Seen");
  }

  @Test
  void aHangThatNothingEndsFailsTheTestInsteadOfBlockingIt() {
    scenario.agent("review").hang();
    assertThatThrownBy(scenario::run)
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith(
            "The run would never end: parts[a]/review, parts[b]/review never answers");
  }

  @Test
  void aWorkflowCannotTolerateAGapInTheScript() {
    var tolerant =
        Scenario.of(
            Shop.of(
                (flow, in) -> {
                  flow.attempt("try", body -> body.command("deploy", "rm", "-r", "build"));
                  flow.attempt("again", body -> body.agent("write").prompt("Write it."));
                  return in;
                }),
            "");
    assertThatThrownBy(tolerant::run)
        .hasMessageContaining(
            "no result for `rm -r build` in try/deploy. Add one with command(\"try/deploy\")");
    tolerant.command("*").exit(1, "no");
    assertThatThrownBy(tolerant::run)
        .hasMessageContainingAll("agent(\"again/write\").answer(...)", "| Write it.");
    tolerant.agent("*").answerWith(request -> String.valueOf(Integer.parseInt("x")));
    assertThatThrownBy(tolerant::run)
        .hasMessageContaining("own code for again/write")
        .hasCauseInstanceOf(NumberFormatException.class);
    tolerant.agent("write").answer("ok");
    tolerant.run().assertStatus(RunStatus.COMPLETED).assertFailure("deploy", Failure.Kind.COMMAND);
  }

  @Test
  void aSlipInTheScriptIsNamed() {
    assertThatThrownBy(() -> scenario.agent("reveiw"))
        .hasMessage(
            "The workflow 'shop' has no agent step 'reveiw'. It has plan, parts/build, parts/review.");
    assertThatThrownBy(() -> scenario.person("plan"))
        .hasMessageContaining("no ask or approval step 'plan'. It has sign-off.");
    assertThatThrownBy(() -> scenario.agent("plan").or())
        .hasMessageContaining("between two answers");
    assertThatThrownBy(scenario::run).hasMessageContaining("agent(\"plan\") has no answer");
    scenario.agent("plan").answer("Soon").taking(Duration.ofHours(1));
    assertThatThrownBy(scenario::run).hasMessageContaining("come before the answer");
  }

  @Test
  void eachItemAndEachRunGoesThroughTheSequenceByItself() {
    scenario.agent("review").answer("junk").answer(Shop.CLEAN);
    for (int i = 0; i < 2; i++) {
      TestRun<String> run = scenario.run().assertSucceeded().assertAgentCalls(8);
      assertThat(run.answers("review", Review.class)).containsExactly(Shop.CLEAN, Shop.CLEAN);
      assertThat(run.answers("plan", String.class)).containsExactly("Two parts");
      assertThat(run.answers("tests", CommandResult.class)).hasSize(1);
    }
  }

  @Test
  void aStepBeforeALoopAndItsNamesakeInTheRoundsShareTheSequence() {
    var repair =
        Scenario.of(
            Shop.of(
                (flow, goal) ->
                    flow.loop(
                            "fix",
                            flow.agent("review").prompt("Review."),
                            (round, last) -> round.agent("review").prompt("Review again."))
                        .until("clean"::equals)
                        .maxRounds(3)),
            "x");
    repair.agent("review").answer("a blocker").answer("clean");

    assertThat(repair.run().answers("review", String.class)).containsExactly("a blocker", "clean");
  }

  @Test
  void answersOfTheWrongTypeFailButJunkIsLeftOut() {
    var shop = Shop.scenario();
    TestRun<String> run = shop.run();
    assertThatThrownBy(() -> run.answers("review", Integer.class))
        .hasMessageStartingWith("'review' gave no Integer.");
    assertThatThrownBy(() -> run.answers("sign-off", String.class))
        .hasMessageStartingWith("'sign-off' gave no String.");

    shop.agent("review").answer("junk");
    assertThat(shop.run().answers("review", Shop.Review.class)).isEmpty();
  }

  @Test
  void callsEndInTheSameOrderEveryTime() {
    for (int i = 0; i < 30; i++) {
      assertThat(scenario.run().assertOverlap("build", "build").result().agentCalls())
          .map(AgentCall::step)
          .containsExactly(
              "plan",
              "plan",
              "parts[a]/build",
              "parts[b]/build",
              "parts[a]/review",
              "parts[b]/review");
    }
  }

  @Test
  void scriptedAgentsStandInForNamedRuntimesAndRoles() {
    var routed =
        Scenario.of(Shop.of((flow, in) -> flow.agent("write").role("writer").prompt("Write.")), "");
    routed.engine(
        engine ->
            engine.role(
                Role.named("writer").routes(List.of(Route.any().withRuntime("codex"))).build()));
    routed.role("writer").answer("Written");
    assertThatThrownBy(routed::run)
        .isInstanceOf(DefinitionException.class)
        .hasMessageContaining("codex");
    routed.runtimes("codex").run().assertOutput("Written");
  }

  @Test
  void eachRunWorksInACopyOfTheWorkspaceUnderItsRules(@TempDir Path project) throws IOException {
    Files.writeString(project.resolve("notes.txt"), "mine");
    var guarded =
        Scenario.of(Shop.of((flow, in) -> flow.agent("write").prompt("Write.").mayWrite("src")), "")
            .workspace(project);
    guarded.agent("write").writing("notes.txt", "gone").answer("Done");
    guarded.run().assertFailure("write", Failure.Kind.BREACH);
    guarded.agent("write").writing("src/a.txt", "new").answer("Done");
    TestRun<String> run = guarded.run().assertSucceeded();
    assertThat(List.of(run.file("src/a.txt"), run.file("notes.txt")))
        .containsExactly("new", "mine");
    assertThat(project.toFile().list()).containsExactly("notes.txt");
    assertThat(run.result().workspace().orElseThrow()).doesNotExist();
    Files.writeString(project.resolve(".git"), "gitdir: elsewhere");
    assertThatThrownBy(guarded::run).hasMessageContaining("linked git worktree");
  }

  @Test
  void aScriptsCallsAreScriptedLikeAnyOther() {
    Script<String, String> script =
        new Script<>() {
          @Override
          public String version() {
            return "1";
          }

          @Override
          public Shape<String> output() {
            return Shape.of(String.class);
          }

          @Override
          public boolean pure() {
            return true;
          }

          @Override
          public String run(String input, ScriptContext context) {
            context.next(Duration.ofMillis(10));
            ScriptCall<String> call =
                context.start("ask", input, flow -> flow.agent("made-up").prompt(input));
            context.next();
            return call.outcome().value().orElseThrow();
          }
        };
    var scripted = Scenario.of(Shop.of((flow, in) -> flow.script("code", script, in)), "Hello?");
    scripted.agent("made-up").taking(Duration.ofDays(2)).answer("Hello");
    assertThat(scripted.run().assertOutput("Hello").assertPrompt("made-up", "Hello?").toString())
        .contains("made-up (ask)");
  }
}
