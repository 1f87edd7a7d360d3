package io.agentworkbench.engine.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.StepKind;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MermaidTest {
  private final List<RunEvent> events = new ArrayList<>();

  @Test
  void drawsPhasesForksAndTheOrderOfSteps() {
    Workflow<String, String> ship =
        Workflow.define(
            "ship",
            String.class,
            String.class,
            (flow, goal) -> {
              flow.phase("Plan");
              Ref<String> plan = flow.agent("plan").prompt("Plan.");
              flow.phase("验收");
              Parallel both = flow.parallel("verify");
              both.fork("tests", fork -> fork.check("unit-tests", "true"));
              both.fork("person", fork -> fork.approval("sign"));
              return plan;
            });

    assertThat(Mermaid.of(ship))
        .isEqualTo(
            """
            flowchart TD
              subgraph n0["Plan"]
                direction TB
                n1("plan (agent)")
              end
              subgraph n2["验收"]
                direction TB
                subgraph n3["verify (parallel)"]
                  direction TB
                  subgraph n4["tests"]
                    direction TB
                    n5["unit-tests (command)"]
                  end
                  subgraph n6["person"]
                    direction TB
                    n7(["sign (approval)"])
                  end
                end
              end
              n1 --> n3
            """);
  }

  @Test
  void aRunShowsItsStatesAndKeepsAFailedItemAmongMany() {
    start("tasks", StepKind.PIPELINE, Optional.empty());
    for (int i = 0; i < 100; i++) {
      String step = "tasks[T" + i + "]/fix";
      start(step, StepKind.AGENT, Optional.empty());
      add(new Event.StepFinished(step, i == 77 ? RunStatus.FAILED : RunStatus.COMPLETED));
    }

    assertThat(Mermaid.of(events, RunStatus.SUSPENDED))
        .contains("tasks (pipeline, suspended)", "[\"T77\"]", "fix (agent, failed)", "and 88 more")
        .contains("classDef failed")
        .doesNotContain("T50");
  }

  @Test
  void neitherASkippedStepNorOneThatACrashCutShortLooksCompleted() {
    start("research", StepKind.WHEN, Optional.empty());
    add(new Event.StepFinished("research", RunStatus.COMPLETED));
    start("old", StepKind.AGENT, Optional.empty());
    add(new Event.RunResumed("1", Limits.defaults(), Map.of(), List.of(), false, Optional.empty()));

    assertThat(Mermaid.of(events, RunStatus.COMPLETED))
        .contains("old (agent, suspended)")
        .doesNotContain("research", "completed");
  }

  @Test
  void aScriptsCallsShareABoxForEachPhase() {
    start("main", StepKind.SCRIPT, Optional.empty());
    for (int i = 0; i < 30; i++) {
      Optional<String> phase = Optional.of(i < 29 ? "Find" : "Sum up");
      add(
          new Event.StepStarted(
              "main[" + i + "]/agent", StepKind.AGENT, phase, Optional.of("call " + i)));
    }

    assertThat(Mermaid.of(events, RunStatus.RUNNING))
        .containsOnlyOnce("Find")
        .containsSubsequence("call 11", "and 17 more", "Sum up", "call 29", "-->");
  }

  @Test
  void aChartTooLargeForMermaidIsFolded() {
    Workflow<String, String> large =
        Workflow.define(
            "large",
            String.class,
            String.class,
            (flow, goal) -> {
              for (int i = 0; i < 30; i++) {
                flow.group(
                    "part" + i,
                    part -> {
                      IntStream.range(0, 20).forEach(n -> part.agent("a" + n).prompt("Go."));
                      return goal;
                    });
              }
              return goal;
            });

    assertThat(Mermaid.of(large))
        .contains("part29 (group, 20 inside)")
        .isEqualTo(Mermaid.of(large, 1));
  }

  @Test
  void syntaxInANameIsWrittenAsCharacterCodes() {
    start("a", StepKind.AGENT, Optional.of("1. \"] <b>_x_ %%{init}\ndirection TB"));

    assertThat(Mermaid.of(events, RunStatus.RUNNING))
        .contains(
            "n0(\"1#46; #34;#93; #60;b#62;#95;x#95; #37;#37;#123;init#125; direction#32;TB (agent, running)\")");
  }

  @Property(tries = 200, seed = "7")
  void anyNameStaysInsideItsLabel(@ForAll String name) {
    Event started = new Event.StepStarted("a", StepKind.TASK, Optional.empty(), Optional.of(name));

    String chart =
        Mermaid.of(List.of(new RunEvent("r", 1, Instant.EPOCH, started)), RunStatus.FAILED);

    assertThat(chart.lines()).hasSize(4);
    assertThat(chart.lines().toList().get(1))
        .matches("  n0\\[\"([\\p{L}\\p{M}\\p{N} _./-]|#\\d+;)+ \\(task, failed\\)\"]");
  }

  private void start(String step, StepKind kind, Optional<String> label) {
    add(new Event.StepStarted(step, kind, Optional.empty(), label));
  }

  private void add(Event event) {
    events.add(new RunEvent("r", events.size() + 1, Instant.EPOCH, event));
  }

  @Test
  void anUpdateIsOneBoxAndAConditionalBlockOneNode() {
    Workflow<String, String> mend =
        Workflow.define(
            "mend",
            String.class,
            String.class,
            (flow, text) -> {
              Ref<String> last =
                  flow.update(
                      "repair", text, String::isBlank, (f, state) -> f.agent("fix").prompt("Fix."));
              flow.blockIf("stuck", last, String::isBlank, "Still blank.");
              return last;
            });

    assertThat(Mermaid.of(mend))
        .isEqualTo(
            """
            flowchart TD
              subgraph n0["repair (when)"]
                direction TB
                n1("fix (agent)")
              end
              n2{{"stuck (block if)"}}
              n0 --> n2
            """);
  }
}
