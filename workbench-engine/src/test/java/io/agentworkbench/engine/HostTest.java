package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.Action;
import io.agentworkbench.Critic;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Ref;
import io.agentworkbench.StepKind;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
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
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a host plugs in: listeners, context, plugins, shared caps and dry runs. */
public class HostTest {
  private static final Workflow<String, String> FAN =
      Workflow.define(
          "fan",
          String.class,
          String.class,
          (flow, in) -> {
            flow.phase("Build");
            return flow.pipeline(
                    "items",
                    Ref.of(List.of(1, 2)),
                    (each, item) -> each.agent("work").prompt("Work."))
                .map(List::toString);
          });

  private final FakeAgentRuntime fake = new FakeAgentRuntime();
  private final WorkbenchBuilder builder = Workbench.builder().store(RunStores.inMemory());

  /** Found by ServiceLoader. */
  public static final class EchoProvider implements AgentRuntime.Provider {
    @Override
    public String name() {
      return "echo";
    }

    @Override
    public AgentRuntime create(Map<String, ?> settings) {
      FakeAgentRuntime runtime = new FakeAgentRuntime("echo");
      runtime.onAny().answer(Objects.toString(settings.get("word"), ""));
      return runtime;
    }
  }

  private RunResult<String> run() {
    try (Workbench workbench = builder.build()) {
      return workbench.run(FAN, "");
    }
  }

  @Test
  void aRuntimeIsFoundByName() {
    builder.runtime("echo", Map.of("word", "hi"));
    assertThat(run().output()).isEqualTo("[hi, hi]");
    assertThatThrownBy(() -> builder.runtime("ecko"))
        .hasMessageContainingAll("no runtime named 'ecko'", "echo");
  }

  @Test
  void slowAndThrowingListenersHarmNeitherTheRunNorEachOther() {
    CountDownLatch runEnded = new CountDownLatch(1);
    List<RunEvent> seen = new CopyOnWriteArrayList<>();
    fake.onAny().answer("ok");
    builder
        .runtime(fake)
        .listener(entry -> Uninterruptibles.awaitUninterruptibly(runEnded))
        .listener(
            entry -> {
              seen.add(entry);
              if (entry.event() instanceof Event.RunStopped) {
                runEnded.countDown();
              }
              throw new IllegalStateException("broken listener");
            });
    assertThat(run().succeeded()).isTrue();
    assertThat(seen)
        .extracting(RunEvent::sequence)
        .isEqualTo(LongStream.rangeClosed(1, 12).boxed().toList());
    assertThat(seen)
        .map(RunEvent::event)
        .contains(
            new Event.StepStarted(
                "items[1]/work", StepKind.AGENT, Optional.of("Build"), Optional.empty()));
  }

  @Test
  void anAttemptKeepsItsPromptAnswerActivityAndStandardErrorWithinCaps() {
    builder.runtime(
        new AgentRuntime() {
          @Override
          public String name() {
            return "chatty";
          }

          @Override
          public Set<Capability> capabilities() {
            return Set.of();
          }

          @Override
          public AgentResult call(AgentRequest request, AgentContext context) {
            IntStream.range(0, 1_500)
                .forEach(i -> context.activity(i == 0 ? "x".repeat(50_000) : "line"));
            context.stderr("noise".repeat(50_000));
            context.stderr("last words");
            return AgentResult.builder()
                .text("the answer")
                .session("s1")
                .usage(Usage.tokens(1, 2).withCost(BigDecimal.ONE))
                .build();
          }
        });
    try (Workbench workbench = builder.build()) {
      String id =
          workbench
              .run(
                  Workflow.define(
                      "one",
                      String.class,
                      String.class,
                      (flow, in) -> flow.agent("work").prompt("Work.")),
                  "")
              .runId();
      List<Event> events = workbench.events(id, 0).stream().map(RunEvent::event).toList();
      assertThat(events)
          .filteredOn(Event.Activity.class::isInstance)
          .hasSize(1_001)
          .allMatch(line -> ((Event.Activity) line).text().length() < 2_100);
      assertThat(((Event.CallStarted) events.get(2)).prompt()).containsExactly("Work.");
      Event.CallFinished end = (Event.CallFinished) events.get(events.size() - 3);
      assertThat(end.stderr()).hasSize(16 * 1024).endsWith("last words");
      assertThat(end.value().path("text").asText()).isEqualTo("the answer");
      assertThat(end.agent().orElseThrow().session()).contains("s1");
      assertThat(end.agent().orElseThrow().usage().costUsd()).contains(BigDecimal.ONE);
    }
  }

  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

  @Test
  void theHostsContextFollowsEveryFork() {
    fake.onAny().answerWith(request -> TENANT.get());
    builder
        .runtime(fake)
        .context(
            task -> {
              String tenant = TENANT.get();
              return () -> {
                TENANT.set(tenant);
                task.run();
              };
            });
    TENANT.set("acme");
    assertThat(run().output()).isEqualTo("[acme, acme]");
    TENANT.remove();
  }

  @Test
  void aRuntimesCapIsSharedByAllRunsAndHoldsUpNoOtherRuntime() throws InterruptedException {
    FakeAgentRuntime other = new FakeAgentRuntime("other");
    CountDownLatch taken = new CountDownLatch(1);
    other.onAny().answer("free");
    fake.onAny()
        .answerWith(
            request -> {
              taken.countDown();
              return new LinkedBlockingQueue<>().take();
            });
    try (Workbench workbench =
        builder.runtime(fake).runtime(other).concurrency(2).concurrency("fake", 1).build()) {
      workbench.start(FAN, "");
      workbench.start(FAN, "");
      taken.await();
      assertThat(
              workbench
                  .run(
                      Workflow.define(
                          "other",
                          String.class,
                          String.class,
                          (flow, in) -> flow.agent("a").prompt("A").route(Route.to("other"))),
                      "")
                  .output())
          .isEqualTo("free");
      assertThat(fake.requests()).hasSize(1);
    }
  }

  record Plan(List<String> tasks) {}

  @Test
  void aDryRunReachesTheEndAndTouchesNothing(@TempDir Path workspace) {
    Action<String, String> deploy =
        Action.of(
            "deploy",
            String.class,
            String.class,
            (in, context) -> Files.writeString(workspace.resolve("deployed"), in).toString());
    Workflow<String, String> workflow =
        Workflow.define(
            "ship",
            String.class,
            String.class,
            (flow, goal) -> {
              Ref<Plan> plan =
                  flow.agent("plan", Plan.class)
                      .prompt("Plan.")
                      .critic(Critic.agent("Sound."))
                      .produces("plan.md");
              flow.pipeline(
                  "tasks",
                  plan.map(Plan::tasks),
                  (each, task) ->
                      each.worktree("apart", f -> f.command("touch", "touch", "touched")));
              flow.approval("ok").boundToWorkspace();
              flow.artifact("notes.md", goal).inWorkspace();
              return flow.task("deploy", deploy, goal);
            });
    try (Workbench workbench = builder.runtime(fake).workspace(workspace).build()) {
      RunResult<String> result = workbench.run(workflow, "goal", RunOptions.defaults().asDryRun());
      assertThat(result.failures()).isEmpty();
      assertThat(result.status()).isEqualTo(RunStatus.COMPLETED);
      assertThat(result.dryRun()).isTrue();
    }
    assertThat(fake.requests()).isEmpty();
    assertThat(workspace).isEmptyDirectory();
  }

  @Test
  void anArtifactDoesNotFollowALinkOutOfTheWorkspace(@TempDir Path workspace, @TempDir Path outside)
      throws IOException {
    Path victim = Files.writeString(outside.resolve("victim"), "mine");
    Files.createSymbolicLink(workspace.resolve("folder"), outside);
    Files.createSymbolicLink(workspace.resolve("file"), victim);
    Workflow<String, Artifact> save =
        Workflow.define(
            "save",
            String.class,
            Artifact.class,
            (flow, path) -> flow.artifact("save", path, Ref.of("theirs")).inWorkspace());
    try (Workbench workbench = builder.workspace(workspace).build()) {
      assertThat(workbench.run(save, "folder/new/victim").failures().getFirst().message())
          .contains("through a link");
      assertThat(workbench.run(save, "file").succeeded()).isTrue();
    }
    assertThat(workspace.resolve("file")).hasContent("theirs");
    assertThat(outside.toFile().list()).containsExactly("victim");
    assertThat(victim).hasContent("mine");
  }

  @Test
  void everyPossibleRoleAndEveryCriticIsCheckedBeforeAnythingIsSpent() {
    Role broken = Role.named("broken").problem("its file is empty").build();
    Workflow<String, String> workflow =
        Workflow.define(
            "computed",
            String.class,
            String.class,
            (flow, name) -> {
              flow.agent("first").prompt("Work.");
              flow.check("tests", "tests").critic(Critic.agent(Ref.of("Green."), broken));
              return flow.agent("work").role(name, "fine", "broken").prompt("Work.");
            });
    try (Workbench workbench = builder.runtime(fake).role(broken).build()) {
      assertThatThrownBy(() -> workbench.run(workflow, "fine"))
          .isInstanceOf(DefinitionException.class)
          .hasMessageContaining("'tests': its critic cannot run")
          .hasMessageContaining("'work': its role 'broken' cannot be loaded");
    }
    assertThat(fake.requests()).isEmpty();
  }
}
