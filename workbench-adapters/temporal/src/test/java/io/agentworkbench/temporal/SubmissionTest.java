package io.agentworkbench.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.Script;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/**
 * What is particular to a cluster: refusals, long histories, large values, queues and cancellation.
 */
class SubmissionTest {
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private final WorkbenchBuilder builder = Jobs.builder(agents);

  @Test
  void whatCannotWorkIsRefusedBeforeAnythingIsSpent() {
    Workflow<String, String> edited =
        Workflow.define(
            "approved",
            String.class,
            String.class,
            (flow, text) -> flow.agent("draft").prompt("Other."));
    Script<String, String> code =
        new Script<>() {
          @Override
          public Shape<String> output() {
            return Shape.of(String.class);
          }

          @Override
          public boolean pure() {
            return true;
          }

          @Override
          public String version() {
            return "1";
          }

          @Override
          public String run(String input, ScriptContext context) {
            return input;
          }
        };
    Workflow<String, String> scripted =
        Workflow.define(
            "scripted",
            String.class,
            String.class,
            (flow, text) -> flow.script("code", code, text));
    try (TestCluster cluster =
        new TestCluster(TestCluster.settings(), builder.register(scripted))) {
      assertThatThrownBy(() -> cluster.start(scripted, "x"))
          .isInstanceOf(DefinitionException.class)
          .hasMessageContaining("script step cannot run on a cluster");
      assertThatThrownBy(() -> cluster.start(edited, "x"))
          .hasMessageContaining("another definition of approved");
      assertThatThrownBy(() -> cluster.start(edited.withVersion("2"), "x"))
          .hasMessageContaining("do not have the workflow approved version 2");
      assertThatThrownBy(
              () -> cluster.client.start(Jobs.APPROVED, "x", RunOptions.defaults().asDryRun()))
          .hasMessageContaining("needs no cluster");
      assertThat(agents.requests()).isEmpty();

      agents.onAny().fail("no luck");
      String failed = cluster.client.run(Jobs.APPROVED, "x").runId();
      assertThatThrownBy(() -> cluster.client.resume(edited, failed, ResumeOptions.defaults()))
          .hasMessageContaining("cannot change its definition");
      assertThatThrownBy(
              () -> cluster.client.start(Jobs.APPROVED, "x", RunOptions.defaults().withId(failed)))
          .hasMessageContaining("already a run");
    }
  }

  @Test
  void theManualsExampleRuns() {
    agents.onAny().answer("Done.");
    TemporalSettings settings = TestCluster.settings();
    Workflow<String, String> workflow =
        Workflow.define(
            "one", String.class, String.class, (flow, in) -> flow.agent("a").prompt("Go."));
    RunResult<String> result;
    TemporalWorker worker =
        TemporalWorker.start(settings, Workbench.builder().runtime(agents).register(workflow));
    try (worker;
        TemporalWorkbench client = TemporalWorkbench.connect(settings)) {
      result = client.run(workflow, "news");
    }
    assertThat(result.output()).isEqualTo("Done.");
  }

  @Test
  void aResumeRetriesOnlyWhatFailed() {
    agents.onStep("items[1]/polish").fail("no luck").answerWith(Jobs::answer);
    agents.onAny().answerWith(Jobs::answer);
    try (TestCluster cluster = new TestCluster(TestCluster.settings(), builder)) {
      RunResult<List<String>> failed = cluster.client.run(Jobs.STAGES, 3);
      assertThat(failed.status()).isEqualTo(RunStatus.FAILED);

      assertThat(
              cluster
                  .client
                  .resume(Jobs.STAGES, failed.runId(), ResumeOptions.defaults())
                  .await()
                  .output())
          .hasSize(3);
      assertThat(agents.requests()).hasSize(7);
    }
  }

  @Test
  void aLongRunContinuesAsNewWithoutRepeatingACall() {
    agents.onAny().answerWith(Jobs::answer);
    try (TestCluster cluster =
        new TestCluster(TestCluster.settings().historyLimit(40).concurrency(4), builder)) {
      RunResult<List<String>> result = toItsEnd(cluster.start(Jobs.STAGES, 20));

      assertThat(result.output()).hasSize(20).endsWith("items/polish(items/draft(19))");
      assertThat(agents.requests()).hasSize(40);
      assertThat(cluster.events(result.runId()))
          .map(RunEvent::event)
          .filteredOn(Event.RunResumed.class::isInstance)
          .hasSizeGreaterThan(1);
    }
  }

  @Test
  void aFailedItemDoesNotEndARunThatContinuesAsNew() {
    agents.onStep("items[0]/work").fail("no luck");
    agents.onAny().answerWith(Jobs::answer);
    try (TestCluster cluster =
        new TestCluster(TestCluster.settings().historyLimit(40).concurrency(4), builder)) {
      RunResult<List<String>> result = toItsEnd(cluster.start(Jobs.ITEMS, 20));

      assertThat(agents.requests()).hasSize(20);
      assertThat(result.failures()).map(Failure::step).containsExactly("items[0]/work", "items");
    }
  }

  @Test
  void aLargeValueStaysOutOfTheHistory() {
    agents.onAny().answerWith(Jobs::answer);
    try (TestCluster cluster = new TestCluster(TestCluster.settings(), builder)) {
      RunResult<String> result = cluster.client.run(Jobs.LARGE, 600_000);

      assertThat(result.output().equals(Jobs.large(600_000))).isTrue();
      assertThat(TestCluster.history(result.runId()).getHistory().getSerializedSize())
          .isLessThan(50_000);
    }
  }

  @Test
  void aRuntimeTiedToAQueueIsCalledOnThatQueuesWorkers() {
    Workflow<String, String> routed =
        Workflow.define(
            "routed",
            String.class,
            String.class,
            (flow, in) ->
                flow.agent("here")
                    .prompt("Here.")
                    .zip(
                        flow.agent("there").prompt("There.").route(Route.to("gpu")),
                        String::concat));
    FakeAgentRuntime gpu = new FakeAgentRuntime("gpu");
    gpu.onAny().answer("b");
    agents.onAny().answer("a");
    TemporalWorker other =
        TemporalWorker.start(
            TestCluster.settings().taskQueue("gpus"), Workbench.builder().runtime(gpu));
    try (other;
        TestCluster cluster =
            new TestCluster(
                TestCluster.settings().runtimeQueue("gpu", "gpus"), builder.register(routed))) {
      assertThat(cluster.client.run(routed, "x").output()).isEqualTo("ab");
    }
  }

  @Test
  void cancellingEndsTheProcessOnTheWorker() throws Exception {
    CompletableFuture<Process> launched = new CompletableFuture<>();
    AgentRuntime sleeper =
        new AgentRuntime() {
          @Override
          public Set<Capability> capabilities() {
            return Set.of();
          }

          @Override
          public String name() {
            return "sleeper";
          }

          @Override
          public AgentResult call(AgentRequest request, AgentContext context)
              throws InterruptedException {
            try {
              launched.complete(context.launch(new ProcessBuilder("sleep", "600")));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            return AgentResult.builder().text("exit " + launched.join().waitFor()).build();
          }
        };
    try (TestCluster cluster =
        new TestCluster(
            TestCluster.settings(), builder.runtime(sleeper).defaultRuntime("sleeper"))) {
      RunHandle<String> run = cluster.start(Jobs.APPROVED, "x");
      Process process = launched.get();
      run.cancel();

      assertThat(run.await().status()).isEqualTo(RunStatus.CANCELLED);
      assertThat(process.isAlive()).isFalse();
    }
  }

  @Test
  void silenceDoesNotApprove() {
    Workflow<String, Reply> hurried =
        Workflow.define(
            "hurried",
            String.class,
            Reply.class,
            (flow, in) -> flow.approval("ok").timeout(Duration.ofMillis(1)));
    try (TestCluster cluster = new TestCluster(builder, hurried)) {
      RunHandle<Reply> run = cluster.start(hurried, "x");
      TestCluster.awaitEnd(run.runId());

      assertThat(run.result().failures())
          .map(Failure::kind)
          .containsExactly(Failure.Kind.NOT_APPROVED);
    }
  }

  /**
   * Without queries, one of which the test server may leave unanswered as a run continues as new.
   */
  private static <O> RunResult<O> toItsEnd(RunHandle<O> run) {
    TestCluster.awaitEnd(run.runId());
    return run.result();
  }
}
