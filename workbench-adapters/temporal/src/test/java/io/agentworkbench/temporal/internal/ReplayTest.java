package io.agentworkbench.temporal.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.durability.ReleasedRefund;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A run that is open on a cluster during an upgrade is replayed by the new code. The history here
 * must therefore replay for good: mend the code, and do not record it again.
 */
class ReplayTest {
  @TempDir Path state;

  /**
   * A pipeline with a critic's retry, a failure that is tolerated, an approval, a gate and an
   * artifact.
   */
  static Workflow<String, List<String>> release(List<String> items) {
    return release(items, "Write.");
  }

  private static Workflow<String, List<String>> release(List<String> items, String prompt) {
    return Workflow.define(
        "release",
        Shape.of(String.class),
        Shape.listOf(String.class),
        (flow, in) -> {
          Ref<List<String>> notes =
              flow.pipeline(
                  "items",
                  Ref.of(items),
                  (each, item) ->
                      each.agent("write")
                          .prompt(prompt)
                          .with("item", item)
                          .critic(Critic.check("It is final.", "final"::equals)));
          flow.attempt("extra", f -> f.agent("fails").prompt("Try."));
          flow.approval("ok").showing(notes);
          flow.gate("complete").require("has notes", notes, all -> !all.isEmpty());
          flow.artifact("notes.json", notes);
          return notes;
        });
  }

  @Test
  void aRecordedHistoryReplays() throws Exception {
    assertThat(history("release").getLastEvent().hasWorkflowExecutionCompletedEventAttributes())
        .isTrue();
    replay(release(List.of("a", "b", "c")));
  }

  @Test
  void otherBehaviourUnderTheSameVersionIsCaught() {
    assertThatThrownBy(() -> replay(release(List.of("a", "b"))))
        .hasStackTraceContaining("NonDeterministicException");
  }

  /** Temporal would see the same activities, and hand the old answers to the new prompts. */
  @Test
  void aWorkerWithAnEditedDefinitionDoesNotTakeOverARun() {
    assertThatThrownBy(() -> replay(release(List.of("a", "b", "c"), "Write with care.")))
        .hasStackTraceContaining("another definition of release version 1");
  }

  /**
   * An overload that an attempt tolerated after five tries, and a pause that a fatal error did not
   * end.
   */
  @Test
  void aHistoryWithTransientFaultsReplays() throws Exception {
    replay(
        Workflow.define(
            "outage",
            Shape.of(String.class),
            Shape.listOf(String.class),
            (flow, in) -> {
              flow.attempt("extra", f -> f.agent("overloaded").prompt("Try."));
              return flow.pipeline(
                  "items",
                  Ref.of(List.of("pauses", "stops")),
                  (each, item) -> each.agent("work").prompt("Work.").with("item", item));
            }),
        history("outage"));
  }

  private void replay(Workflow<?, ?> workflow) throws Exception {
    replay(workflow, history("release"));
  }

  /** Gives the events that the replay has made. */
  private Wire.Page replay(Workflow<?, ?> workflow, WorkflowExecutionHistory history)
      throws Exception {
    WorkflowClientOptions client =
        WorkflowClientOptions.newBuilder()
            .setDataConverter(Cluster.converter(Backend.folders(state).artifacts()))
            .build();
    try (TestWorkflowEnvironment environment =
        TestWorkflowEnvironment.newInstance(
            TestEnvironmentOptions.newBuilder().setWorkflowClientOptions(client).build())) {
      Cluster cluster =
          new Cluster(
              environment.getWorkflowServiceStubs(),
              false,
              "default",
              "workbench",
              state,
              Optional.empty());
      Backend.Worker engine = Backend.worker(Workbench.builder().register(workflow), cluster);
      // On a busy machine, loading the engine's classes takes longer than the default second.
      Worker worker =
          environment.newWorker(
              "workbench",
              WorkerOptions.newBuilder().setDefaultDeadlockDetectionTimeout(120_000).build());
      RunWorkflow[] replayed = new RunWorkflow[1];
      worker.registerWorkflowImplementationFactory(
          RunWorkflow.class, () -> replayed[0] = new RunWorkflowImpl(engine));
      worker.replayWorkflowExecution(history);
      return replayed[0].events(0);
    }
  }

  private static WorkflowExecutionHistory history(String runId) throws IOException {
    return WorkflowExecutionHistory.fromJson(
        Resources.toString(Resources.getResource(ReplayTest.class, runId + "-history.json"), UTF_8),
        runId.replace("open/", ""));
  }

  @Test
  void aRunThatTheSecondReleaseLeftOpenComesToTheSameQuestion() throws Exception {
    ReleasedRefund.assertWhole(reopened(new ReleasedRefund().workflow));
  }

  private RunResult<?> reopened(Workflow<?, ?> workflow) throws Exception {
    Backend.Run run = Backend.run(workflow.name());
    Wire.read(workflow.name(), replay(workflow, history("open/" + workflow.name())).events())
        .forEach(run::add);
    return run.result(Shape.json(), false);
  }

  static List<Workflow<String, String>> openRuns() {
    return OpenRuns.ALL;
  }

  @ParameterizedTest
  @MethodSource("openRuns")
  void aRunThatTheFirstReleaseLeftOpenComesToTheSameQuestion(Workflow<?, ?> workflow)
      throws Exception {
    RunResult<?> result = reopened(workflow);
    assertThat(result.status()).as("%s", result).isEqualTo(RunStatus.WAITING);
    assertThat(result.questions()).map(Question::step).containsExactly("last");
  }
}
