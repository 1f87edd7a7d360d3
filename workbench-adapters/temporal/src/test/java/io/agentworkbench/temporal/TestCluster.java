package io.agentworkbench.temporal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.engine.behaviour.Backend;
import io.temporal.client.WorkflowClient;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import java.nio.file.Path;
import java.util.UUID;

/** A worker and a client on a task queue of their own, on Temporal's in-process test server. */
class TestCluster implements Backend {
  private static final TestWorkflowEnvironment SERVER =
      TestWorkflowEnvironment.newInstance(
          TestEnvironmentOptions.newBuilder().setUseTimeskipping(false).build());
  static final Path STATE = RunStores.defaultFolder().resolve("temporal-tests");

  final TemporalWorkbench client;
  private final TemporalWorker worker;

  TestCluster(WorkbenchBuilder builder, Workflow<?, ?> workflow) {
    this(settings(), builder.register(workflow));
  }

  TestCluster(TemporalSettings settings, WorkbenchBuilder builder) {
    worker = TemporalWorker.start(settings, builder);
    client = TemporalWorkbench.connect(settings);
  }

  /**
   * A worker takes most of a second to stop, which the next test, on another queue, need not wait
   * for.
   */
  static Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
    return new TestCluster(configured, workflow) {
      @Override
      public void close() {
        Thread.startVirtualThread(super::close);
      }
    };
  }

  static TemporalSettings settings() {
    return TemporalSettings.using(SERVER.getWorkflowServiceStubs())
        .taskQueue(UUID.randomUUID().toString())
        .state(STATE);
  }

  static WorkflowExecutionHistory history(String runId) {
    return WorkflowClient.newInstance(SERVER.getWorkflowServiceStubs()).fetchHistory(runId);
  }

  @Override
  public WorkbenchClient client() {
    return client;
  }

  @Override
  public void close() {
    worker.close();
    client.close();
  }

  /** Waits for the run's workflow to close, which a waiting run's does not. */
  static void awaitEnd(String runId) {
    WorkflowClient.newInstance(SERVER.getWorkflowServiceStubs())
        .newUntypedWorkflowStub(runId)
        .getResult(JsonNode.class);
  }
}
