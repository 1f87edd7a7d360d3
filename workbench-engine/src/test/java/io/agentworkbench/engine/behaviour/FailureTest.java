package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Flow;
import io.agentworkbench.PipelineStep;
import io.agentworkbench.Ref;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

public class FailureTest extends Behaviour {
  private static PipelineStep<String, String> three(Flow flow) {
    return flow.<String, String>pipeline(
            "items", items("a", "b", "c"), (each, item) -> each.agent("work").prompt("Work."))
        .key(item -> item);
  }

  @Test
  protected void aFailedItemLetsItsSiblingsFinishAndIsNamed() {
    fake.onStep("items[b]/work").answer("fine");
    fake.onAny().fail("no luck");
    RunResult<JsonNode> result =
        run(
            flow -> {
              three(flow);
              return flow.agent("after").prompt("Never.");
            });
    assertThat(result.status()).isEqualTo(RunStatus.FAILED);
    assertThat(failures(result))
        .containsExactly("items[a]/work AGENT", "items[c]/work AGENT", "items ITEMS");
    assertThat(result.failures().getLast().message()).isEqualTo("2 of 3 items failed: a, c.");
    assertThat(steps()).hasSize(3);
    assertThatThrownBy(result::output).hasMessageContaining("no luck");
  }

  @Test
  protected void failFastCancelsTheSiblings() {
    CountDownLatch hanging = new CountDownLatch(2);
    fake.onStep("items[b]/work")
        .answerWith(
            request -> {
              hanging.await();
              throw new AgentException(AgentException.Kind.CALL, "no luck");
            });
    fake.onAny()
        .answerWith(
            request -> {
              hanging.countDown();
              return new LinkedBlockingQueue<>().take();
            });
    RunResult<JsonNode> result = run(flow -> three(flow).failFast());
    assertThat(result.status()).isEqualTo(RunStatus.FAILED);
    assertThat(failures(result)).containsExactly("items[b]/work AGENT", "items ITEMS");
  }

  @Test
  protected void anAttemptGivesAnOutcomeAndItsFailureStaysInTheResult() {
    fake.onAny().fail("no luck");
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.attempt("try", f -> f.agent("work").prompt("Work."))
                    .map(outcome -> outcome.failures().getFirst().message()));
    assertThat(result.output()).isEqualTo(json("no luck"));
    assertThat(failures(result)).containsExactly("try/work AGENT*");
    assertThat(result.succeeded()).isFalse();
  }

  @Test
  protected void aFatalErrorStopsTheRunThroughAnyAttempt() {
    fake.onAny().fail(AgentException.Kind.FATAL, "bad key");
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.pipeline(
                        "items",
                        items("a", "b", "c"),
                        (each, item) -> each.attempt("try", f -> f.agent("work").prompt("Work.")))
                    .concurrency(1));
    assertThat(result.status()).isEqualTo(RunStatus.FAILED);
    assertThat(failures(result)).containsExactly("items[0]/try/work FATAL");
    assertThat(steps()).hasSize(1);
  }

  @Test
  protected void aThrowingFunctionFailsTheStepThatNeededItWithItsCause() {
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.agent("work").prompt("Work.").with("n", Ref.of("x").map(Integer::parseInt)));
    assertThat(failures(result)).containsExactly("work DEFINITION");
    assertThat(result.failures().getFirst().detail()).contains("NumberFormatException", "parseInt");
  }

  @Test
  protected void aThrowingActionFailsItsStepWithItsCause() {
    Action<String, String> broken =
        Action.of(
            "broken",
            String.class,
            String.class,
            (input, context) -> {
              throw new IOException("disk on fire");
            });
    RunResult<JsonNode> result = run(flow -> flow.task("save", broken, Ref.of("x")));
    assertThat(failures(result)).containsExactly("save TASK");
    assertThat(result.failures().getFirst().message()).contains("'broken'", "disk on fire");
  }

  @Test
  protected void aBadExitFailsTheStepUnlessItMayFail() {
    commandsExitWithLastArgument();
    assertThat(
            run(flow -> flow.command("c", "make", "2").mayFail().map(CommandResult::exitCode))
                .output())
        .isEqualTo(json(2));
    assertThat(failures(run(flow -> flow.command("c", "make", "2").mustSucceed())))
        .containsExactly("c COMMAND");
    assertThat(
            failures(
                run(
                    flow -> {
                      flow.when("nested", Ref.of(true), f -> f.command("c", "make", "2"));
                      return Ref.of("done");
                    })))
        .containsExactly("nested/c COMMAND");
  }

  @Test
  protected void anUnscriptedCallShowsItsRequest() {
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.agent("plan")
                    .role("planner")
                    .prompt("Make a plan.")
                    .with("goal", Ref.of("world peace")));
    assertThat(result.failures().getFirst().message())
        .contains("onStep(\"plan\")", "role: planner", "Make a plan.", "world peace");
  }

  @Test
  protected void cancellationReachesEveryBranch() throws InterruptedException {
    CountDownLatch running = new CountDownLatch(3);
    CountDownLatch ended = new CountDownLatch(3);
    fake.onAny()
        .answerWith(
            request -> {
              running.countDown();
              try {
                return new LinkedBlockingQueue<>().take();
              } finally {
                ended.countDown();
              }
            });
    RunHandle<JsonNode> handle = start(flow -> flow.attempt("try", FailureTest::three));
    running.await();
    handle.cancel();
    assertThat(handle.await().status()).isEqualTo(RunStatus.CANCELLED);
    assertThat(ended.getCount()).isZero();
  }
}
