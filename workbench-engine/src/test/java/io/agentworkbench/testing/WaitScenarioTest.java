package io.agentworkbench.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Parallel;
import io.agentworkbench.RaceStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.RunStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Time, signals and races in a scenario. */
class WaitScenarioTest {
  private static final Duration DAY = Duration.ofDays(1);

  private static Scenario<String, String> scenario(Body<String> body) {
    return Scenario.of(
        Workflow.define("test", String.class, String.class, (flow, in) -> body.define(flow)), "");
  }

  private static Scenario<String, String> escalating(Body<Reply> escalation) {
    return scenario(
        flow ->
            flow.approval("manager")
                .remindAfter(DAY)
                .escalateAfter(DAY.multipliedBy(3), escalation)
                .map(Reply::by));
  }

  @Test
  void sleepsOverlapInBranchesAndAddUpInLoops() {
    Scenario<String, String> scenario =
        scenario(
            flow -> {
              Parallel both = flow.parallel("both");
              both.fork("long", branch -> branch.sleep("years", DAY.multipliedBy(7_000)));
              both.fork(
                  "short",
                  branch ->
                      branch
                          .<Instant>loop(
                              "days",
                              Ref.of(Instant.EPOCH),
                              (round, last) -> round.sleep("day", DAY))
                          .maxRounds(3));
              return flow.signal("paid", String.class);
            });
    assertThat(scenario.run().assertStatus(RunStatus.WAITING).assertRan("day", 3).elapsed())
        .isEqualTo(DAY.multipliedBy(7_000));

    scenario.signal("paid").taking(DAY).send("in full");
    assertThat(scenario.run().assertOutput("in full").elapsed()).isEqualTo(DAY.multipliedBy(7_001));
    scenario.assertSurvivesCrashes();
  }

  @Test
  void aTimerEndsAnAgentThatTakesTooLong() {
    Scenario<String, String> scenario =
        scenario(
            flow ->
                flow.race("first", String.class)
                    .fork("work", branch -> branch.agent("think").prompt("Think."))
                    .fork("late", branch -> branch.sleep("day", DAY).map(time -> "late")));
    scenario
        .agent("think")
        .taking(Duration.ofHours(1))
        .answer("done")
        .or()
        .hang()
        .or()
        .fail("broke");

    assertThat(scenario.explore().runs())
        .map(run -> run.completed() ? run.assertSucceeded().output() : run.result().status().name())
        .containsExactlyInAnyOrder("done", "late", "FAILED");
  }

  @Test
  void aFailureThatEndsARaceIsTheSameOnEveryLaterPass() {
    Scenario<String, String> scenario =
        scenario(
            flow -> {
              Ref<Outcome<String>> tried =
                  flow.attempt(
                      "try",
                      inner ->
                          inner
                              .race("first", String.class)
                              .fork("work", branch -> branch.agent("think").prompt("Think."))
                              .fork("paid", branch -> branch.signal("paid", String.class)));
              flow.sleep("day", DAY);
              return tried.map(outcome -> outcome.value().orElse("failed"));
            });
    scenario.agent("think").fail("broke");
    scenario.signal("paid").taking(Duration.ofHours(1)).send("paid");

    scenario
        .run()
        .assertOutput("failed")
        .assertAgentCalls(1)
        .assertFailure("think", Failure.Kind.AGENT);
    scenario.assertSurvivesCrashes();
  }

  @Test
  void aLostApprovalLetsTheRunGoOnOnlyIfTheRaceIsLookedAt() {
    Function<Flow, RaceStep<Object>> race =
        flow ->
            flow.race("first", Object.class)
                .fork("person", branch -> branch.approval("manager"))
                .fork("late", branch -> branch.sleep("day", DAY));
    Scenario<String, String> judged =
        scenario(
            flow ->
                flow.branch(
                    "approved",
                    race.apply(flow).winner().map("person"::equals),
                    yes -> yes.task("pay", Ref.of(""), String.class, (any, context) -> "paid"),
                    no ->
                        no.task("decline", Ref.of(""), String.class, (any, context) -> "declined")
                            .repeatable()));
    judged.person("manager").approve().or().hang().or().requestChanges("No.");
    assertThat(judged.explore().runs())
        .map(run -> run.completed() ? run.assertSucceeded().output() : run.result().status().name())
        .containsExactlyInAnyOrder("paid", "declined", "BLOCKED");
    judged.person("manager").taking(DAY.multipliedBy(2)).approve();
    judged.assertSurvivesCrashes();

    scenario(
            flow ->
                flow.task("pay", race.apply(flow).winner(), String.class, (any, context) -> "paid"))
        .run()
        .assertStatus(RunStatus.BLOCKED)
        .assertThat("nothing is paid", run -> run.inputs("pay", String.class).isEmpty());
    scenario(
            flow -> {
              var unused = race.apply(flow);
              return Ref.of("approved");
            })
        .run()
        .assertFailure("first", Failure.Kind.NOT_APPROVED);
    scenario(flow -> race.apply(flow).winner()).run().assertSucceeded().assertOutput("late");
  }

  @Test
  void anAttemptDoesNotGetPastAnApprovalThatLostToAFailure() {
    Scenario<String, String> scenario =
        scenario(
            flow -> {
              flow.attempt(
                  "try",
                  inner ->
                      inner
                          .race("first", Object.class)
                          .fork("person", branch -> branch.approval("manager"))
                          .fork("work", branch -> branch.agent("think").prompt("Think.")));
              return flow.agent("pay").prompt("Pay.");
            });
    scenario.agent("think").fail("broke");

    scenario.run().assertStatus(RunStatus.BLOCKED).assertRan("pay", 0);
  }

  @Test
  void anApprovalIsRemindedOfAndEscalatedUntilSomeoneReplies() {
    Scenario<String, String> scenario = escalating(later -> later.approval("director"));
    scenario
        .person("manager")
        .approve()
        .or()
        .taking(DAY.multipliedBy(2))
        .approve()
        .or()
        .taking(DAY.multipliedBy(4))
        .approve();
    scenario
        .person("director")
        .replyWith(question -> Reply.approve("director"))
        .or()
        .hang()
        .or()
        .requestChanges("No.");

    Exploration<String> paths = scenario.explore();
    assertThat(paths.runs())
        .map(
            run ->
                "%s on day %d, %d reminders"
                    .formatted(
                        run.completed() ? run.assertSucceeded().output() : "refused",
                        run.elapsed().toDays(),
                        run.result().messages().size()))
        .containsExactlyInAnyOrder(
            "tester on day 0, 0 reminders",
            "tester on day 2, 1 reminders",
            "director on day 3, 1 reminders",
            "refused on day 3, 1 reminders",
            "tester on day 4, 1 reminders");
    paths
        .assertAlways("all is closed", run -> run.result().questions().isEmpty())
        .coverage()
        .assertComplete();

    scenario.person("manager").taking(DAY.multipliedBy(4)).approve();
    scenario.assertSurvivesCrashes();
  }

  @Test
  void anEscalationMayRefuseButNotApproveInAPersonsPlace() {
    for (Reply made : List.of(Reply.approve("timer"), Reply.requestChanges("timer", "Too late."))) {
      escalating(later -> Ref.of(made))
          .run()
          .assertStatus(RunStatus.BLOCKED)
          .assertFailure("manager", Failure.Kind.NOT_APPROVED);
    }
  }

  @Test
  void aReminderOrEscalationThatFailsLeavesTheQuestionOpenAndStaysOnRecord() {
    Scenario<String, String> scenario =
        scenario(
            flow -> {
              flow.approval("manager")
                  .remindAfter(DAY, later -> later.agent("mail").prompt("Remind."))
                  .escalateAfter(
                      DAY,
                      later -> {
                        later.agent("mail").prompt("Tell the director.");
                        return later.approval("director");
                      });
              return flow.sleep("day", DAY).map(time -> "done");
            });
    scenario.agent("mail").fail("No mail server.");
    scenario.person("manager").taking(DAY.multipliedBy(2)).approve();

    scenario
        .run()
        .assertOutput("done")
        .assertFailure("mail", Failure.Kind.AGENT)
        .assertAgentCalls(2);
  }

  @Test
  void aRecordedRunGetsItsSignalsAgain() {
    Workflow<String, String> paid =
        Workflow.define(
            "paid", String.class, String.class, (flow, in) -> flow.signal("paid", String.class));
    RunStore store = RunStores.inMemory();
    try (Workbench workbench = Workbench.builder().store(store).build()) {
      String id = workbench.run(paid, "").runId();
      workbench.signal(id, "paid", "in full");
      workbench.await(id);

      Scenario.replaying(paid, Recording.of(store, id)).run().assertOutput("in full");
      workbench.delete(id);
    }
  }
}
