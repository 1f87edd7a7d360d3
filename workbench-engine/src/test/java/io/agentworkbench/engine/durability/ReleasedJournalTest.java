package io.agentworkbench.engine.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Action;
import io.agentworkbench.AgentStep;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Waiting runs as the releases stored them. Each must open, whole, and go on without repeating a
 * call in every later release: mend the code or add a migration, and never change these files or
 * steps.
 */
class ReleasedJournalTest {
  private static final Path STORED = Path.of("src/test/resources/journals");
  private static final String RUN = "notes";
  private static final String LONG = "A line of the notes, 含中文 😀\n".repeat(200);

  record Plan(
      List<String> topics,
      Set<String> tags,
      Map<String, BigDecimal> weights,
      Optional<String> remark) {}

  @TempDir Path state;
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private final List<String> performed = new ArrayList<>();

  private Workflow<String, String> notes() {
    Action<Plan, Integer> count =
        Action.of(
            "count",
            Plan.class,
            Integer.class,
            (plan, context) -> {
              performed.add("count");
              return plan.topics().size();
            });
    return Workflow.define(
        "notes",
        String.class,
        String.class,
        (flow, goal) -> {
          flow.phase("Draft");
          AgentStep<Plan> plan =
              flow.agent("plan", Plan.class)
                  .role("planner")
                  .prompt("Plan the notes.")
                  .with("goal", goal)
                  .critic(Critic.agent("It has two topics."));
          Ref<List<String>> sections =
              flow.pipeline(
                      "topics",
                      plan.map(Plan::topics),
                      (each, topic) ->
                          each.agent("write")
                              .prompt("Write.")
                              .with("topic", topic)
                              .with("plan", plan)
                              .continuing(plan.call()))
                  .key(topic -> topic);
          Ref<Integer> rounds =
              flow.loop(
                      "polish",
                      Ref.of(0),
                      (round, done) -> round.task("count", count, plan).zip(done, Integer::sum))
                  .until(done -> done >= 4)
                  .maxRounds(3);
          flow.attempt("extra", f -> f.agent("illustrate").prompt("Illustrate."));
          flow.phase("Accept");
          Ref<CommandResult> lint = flow.check("lint", "lint", "--strict");
          flow.gate("quality").require("checked", lint, CommandResult::succeeded);
          flow.artifact("sections.json", sections);
          flow.notify("news", Ref.of("The notes are ready."));
          Ref<String> title = flow.ask("title", "Which title?");
          flow.approval("publish").showing("rounds", rounds);
          return flow.agent("send")
              .prompt("Send.")
              .with("title", title)
              .zip(sections, (sent, all) -> sent + " " + all.getLast().equals(LONG));
        });
  }

  @Test
  void formatTwoOpensWholeAndGoesOnWithoutRepeatingACall() throws IOException {
    unpack("format-2");
    new ReleasedRefund().assertGoesOn(Workbench.builder().store(RunStores.journal(state)));
  }

  @Test
  void formatOneOpensWholeAndGoesOnWithoutRepeatingACall() throws IOException {
    unpack("format-1");
    agents.onStep("send").answerWith(request -> "sent " + request.data().get("title").asText());
    try (Workbench workbench = builder().build()) {
      RunResult<?> stored = workbench.result(RUN);
      assertThat(stored.status()).isEqualTo(RunStatus.WAITING);
      assertThat(stored.spend().calls()).isEqualTo(7);
      assertThat(stored.spend().costUsd()).isEqualByComparingTo("0.50");
      assertThat(stored.rejections())
          .singleElement()
          .extracting("reason")
          .isEqualTo("Only one topic.");
      assertThat(stored.failures()).singleElement().extracting(Failure::tolerated).isEqualTo(true);
      assertThat(stored.gates()).singleElement().matches(GateResult::open);
      assertThat(stored.messages()).hasSize(1);
      assertThat(new String(workbench.artifact(RUN, "sections.json"), UTF_8)).contains("含中文");
      assertThat(workbench.previewResume(notes(), RUN, ResumeOptions.defaults())).isEmpty();

      workbench.answer(RUN, stored.questions().getFirst().id(), Reply.approve("dev"));

      assertThat(workbench.resume(notes(), RUN).await().output()).isEqualTo("sent Spring true");
    }
    assertThat(agents.requests()).map(AgentRequest::step).containsExactly("send");
    assertThat(performed).isEmpty();
  }

  private void unpack(String format) throws IOException {
    Path stored = STORED.resolve(format);
    try (Stream<Path> files = Files.walk(stored)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, state.resolve(stored.relativize(file)));
      }
    }
  }

  private WorkbenchBuilder builder() {
    return Workbench.builder()
        .store(RunStores.journal(state))
        .runtime(agents)
        .commands(
            (arguments, folder, context) -> {
              performed.add("command");
              return new CommandResult(arguments, 0, "clean");
            });
  }
}
