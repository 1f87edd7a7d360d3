package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.UnknownRunException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What a host sees through the one client interface. */
public class ClientTest extends Behaviour {
  private static final Workflow<String, String> APPROVED =
      Workflow.define(
          "approved",
          String.class,
          String.class,
          (flow, in) -> {
            flow.approval("ok");
            return flow.agent("work").prompt("Work.");
          });
  private static final Reply YES = Reply.approve("ada");

  private WorkbenchClient client() {
    backend = backend(builder, APPROVED);
    return backend.client();
  }

  @Test
  void everyRequestAboutAnUnknownRunSaysSoByItsType() {
    WorkbenchClient client = client();
    List<Consumer<String>> requests =
        List.of(
            client::result,
            client::await,
            client::cancel,
            client::changes,
            client::delete,
            id -> client.events(id, 0),
            id -> client.answer(id, "q1", YES),
            id -> client.artifact(id, "notes.md"),
            id -> client.restore(id, List.of()),
            id -> client.resume(APPROVED, id));

    assertThat(requests)
        .allSatisfy(
            request ->
                assertThatThrownBy(() -> request.accept("nobody"))
                    .isInstanceOf(UnknownRunException.class)
                    .hasMessageContaining("nobody"));
    assertThat(client.isDriven("nobody")).isFalse();
  }

  @Test
  void aRequestThatTheRunsStateForbidsIsAConflictAndChangesNothing() throws Exception {
    CountDownLatch working = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    fake.onAny()
        .answerWith(
            request -> {
              working.countDown();
              Uninterruptibles.awaitUninterruptibly(finish);
              return "Done.";
            });
    WorkbenchClient client = client();
    RunResult<String> waiting = client.run(APPROVED, "x");
    String id = waiting.runId();
    String question = waiting.questions().getFirst().id();

    assertThat(client.resume(APPROVED, id).await().status()).isEqualTo(RunStatus.WAITING);
    assertThatThrownBy(() -> client.answer(id, question, Reply.value("ada", 1)))
        .isExactlyInstanceOf(WorkbenchException.class)
        .hasMessageContaining("wants an approval");
    assertThatThrownBy(() -> client.answer(id, "q99", YES)).isInstanceOf(ConflictException.class);

    client.answer(id, question, YES);
    working.await();
    List<Runnable> requests =
        List.of(
            () -> client.start(APPROVED, "x", RunOptions.defaults().withId(id)),
            () -> client.resume(APPROVED, id),
            () -> client.delete(id),
            () -> client.answer(id, question, Reply.approve("bob")));
    try {
      assertThat(client.isDriven(id)).isTrue();
      assertThat(requests)
          .allSatisfy(
              request ->
                  assertThatThrownBy(request::run)
                      .isInstanceOf(ConflictException.class)
                      .hasMessageContaining(id));
    } finally {
      finish.countDown();
    }

    assertThat(client.await(id).output()).isEqualTo(json("Done."));
    assertThatThrownBy(() -> client.answer(id, question, YES))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("already answered by ada");
    assertThat(fake.requests()).hasSize(1);
  }
}
