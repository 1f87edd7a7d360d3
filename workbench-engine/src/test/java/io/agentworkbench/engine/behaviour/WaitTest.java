package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.RaceStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.run.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Sleeps, signals and races, as far as no clock has to be moved. */
public class WaitTest extends Behaviour {
  private static final Duration CENTURY = Duration.ofDays(36_500);

  /** A signal's value, of which a schema cannot say all. */
  public record Payment(int cents) {
    public Payment {
      if (cents < 0) {
        throw new IllegalArgumentException("a payment cannot be negative");
      }
    }
  }

  private RunResult<JsonNode> signal(RunResult<?> run, String name, Object value) {
    backend.client().signal(run.runId(), name, value);
    return backend.client().await(run.runId());
  }

  @Test
  void aSleepEndsByItselfAndIsNoFailure() throws InterruptedException {
    CountDownLatch woke = new CountDownLatch(1);
    RunHandle<JsonNode> handle =
        start(
            flow -> {
              flow.sleep("nap", Duration.ofMillis(50));
              Ref<Instant> past = flow.sleepUntil("past", Ref.of(Instant.EPOCH));
              flow.task("after", Ref.of(""), (any, context) -> woke.countDown());
              return past;
            });
    woke.await();

    RunResult<JsonNode> run = backend.client().await(handle.runId());
    assertThat(run.succeeded()).isTrue();
    assertThat(run.output()).isEqualTo(json(Instant.EPOCH));
  }

  @Test
  void earlySignalsAreKeptInOrderAndARepeatCountsOnce() {
    RunResult<JsonNode> run =
        run(
            flow -> {
              flow.signal("go", String.class);
              return flow.<String>loop(
                      "collect",
                      Ref.of(""),
                      (round, all) ->
                          all.zip(round.signal("paid", Payment.class), (a, b) -> a + b.cents()))
                  .maxRounds(3);
            });
    WorkbenchClient client = backend.client();
    assertThat(run.waits()).map(Wait::signal).containsExactly(Optional.of("go"));

    assertThat(client.signal(run.runId(), "paid", new Payment(1), "a")).isTrue();
    assertThat(client.signal(run.runId(), "paid", new Payment(1), "a")).isFalse();
    assertThat(client.signal(run.runId(), "paid", new Payment(2), "b")).isTrue();
    assertThat(signal(run, "go", "").waits()).map(Wait::step).containsExactly("collect#3/paid");

    assertThat(signal(run, "paid", new Payment(3)).output()).isEqualTo(json("123"));
    assertThat(client.signal(run.runId(), "paid", new Payment(2), "b")).isFalse();
  }

  @Test
  void aSignalThatTheRunCannotTakeIsRefusedToItsSender() {
    String id = run(flow -> flow.signal("paid", Payment.class)).runId();
    WorkbenchClient client = backend.client();

    assertThatThrownBy(() -> client.signal(id, "payed", new Payment(1)))
        .hasMessageContaining("no signal 'payed'. It takes: paid.");
    assertThatThrownBy(() -> client.signal(id, "paid", "lots")).hasMessageContaining("It wants");
    assertThatThrownBy(() -> client.signal(id, "paid", Map.of("cents", -1)))
        .hasMessageContaining("cannot be negative");
    assertThatThrownBy(() -> client.signal("nobody", "paid", new Payment(1)))
        .isInstanceOf(UnknownRunException.class);
    assertThat(client.result(id).signals()).isEmpty();

    client.signal(id, "paid", new Payment(1), "key");
    assertThat(client.await(id).succeeded()).isTrue();
    assertThatThrownBy(() -> client.signal(id, "paid", new Payment(2), "key"))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("another value");
    assertThatThrownBy(() -> client.signal(id, "paid", new Payment(2)))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("has ended as COMPLETED");
  }

  @Test
  void eachSignalGoesToOneOfTheItemsThatWait() {
    RunResult<JsonNode> run =
        run(
            flow ->
                flow.pipeline(
                    "items", items("a", "b"), (each, item) -> each.signal("n", Integer.class)));

    assertThat(signal(run, "n", 1).waits()).hasSize(1);
    assertThat(signal(run, "n", 2).output()).containsExactlyInAnyOrder(json(1), json(2));
  }

  @Test
  void theFirstBranchEndsTheCallsQuestionsAndTimersOfTheOthers() throws InterruptedException {
    CountDownLatch working = new CountDownLatch(1);
    RunHandle<JsonNode> handle =
        start(
            flow -> {
              RaceStep<Object> race =
                  flow.race("first", Object.class)
                      .fork("person", branch -> branch.ask("name", "Which name?"))
                      .fork(
                          "timer", branch -> branch.sleep("long", CENTURY.multipliedBy(1_000_000)))
                      .fork(
                          "work",
                          branch ->
                              branch.task(
                                  "hang",
                                  Ref.of(""),
                                  (any, context) -> {
                                    working.countDown();
                                    new CountDownLatch(1).await();
                                  }))
                      .fork("signal", branch -> branch.signal("stop", String.class));
              flow.signal("end", String.class);
              return race.winner().zip(race, (winner, value) -> winner + " " + value);
            });
    working.await();

    backend.client().signal(handle.runId(), "stop", "now");
    RunResult<JsonNode> run = backend.client().await(handle.runId());
    assertThat(run.questions()).isEmpty();
    assertThat(run.waits()).map(Wait::step).containsExactly("end");

    run = signal(run, "end", "");
    assertThat(failures(run)).containsExactly("first[work]/hang UNKNOWN_EFFECT*");
    assertThat(run.output()).isEqualTo(json("signal now"));
  }

  @Test
  void anApprovalThatLosesARaceGuardsWhatFollows() {
    fake.onAny().answer("done");
    RunResult<JsonNode> run =
        run(
            flow -> {
              flow.race("first", Object.class)
                  .fork("person", branch -> branch.approval("manager"))
                  .fork("signal", branch -> branch.signal("late", String.class));
              return flow.agent("pay").prompt("Pay.");
            });

    run = signal(run, "late", "");
    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(failures(run)).containsExactly("first NOT_APPROVED");
    assertThat(steps()).isEmpty();
  }

  @Test
  void aReplyEndsTheReminderAndTheEscalation() {
    RunResult<JsonNode> run =
        run(
            flow -> {
              flow.approval("manager")
                  .remindAfter(CENTURY)
                  .escalateAfter(CENTURY, later -> later.approval("director"));
              return flow.signal("end", String.class);
            });
    assertThat(run.waits()).hasSize(2);

    run = backend.answer(run.questions().getFirst(), Reply.approve("ada"));
    assertThat(run.waits()).map(Wait::step).containsExactly("end");
    assertThat(signal(run, "end", "").succeeded()).isTrue();
  }

  @Test
  void aSleepingRunIsCancelledAtOnce() {
    String id = run(flow -> flow.sleep("long", CENTURY)).runId();

    backend.client().cancel(id);

    RunResult<JsonNode> run = backend.client().await(id);
    assertThat(run.status()).isEqualTo(RunStatus.CANCELLED);
    assertThat(run.waits()).isEmpty();
  }
}
