package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.Recording;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.TestRun;
import io.agentworkbench.testing.internal.ObservedStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Notes that meet a crash, another engine, or the very end of a call or a run. */
class SteeringTest {
  private static final Workflow<String, String> CHANGE =
      Workflow.define(
          "change",
          String.class,
          String.class,
          (flow, goal) -> {
            flow.agent("plan").prompt("Plan.");
            flow.agent("work").prompt("Work.");
            flow.check("tests", "make");
            return flow.agent("review").prompt("Review.").readOnly();
          });
  private static final Workflow<String, String> ONE =
      Workflow.define(
          "one", String.class, String.class, (flow, goal) -> flow.agent("work").prompt("Work."));
  private static final RunOptions RUN = RunOptions.defaults().withId("run");

  private final RunStore store = RunStores.inMemory();
  private final FakeAgentRuntime fake = new FakeAgentRuntime();

  @AfterEach
  void removeFolders() {
    store.runs().forEach(store::delete);
  }

  @Test
  void notesSurviveACrashAtEveryRecordAndNoFinishedCallIsPaidAgain() {
    var scenario = Scenario.of(CHANGE, "");
    scenario.agent("plan").answer("A plan.");
    scenario.agent("work").steered("Use tabs.").answer("Tabs.").answer("Paid twice.");
    scenario.command("tests").steered("Mind the docs.").succeed();
    scenario.agent("review").answerWith(request -> request.notes().orElse("None."));

    TestRun<String> run = scenario.run().assertSucceeded().assertPromptLacks("plan", "Use tabs.");

    assertThat(run.output()).containsSubsequence("Use tabs.", "Mind the docs.");
    assertThat(run.answers("work", String.class)).containsExactly("Tabs.");
    assertThat(run.requests("work"))
        .map(request -> request.notes().isPresent())
        .containsExactly(false, true);
    assertThat(run.result().notes())
        .map(Note::seenBy)
        .containsExactly(List.of("work", "review"), List.of("review"));
    assertThat(scenario.assertSurvivesCrashes())
        .hasSizeGreaterThan(15)
        .allMatch(it -> it.result().notes().size() == 2);
  }

  @Test
  void anyNumberOfNotesMayInterruptOneCall() throws Exception {
    Semaphore atWork = new Semaphore(0);
    fake.onPrompt("Note 12.").answer("Done.");
    fake.onAny()
        .answerWith(
            request -> {
              atWork.release();
              return new LinkedBlockingQueue<String>().take();
            });
    try (Workbench engine = engine(fake, store)) {
      RunHandle<String> run =
          engine.start(ONE, "", RUN.withLimits(Limits.builder().maxAgentCalls(1).build()));
      for (int i = 1; i <= 12; i++) {
        atWork.acquire();
        run.steer("ada", "Note " + i + ".");
      }

      assertThat(run.await().succeeded()).isTrue();
    }
  }

  @Test
  void anotherEngineReachesAnAgentInItsTurnAndOnlyAConfirmedNoteCountsAsSeen(@TempDir Path state) {
    try (Workbench other = Workbench.builder().store(RunStores.journal(state)).build()) {
      AgentRuntime listening =
          new AgentRuntime() {
            @Override
            public String name() {
              return "listening";
            }

            @Override
            public Set<Capability> capabilities() {
              return Set.of(Capability.NOTES);
            }

            @Override
            public AgentResult call(AgentRequest request, AgentContext context)
                throws InterruptedException {
              other.steer("run", "ada", "Use tabs.");
              String first = next(context);
              context.noteSeen(first);
              other.steer("run", "ada", "Too late.");
              assertThat(next(context)).contains("Too late.").doesNotContain("Use tabs.");
              return AgentResult.ofText(first);
            }
          };
      try (Workbench engine = engine(listening, RunStores.journal(state))) {
        RunResult<String> result = engine.run(ONE, "", RUN);

        assertThat(result.output()).contains("Use tabs.");
        assertThat(result.agentCalls()).hasSize(1);
        assertThat(result.failures())
            .singleElement()
            .asString()
            .contains("no agent saw note 2", "Too late.");
      }
    }
  }

  @Test
  void aNoteThatComesAsTheRunCompletesIsInEveryonesResult(@TempDir Path state) {
    fake.onAny().answer("Done.");
    try (Workbench other = engine(fake, RunStores.journal(state))) {
      RunStore ending =
          new ObservedStore(
              RunStores.journal(state),
              entry -> {
                if (entry.event() instanceof Event.RunStopped) {
                  other.steer("run", "ada", "Too late.");
                }
              });
      try (Workbench engine = engine(fake, ending)) {
        assertThat(List.<RunResult<?>>of(engine.run(ONE, "", RUN), other.result("run")))
            .allSatisfy(
                result ->
                    assertThat(result.failures())
                        .map(Failure::kind)
                        .containsExactly(Failure.Kind.UNSEEN_NOTE));
      }
    }
  }

  @Test
  void aRunThatHasFailedTakesANoteWithItsResumeAndKeepsItsFinishedWork() {
    fake.onPrompt("Use tabs.").answer("Done.");
    fake.onStep("plan").answer("A plan.");
    fake.onStep("work").fail("Stuck.");
    try (Workbench engine = engine(fake, store)) {
      engine.run(CHANGE, "", RUN);
      assertThatThrownBy(() -> engine.steer("run", "ada", "Lost?"))
          .hasMessageContaining("stopped as FAILED");

      RunResult<String> result =
          engine
              .resume(CHANGE, "run", ResumeOptions.defaults().withNote("ada", "Use tabs."))
              .await();

      assertThat(result.succeeded()).isTrue();
      assertThat(fake.requests())
          .map(AgentRequest::step)
          .containsExactly("plan", "work", "work", "review");
      Scenario.replaying(CHANGE, Recording.of(store, "run")).run().assertSucceeded();
    }
  }

  private static String next(AgentContext context) throws InterruptedException {
    for (Optional<String> note = context.nextNote(); ; note = context.nextNote()) {
      if (note.isPresent()) {
        return note.get();
      }
      Thread.sleep(5);
    }
  }

  private static Workbench engine(AgentRuntime runtime, RunStore store) {
    return Workbench.builder()
        .runtime(runtime)
        .store(store)
        .commands((arguments, folder, context) -> new CommandResult(arguments, 0, ""))
        .build();
  }
}
