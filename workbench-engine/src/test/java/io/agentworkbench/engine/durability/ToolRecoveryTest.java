package io.agentworkbench.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Body;
import io.agentworkbench.Done;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the tool calls of an agent program that is cut short, or of a tool that is. */
class ToolRecoveryTest extends Sessions {
  record Refund(String order, String reason) {}

  private final List<String> keys = new CopyOnWriteArrayList<>();
  private final Action<Refund, String> refund =
      Action.of(
              "refund",
              Refund.class,
              String.class,
              (Refund request, ActionContext context) -> {
                keys.add(context.idempotencyKey());
                return "receipt " + keys.size();
              })
          .withDescription("Pays money back.");
  private final Workflow<String, String> help = helping(refund);

  private static Workflow<String, String> helping(Action<?, ?> tool) {
    return workflow(flow -> flow.agent("help").prompt("Help.").tools(tool).maxTurns(3));
  }

  private static String refund(AgentContext context, String reason) throws InterruptedException {
    ToolResult result =
        context.callTool(new ToolRequest("", "refund", Shape.toJson(new Refund("A-1", reason))));
    return result.text() + (result.reused() ? " (reused)" : "");
  }

  @Test
  void aProgramThatStartsAgainGetsWhatWasDoneAndDoesTheRest() throws IOException {
    behaviour = (request, context) -> refund(context, "broken") + " | " + refund(context, "broken");
    assertThat(run(help).output()).isEqualTo("receipt 1 | receipt 2");
    crashAfter(
        event ->
            event instanceof Event.ToolFinished(ToolCall call)
                && call.result().equals("receipt 1"));
    keys.removeLast();

    assertThat(resume(help).output()).isEqualTo("receipt 1 (reused) | receipt 2");

    assertThat(keys).hasSize(2).doesNotHaveDuplicates();
    assertThat(agents.drain().getLast().prompt()).contains("already been made", "receipt 1");
    assertThat(resume(help).succeeded()).isTrue();
    assertThat(agents.drain()).isEmpty();
  }

  @Test
  void theSameCallTwiceAtOnceHasOneEffect() {
    CountDownLatch running = new CountDownLatch(1);
    Semaphore bank = new Semaphore(0);
    Action<Refund, String> slow =
        Action.of(
            "refund",
            Refund.class,
            String.class,
            (request, context) -> {
              running.countDown();
              bank.acquire();
              keys.add(context.idempotencyKey());
              return "receipt " + keys.size();
            });
    behaviour =
        (request, context) -> {
          FutureTask<String> first = new FutureTask<>(() -> refund(context, "broken"));
          FutureTask<String> second = new FutureTask<>(() -> refund(context, "broken"));
          Thread.startVirtualThread(first);
          running.await();
          Thread twin = Thread.startVirtualThread(second);
          while (twin.isAlive() && twin.getState() != Thread.State.WAITING) {
            twin.join(1);
          }
          bank.release(3);
          return String.join(
              " | ",
              Futures.getUnchecked(first),
              Futures.getUnchecked(second),
              refund(context, "broken"));
        };

    assertThat(run(helping(slow.withDescription("Pays."))).output())
        .isEqualTo("receipt 1 | receipt 1 (reused) | receipt 2");
  }

  @Test
  void oneThatRephrasesItsCallWaitsForAPersonAndDoesNothingMeanwhile() throws IOException {
    behaviour =
        (request, context) ->
            request.redelivery() || !request.turns().isEmpty()
                ? refund(context, "damaged") + refund(context, "late")
                : refund(context, "broken");
    run(help);
    crashAfter(Event.ToolFinished.class::isInstance);

    assertThat(resume(help).questions())
        .singleElement()
        .matches(question -> question.shown().toString().matches(".*damaged.*broken.*"));

    behaviour = (request, context) -> refund(context, "damaged");
    assertThat(reply(help, Reply.requestChanges("ada", "It is paid.")).output().toString())
        .contains("refused", "It is paid.");
    assertThat(keys).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aToolThatWasCutShortRunsAgainOnlyWithConsentAndUnderItsKey(boolean consent)
      throws IOException {
    behaviour = (request, context) -> refund(context, "broken");
    run(help);
    crashAfter(Event.ToolStarted.class::isInstance);

    assertThat(resume(help).questions())
        .singleElement()
        .matches(question -> question.text().contains("may or may not"));
    RunResult<?> result =
        reply(help, consent ? Reply.approve("ada") : Reply.requestChanges("ada", ""));

    assertThat(result.output().toString()).contains(consent ? "receipt 2" : "chose not to");
    assertThat(keys).hasSize(consent ? 2 : 1).containsOnly(keys.getFirst());
  }

  @Test
  void aRepeatableToolRunsAgainUnasked() throws IOException {
    behaviour = (request, context) -> refund(context, "broken");
    run(helping(refund.asRepeatable()));
    crashAfter(Event.ToolStarted.class::isInstance);

    assertThat(resume(helping(refund.asRepeatable())).succeeded()).isTrue();
    assertThat(keys).containsExactly(keys.getFirst(), keys.getFirst());
  }

  @Test
  void aProgramThatNeverStopsCallingIsEnded() {
    behaviour =
        (request, context) -> {
          while (true) {
            refund(context, "broken");
          }
        };

    assertThat(run(help).failures())
        .singleElement()
        .matches(failure -> failure.message().contains("after 3 turns"));
    assertThat(keys).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWaitingCallOutlivesAProgramThatBreaksDownOrDoesNotStop(boolean breaksDown) {
    behaviour =
        (request, context) -> {
          do {
            refund(context, "broken");
          } while (!breaksDown);
          throw new AgentException(AgentException.Kind.TRANSIENT, "overloaded").withSession("s1");
        };
    Workflow<String, String> careful = helping(refund.withApproval());
    assertThat(run(careful).questions()).hasSize(1);

    behaviour = (request, context) -> request.turns().getFirst().results().getFirst().text();

    assertThat(approve(careful).output().toString()).contains("receipt 1");
    assertThat(keys).hasSize(1);
  }

  @Test
  void aCallThatHasEndedHasNoTools() throws InterruptedException {
    AtomicReference<AgentContext> kept = new AtomicReference<>();
    behaviour =
        (request, context) -> {
          kept.set(context);
          return "done";
        };
    run(help);

    assertThat(refund(kept.get(), "late")).contains("has ended");
    assertThat(keys).isEmpty();
  }

  @Test
  void cancellingTheRunEndsTheToolAndLeavesItsOutcomeOpen() throws InterruptedException {
    CountDownLatch running = new CountDownLatch(1);
    Action<Refund, Done> stuck =
        Action.of(
            "refund",
            Refund.class,
            (request, context) -> {
              running.countDown();
              new CountDownLatch(1).await();
            });
    behaviour = (request, context) -> refund(context, "broken");
    try (Workbench workbench = builder().build()) {
      RunHandle<String> run = workbench.start(helping(stuck.withDescription("Hangs.")), "");
      running.await();
      run.cancel();

      assertThat(run.await().status()).isEqualTo(RunStatus.CANCELLED);
      assertThat(run.result().toolCalls())
          .map(ToolCall::status)
          .containsExactly(ToolCall.Status.UNKNOWN);
    }
  }

  @Test
  void aDryRunCallsNoTool() {
    var dry = session(workbench -> workbench.run(help, "", NAMED.asDryRun()));
    assertThat(dry)
        .matches(run -> run.status() == RunStatus.COMPLETED && run.failures().isEmpty())
        .matches(run -> !run.succeeded(), "has verified nothing");
    assertThat(keys).isEmpty();
  }

  @Test
  void aDryRunStandsInForNoApprovalOrWaitOfATask() {
    Action<Refund, String> pay = refund.asRepeatable();
    Ref<Refund> due = Ref.of(new Refund("A-1", "broken"));
    try (Workbench workbench = builder().build()) {
      for (Body<String> body :
          List.<Body<String>>of(
              flow -> flow.task("pay", pay.withApproval(), due),
              flow -> {
                flow.sleep("notice", Duration.ofDays(30));
                return flow.task("pay", pay, due);
              })) {
        assertThat(workbench.run(workflow(body), "", RunOptions.defaults().asDryRun()))
            .matches(run -> run.status() == RunStatus.COMPLETED && run.failures().isEmpty());
      }
    }
    assertThat(keys).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anAgentsWordDoesNotSettleAnEffectThatWasCutShort(boolean readOnly) throws IOException {
    Workflow<String, String> workflow = helping(readOnly ? refund.asReadOnly() : refund);
    behaviour =
        (request, context) -> request.redelivery() ? "Refunded." : refund(context, "broken");
    run(workflow);
    crashAfter(Event.ToolStarted.class::isInstance);

    RunResult<String> result = resume(workflow);

    assertThat(result.output()).isEqualTo("Refunded.");
    assertThat(result.failures())
        .map(Failure::kind)
        .isEqualTo(readOnly ? List.of() : List.of(Failure.Kind.UNKNOWN_EFFECT));
  }
}
