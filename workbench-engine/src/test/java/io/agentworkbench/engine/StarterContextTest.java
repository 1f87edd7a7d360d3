package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.ContextCarrier;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StarterContextTest {
  private static final ThreadLocal<String> USER = new InheritableThreadLocal<>();
  private static final Workflow<String, String> REFUND =
      Workflow.define(
          "refund",
          String.class,
          String.class,
          (flow, order) -> {
            flow.approval("manager");
            flow.approval("director");
            return flow.task(
                "pay",
                order,
                String.class,
                (input, context) -> USER.get() + " " + context.labels());
          });

  private final WorkbenchBuilder host = Workbench.builder().store(RunStores.inMemory());

  private static class Users implements ContextCarrier {
    @Override
    public Runnable wrap(Runnable task) {
      return as(USER.get(), task);
    }

    static Runnable as(String user, Runnable task) {
      return () -> {
        USER.set(user);
        task.run();
      };
    }
  }

  @AfterEach
  void signOut() {
    USER.remove();
  }

  @Test
  void aRunGoesOnAsItsStarterWhoeverAnswers() {
    try (Workbench workbench = host.context(new Users()).register(REFUND).build()) {
      start(workbench);
      approve(workbench, "bob");
      assertThat(approve(workbench, "eve").output().asText()).isEqualTo("ann {user=ann}");
    }
  }

  @Test
  void alsoIfTheyResumeItThemselves() {
    try (Workbench workbench = host.context(new Users()).build()) {
      start(workbench);
      approve(workbench, "bob");
      workbench.resume(REFUND, "r").await();
      approve(workbench, "eve");
      assertThat(workbench.resume(REFUND, "r").await().output()).isEqualTo("ann {user=ann}");
    }
  }

  @Test
  void afterARestartItHasNobodysContext() {
    assertThat(afterRestart(new Users()).output().asText()).isEqualTo("null {user=ann}");
  }

  @Test
  void unlessTheCarrierRestoresOneFromTheLabels() {
    ContextCarrier restoring =
        new Users() {
          @Override
          public Runnable restore(Map<String, String> labels, Runnable task) {
            return as(labels.get("user"), task);
          }
        };
    assertThat(afterRestart(restoring).output().asText()).isEqualTo("ann {user=ann}");
  }

  @Test
  void aContextThatCannotBeRestoredLeavesTheRunWaiting() {
    host.context(
            new Users() {
              @Override
              public Runnable restore(Map<String, String> labels, Runnable task) {
                throw new IllegalStateException("Ann has left.");
              }
            })
        .register(REFUND);
    try (Workbench first = host.build()) {
      start(first);
    }
    try (Workbench second = host.build()) {
      assertThat(approve(second, "bob").status()).isEqualTo(RunStatus.WAITING);
      assertThatThrownBy(() -> second.resume("r")).hasMessageContaining("Ann has left.");
      assertThat(second.isDriven("r")).isFalse();
    }
  }

  @Test
  void aChangedLabelRepeatsNothing() {
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents.onAny().answer("draft");
    Workflow<String, String> drafted =
        Workflow.define(
            "drafted",
            String.class,
            String.class,
            (flow, order) -> {
              flow.agent("draft").prompt("Go.");
              return flow.call("refund", REFUND, order);
            });
    try (Workbench workbench = host.runtime(agents).build()) {
      String id =
          workbench
              .start(drafted, "x", RunOptions.defaults().withLabel("user", "ann"))
              .await()
              .runId();
      RunResult<String> again =
          workbench.resume(drafted, id, ResumeOptions.defaults().withLabel("user", "bob")).await();
      assertThat(again.labels()).containsEntry("user", "bob");
      assertThat(agents.requests()).hasSize(1);
    }
  }

  private RunResult<JsonNode> afterRestart(ContextCarrier carrier) {
    try (Workbench first = host.context(carrier).register(REFUND).build()) {
      start(first);
    }
    try (Workbench second = host.build()) {
      approve(second, "bob");
      return approve(second, "eve");
    }
  }

  private static void start(Workbench workbench) {
    USER.set("ann");
    workbench
        .start(REFUND, "order", RunOptions.defaults().withId("r").withLabel("user", "ann"))
        .await();
  }

  private static RunResult<JsonNode> approve(Workbench workbench, String user) {
    USER.set(user);
    workbench.answer("r", workbench.result("r").questions().getFirst().id(), Reply.approve(user));
    return workbench.await("r");
  }
}
