package io.agentworkbench.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Action;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.behaviour.WaitTest;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Wait;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.testing.FakeClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sleeps, signals and races across restarts of the host. */
class WakeTest extends Sessions {
  private static final Duration DAY = Duration.ofDays(1);

  private static final Workflow<String, String> NAP =
      workflow(
          flow -> {
            flow.sleep("nap", DAY.multipliedBy(2));
            return flow.agent("after").prompt("Go on.");
          });

  private static final Workflow<String, String> PAID =
      workflow(flow -> flow.signal("paid", String.class));

  /** The timer's branch has work to do, and so is the slower one if both are let go together. */
  private static final Workflow<String, String> DEADLINE =
      workflow(
          flow ->
              flow.race("first", Object.class)
                  .fork(
                      "late",
                      branch -> {
                        branch.sleep("deadline", DAY.multipliedBy(2));
                        return branch.agent("expire").prompt("Expire.");
                      })
                  .fork("paid", branch -> branch.signal("paid", String.class))
                  .fork("asked", branch -> branch.ask("excuse", "Why?"))
                  .winner());

  private final FakeClock clock = new FakeClock();

  @Override
  WorkbenchBuilder builder() {
    return super.builder().clock(clock);
  }

  private RunResult<?> restart(Workflow<String, String> workflow) {
    try (Workbench workbench = builder().register(workflow).build()) {
      clock.advance(Duration.ZERO);
      return workbench.await(RUN);
    }
  }

  private void signal(String name, String value) {
    session(workbench -> workbench.signal(RUN, name, value, value));
  }

  @Test
  void aSleepEndsInALaterEngineThatHasReadNoJournalTillThen() throws IOException {
    assertThat(run(NAP).status()).isEqualTo(RunStatus.WAITING);
    assertThat(store().held(RUN)).isFalse();
    Path journal = temp.resolve("state/runs").resolve(RUN).resolve("journal.jsonl");
    Path aside = Files.move(journal, temp.resolve("aside"));

    try (Workbench workbench = builder().register(NAP).build()) {
      clock.advance(DAY);
      Files.move(aside, journal);
      assertThat(workbench.await(RUN).status()).isEqualTo(RunStatus.WAITING);
      clock.advance(DAY);
      assertThat(workbench.await(RUN).succeeded()).isTrue();
    }
    assertThat(store().wakeTimes(Instant.MAX)).isEmpty();
  }

  @Test
  void aSleepEndsInTheEngineThatStartedItAndCountsTowardsNoTimeout() {
    try (Workbench workbench = builder().build()) {
      workbench.run(
          NAP, "", NAMED.withLimits(Limits.builder().timeout(Duration.ofHours(1)).build()));
      clock.advance(DAY.multipliedBy(2));
      assertThat(workbench.await(RUN).succeeded()).isTrue();
    }
  }

  @Test
  void anEngineThatLeavesStoredRunsAloneDoes() {
    run(NAP);
    try (Workbench workbench = builder().register(NAP).wakeStoredRuns(false).build()) {
      clock.advance(DAY.multipliedBy(3));
      assertThat(workbench.await(RUN).status()).isEqualTo(RunStatus.WAITING);
    }
  }

  @Test
  void aSleepKeepsItsEndThroughACancellationAndItsStartThroughAnEdit() {
    Instant began = clock.now();
    run(NAP);
    clock.advance(DAY);
    session(
        workbench -> {
          workbench.cancel(RUN);
          return workbench.await(RUN);
        });
    assertThat(store().wakeTimes(Instant.MAX)).isEmpty();

    assertThat(resume(NAP).waits().getFirst().until()).contains(began.plus(DAY.multipliedBy(2)));
    assertThat(
            resume(workflow(flow -> flow.sleep("nap", DAY.multipliedBy(5)).map(String::valueOf)))
                .waits())
        .map(Wait::until)
        .containsExactly(Optional.of(began.plus(DAY.multipliedBy(5))));
  }

  @Test
  void aSignalFromAnotherProcessWakesARestingRun() throws InterruptedException {
    run(PAID);
    CountDownLatch resumed = new CountDownLatch(1);
    try (Workbench host = builder().register(PAID).listener(event -> resumed.countDown()).build()) {
      signal("paid", "in full");
      resumed.await();
      assertThat(host.await(RUN).output().asText()).isEqualTo("in full");
    }
    assertThat(store().posts(RUN)).isEmpty();
  }

  @Test
  void aSignalThatItsHolderDidNotLiveToSeeIsNotLost() throws IOException {
    run(PAID);
    crashAfter(Event.SignalDeclared.class::isInstance);
    Journal dying = store().open(RUN);
    try (dying) {
      signal("paid", "in full");
    }

    assertThat(restart(PAID).output()).hasToString("\"in full\"");
  }

  @Test
  void aValueThatNoRunCouldStoreIsRefusedWithItsCure() {
    Workflow<String, String> any =
        workflow(flow -> flow.signal("paid", "paid", Shape.json()).map(value -> "taken"));
    run(any);
    List<Object> circle = new ArrayList<>();
    circle.add(circle);

    try (Workbench workbench = builder().build()) {
      assertThatThrownBy(() -> workbench.signal(RUN, "paid", null))
          .isInstanceOf(WorkbenchException.class)
          .hasMessageContaining("'paid' is null. Send");
      for (Object value : List.of(nested(201), nested(1_001), circle)) {
        assertThatThrownBy(() -> workbench.signal(RUN, "paid", value))
            .isInstanceOf(WorkbenchException.class)
            .hasMessageContainingAll("'paid'", "nested more than 200 levels deep", "Send");
      }
      workbench.signal(RUN, "paid", nested(200));
    }
    assertThat(resume(any).output()).isEqualTo("taken");
  }

  private static Object nested(int levels) {
    return levels == 0 ? "core" : List.of(nested(levels - 1));
  }

  @Test
  void aSignalThatOnlyItsTypeRejectsFailsTheStepAndAResumeWaitsForAnother() {
    Workflow<String, String> typed =
        workflow(flow -> flow.signal("paid", WaitTest.Payment.class).map(String::valueOf));
    run(typed);
    session(workbench -> workbench.signal(RUN, "paid", Map.of("cents", -1), "bad"));

    assertThat(resume(typed).failures())
        .map(Failure::kind)
        .containsExactly(Failure.Kind.INVALID_ANSWER);
    assertThat(resume(typed).waits()).hasSize(1);
  }

  @Test
  void aStepThatRunsAgainGetsTheSignalThatItHadUnlessTheResumeIsFromIt() {
    Workflow<String, String> both =
        workflow(
            flow -> {
              flow.agent("before").prompt("Begin.");
              return flow.signal("paid", String.class);
            });
    run(both);
    signal("paid", "once");
    resume(both);

    assertThat(resume(both, ResumeOptions.defaults().from("before")).output()).isEqualTo("once");

    assertThat(resume(both, ResumeOptions.defaults().from("paid")).waits()).hasSize(1);
    signal("paid", "again");
    assertThat(resume(both).output()).isEqualTo("again");
  }

  @ParameterizedTest
  @CsvSource({"1,3,paid", "3,1,asked", "3,4,late", "4,3,late"})
  void ofWhatBecameDueWhileNoProcessRanTheEarliestWins(int paid, int answered, String winner) {
    String question = run(DEADLINE).questions().getFirst().id();
    for (int day = 1; day <= 5; day++) {
      clock.advance(DAY);
      if (day == paid) {
        signal("paid", "in full");
      } else if (day == answered) {
        try (Workbench workbench = builder().build()) {
          workbench.answer(RUN, question, Reply.value("ada", "holiday"));
        }
      }
    }

    assertThat(restart(DEADLINE).output()).hasToString('"' + winner + '"');
    assertThat(agents.drainSteps()).hasSize(winner.equals("late") ? 1 : 0);
    assertThat(resume(DEADLINE).output()).isEqualTo(winner);
    assertThat(agents.drain()).isEmpty();
  }

  @Test
  void aSignalThatCameTooLateForOneRoundIsThereForTheNext() {
    Workflow<String, String> polling =
        workflow(
            flow ->
                flow.<String>loop(
                        "rounds",
                        Ref.of(""),
                        (round, seen) ->
                            seen.zip(
                                round
                                    .race("first", Object.class)
                                    .fork("t", branch -> branch.sleep("day", DAY))
                                    .fork("s", branch -> branch.signal("paid", String.class))
                                    .winner(),
                                String::concat))
                    .maxRounds(2));
    run(polling);
    clock.advance(DAY.multipliedBy(2));
    signal("paid", "late");

    assertThat(restart(polling).output()).hasToString("\"ts\"");
  }

  @Test
  void noReminderIsSentOnceTheApprovalIsGivenEvenIfItWasDueBefore() {
    Workflow<String, String> reminding =
        workflow(
            flow ->
                flow.approval("manager")
                    .remindAfter(DAY, later -> later.agent("mail").prompt("Remind."))
                    .escalateAfter(DAY, later -> later.approval("director"))
                    .map(Reply::by));
    String question = run(reminding).questions().getFirst().id();
    clock.advance(DAY.multipliedBy(2));
    try (Workbench workbench = builder().build()) {
      workbench.answer(RUN, question, Reply.approve("ada"));
    }

    assertThat(restart(reminding).succeeded()).isTrue();
    assertThat(agents.drain()).isEmpty();
    assertThat(store().read(RUN, 0))
        .filteredOn(entry -> entry.event() instanceof Event.QuestionAsked)
        .hasSize(1);
  }

  @Test
  void aRaceThatAnApprovalHasLostIsRunAgainOnResume() {
    Workflow<String, String> guarded =
        workflow(
            flow -> {
              flow.race("first", Object.class)
                  .fork("person", branch -> branch.approval("manager"))
                  .fork("late", branch -> branch.sleep("day", DAY));
              return flow.agent("pay").prompt("Pay.");
            });
    run(guarded);
    clock.advance(DAY);
    assertThat(restart(guarded).status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(agents.drain()).isEmpty();

    assertThat(resume(guarded).waits().getFirst().until()).contains(clock.now().plus(DAY));
    assertThat(approve(guarded).succeeded()).isTrue();
    assertThat(agents.drainSteps()).containsExactly("pay");
  }

  @Test
  void theWorkOfLosersAndRemindersDoesNotKeepARunFromGoingOnByItself() {
    Workflow<String, String> all =
        workflow(
            flow -> {
              flow.approval("manager")
                  .remindAfter(DAY, later -> later.agent("mail").prompt("Remind."));
              flow.race("first", Object.class)
                  .fork(
                      "slow",
                      branch -> {
                        branch.agent("begin").prompt("Begin.");
                        return branch.signal("never", String.class);
                      })
                  .fork("late", branch -> branch.sleep("day", DAY));
              return flow.signal("paid", String.class);
            });
    run(all);
    clock.advance(DAY);
    restart(all);
    approve(all);
    clock.advance(DAY);
    restart(all);
    signal("paid", "in full");

    assertThat(restart(all).succeeded()).isTrue();
    assertThat(agents.drainSteps()).containsExactly("manager[reminder]/mail", "first[slow]/begin");
  }

  @Test
  void aDryRunWaitsForNothing() {
    for (Workflow<String, String> workflow : List.of(NAP, PAID, DEADLINE)) {
      var dry = session(workbench -> workbench.run(workflow, "", RunOptions.defaults().asDryRun()));
      assertThat(dry)
          .matches(run -> run.status() == RunStatus.COMPLETED && run.failures().isEmpty());
    }
    assertThat(store().wakeTimes(Instant.MAX)).isEmpty();
  }

  @Test
  void aSignalHasOneTypeInAWorkflow() {
    Workflow<String, String> twice =
        workflow(
            flow -> {
              flow.signal("number", "paid", Shape.of(Integer.class));
              return flow.signal("paid", String.class);
            });

    assertThatThrownBy(() -> run(twice)).hasMessageContaining("as another type");
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 0"})
  void aSecondReplyToAnApprovalAndItsEscalationIsRefusedWhileNoProcessRuns(int first, int second) {
    Workflow<String, String> escalating =
        workflow(
            flow ->
                flow.approval("manager")
                    .escalateAfter(DAY, later -> later.approval("director"))
                    .map(Reply::by));
    run(escalating);
    clock.advance(DAY);
    List<Question> both = restart(escalating).questions();

    try (Workbench workbench = builder().build()) {
      workbench.answer(RUN, both.get(first).id(), Reply.approve("ada"));
      assertThatThrownBy(
              () ->
                  workbench.answer(RUN, both.get(second).id(), Reply.requestChanges("bob", "No.")))
          .isInstanceOf(ConflictException.class)
          .hasMessageContainingAll("ada has answered", "not recorded");
    }

    assertThat(restart(escalating).output()).hasToString("\"ada\"");
  }

  @Test
  void aReminderAfterTheTimeoutIsAMistake() {
    assertThatThrownBy(
            () ->
                workflow(
                    flow -> flow.approval("manager").remindAfter(DAY).timeout(DAY).map(Reply::by)))
        .hasMessageContaining("its reminder would never come");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aPaymentThatLosesARaceIsReportedUntilItIsMadeAgainUnderItsKey(boolean again)
      throws InterruptedException {
    List<String> keys = new CopyOnWriteArrayList<>();
    CountDownLatch paying = new CountDownLatch(1);
    Action<String, String> pay =
        Action.of(
            "pay",
            String.class,
            String.class,
            (order, context) -> {
              keys.add(context.idempotencyKey());
              if (keys.size() == 1) {
                paying.countDown();
                new CountDownLatch(1).await();
              }
              return "paid";
            });
    Workflow<String, String> racing =
        workflow(
            flow -> {
              Ref<String> first =
                  flow.race("first", String.class)
                      .fork("pay", branch -> branch.task("pay", pay, Ref.of("A-1")))
                      .fork("stop", branch -> branch.signal("stop", String.class));
              return again ? flow.task("again", pay, Ref.of("A-1")) : first;
            });
    RunResult<String> result;
    try (Workbench workbench = builder().build()) {
      RunHandle<String> run = workbench.start(racing, "", NAMED);
      paying.await();
      workbench.signal(RUN, "stop", "unpaid");
      result = run.await();
    }

    if (again) {
      assertThat(result.questions().getFirst().text()).contains("first[pay]/pay", "may or may not");
      assertThat(approve(racing).succeeded()).isTrue();
      assertThat(keys).containsExactly(keys.getFirst(), keys.getFirst());
    } else {
      assertThat(result.output()).isEqualTo("unpaid");
      assertThat(result.failures()).map(Failure::kind).containsExactly(Failure.Kind.UNKNOWN_EFFECT);
      assertThat(resume(racing).failures()).isEqualTo(result.failures());
    }
  }

  @Test
  void aWaitingRunTakesTheSignalsOfTheDefinitionThatIsDeployed() {
    run(PAID);
    Workflow<String, String> edited =
        workflow(
            flow ->
                flow.signal("paid", Integer.class)
                    .zip(flow.signal("shipped", String.class), (cents, how) -> cents + how));

    try (Workbench workbench = builder().register(edited).build()) {
      workbench.signal(RUN, "shipped", " by air");
      workbench.await(RUN);
      workbench.signal(RUN, "paid", 500);

      assertThat(workbench.await(RUN).output().asText()).isEqualTo("500 by air");
    }
  }
}
