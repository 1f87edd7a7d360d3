package io.agentworkbench.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Action;
import io.agentworkbench.Answered;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CrashAnywhereTest {
  @Test
  void aSequenceOfAnswersGoesOnWhereTheJournalLeftIt() {
    var scenario = Shop.scenario();
    scenario
        .agent("plan")
        .answer("First")
        .fail(AgentException.Kind.TRANSIENT, "busy")
        .answer("Second")
        .answer("Too far");
    scenario.critic("plan").reject("Again.").accept();
    scenario.command("tests").succeed().exit(1, "Too far");
    scenario.person("sign-off").taking(Duration.ofDays(1)).approve().requestChanges("Too far");
    assertThat(scenario.assertSurvivesCrashes())
        .hasSameSizeAs(scenario.run().events())
        .allSatisfy(run -> run.assertOutput("Second"))
        .anyMatch(run -> run.requests("build").stream().anyMatch(AgentRequest::redelivery));
  }

  @Test
  void aBlockedRunStaysBlockedAndAnInterruptedCommandIsConfirmed() {
    var scenario =
        Scenario.of(
            Shop.of(
                (flow, in) -> {
                  Ref<CommandResult> deployed = flow.command("deploy", "deploy");
                  flow.gate("live").require("deployed", deployed, CommandResult::succeeded);
                  return in;
                }),
            "");
    scenario.command("deploy").exit(1, "no");
    assertThat(scenario.assertSurvivesCrashes())
        .allSatisfy(run -> run.assertGateClosed("live"))
        .filteredOn(run -> !run.result().replies().isEmpty())
        .singleElement()
        .satisfies(run -> assertThat(run.answers("deploy", CommandResult.class)).hasSize(1));
  }

  @Test
  void anActionThatIsNotSafeToRepeatIsFound() {
    Action<String, String> append =
        Action.of(
            "append",
            String.class,
            String.class,
            (line, context) -> {
              Path log = context.runFolder().resolve("log");
              Files.writeString(
                  log, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
              return Files.readString(log);
            });
    var scenario =
        Scenario.of(Shop.of((flow, in) -> flow.task("log", append, in).repeatable()), "paid");
    assertThatThrownBy(scenario::assertSurvivesCrashes)
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith(
            "The run ends differently after a crash at record 4, with log in flight.")
        .hasMessageContainingAll(" output: paid\n+paid", "interrupted");
  }

  @Test
  void aFileThatIsAppendedToTwiceIsFound(@TempDir Path project) {
    var scenario =
        Scenario.of(
                Shop.of(
                    (flow, in) ->
                        flow.command("log", "sh", "-c", "echo line >>log.txt")
                            .map(unused -> "done")),
                "")
            .workspace(project);
    scenario.command("log").runForReal();
    assertThatThrownBy(scenario::assertSurvivesCrashes)
        .hasMessageContainingAll("with log in flight", "\n+log.txt: line");
  }

  @Test
  void aFunctionThatIsNotPureIsFoundByTheCallThatItRepeats() {
    var scenario =
        Scenario.of(
            Shop.of(
                (flow, in) -> {
                  flow.agent("write")
                      .prompt("Write.")
                      .with("id", in.map(unused -> UUID.randomUUID().toString()));
                  return in;
                }),
            "");
    scenario.agent("write").answer("Done");
    assertThatThrownBy(scenario::assertSurvivesCrashes).hasMessageContaining("+finished: write@1");
  }

  @Test
  void aWorkflowThatVariesByItselfIsNotBlamedOnACrash() {
    var scenario =
        Scenario.of(Shop.of((flow, in) -> in.map(unused -> UUID.randomUUID().toString())), "");
    assertThatThrownBy(scenario::assertSurvivesCrashes)
        .hasMessageStartingWith("Two runs differ even without a crash.");
  }

  @Test
  void aDoubleChargeIsFoundUnlessTheActionUsesItsKey() {
    Set<String> keys = ConcurrentHashMap.newKeySet();
    var careless = Action.of("charge", String.class, Boolean.class, (card, context) -> true);
    var careful =
        Action.of(
            "charge",
            String.class,
            Boolean.class,
            (card, context) -> {
              keys.add(context.idempotencyKey());
              return true;
            });
    assertThatThrownBy(
            Scenario.of(
                    Shop.of((flow, in) -> flow.task("pay", careless, in).map(String::valueOf)),
                    "card")
                ::assertSurvivesCrashes)
        .hasMessageStartingWith(
            "The action 'charge' of pay ran twice after a crash at record 4, with pay in flight");
    assertThat(
            Scenario.of(
                    Shop.of((flow, in) -> flow.task("pay", careful, in).map(String::valueOf)),
                    "card")
                .assertSurvivesCrashes())
        .anyMatch(run -> !run.result().replies().isEmpty());
  }

  @Test
  void watchedEffectsShowThatARepeatableActionIsNot() {
    List<String> charges = new CopyOnWriteArrayList<>();
    var charge =
        Action.of("charge", String.class, Boolean.class, (card, context) -> charges.add(card));
    var scenario =
        Scenario.of(
                Shop.of(
                    (flow, in) -> flow.task("pay", charge, in).repeatable().map(String::valueOf)),
                "visa")
            .watching("charges", charges);
    assertThatThrownBy(scenario::assertSurvivesCrashes)
        .hasMessageContainingAll("with pay in flight", "+charges: visa");
  }

  @Test
  void aCallThatACrashCutShortDoesNotKeepAnotherFamilyFromReviewing() {
    var scenario =
        Scenario.of(
            Workflow.define(
                "reviewed",
                String.class,
                String.class,
                (flow, goal) -> {
                  var written = flow.agent("write").prompt("Write.").answered();
                  return flow.agent("review")
                      .prompt("Review.")
                      .familyOtherThan(written.map(Answered::attempts));
                }),
            "goal");
    scenario.agent("write").asModel("claude-opus-5").answer("written");
    scenario.agent("review").asModel("gpt-6").answer("fine");
    assertThat(scenario.assertSurvivesCrashes()).isNotEmpty().allMatch(TestRun::completed);
  }
}
