package io.agentworkbench.cli.internal.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.Spend;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ProgressBoardTest {
  private final ProgressBoard board = new ProgressBoard(Text::step);

  @Test
  void showsRunningAgentsByPhaseWithTheirActivityAndTheTotals() {
    start("plan", "Plan");
    start("tasks[一]/build", "Build");
    add(new Event.Activity("plan@1", "Reading\n\033[2Jfiles"));
    board.add(Spend.none().plus(Usage.tokens(1000, 500).withCost(new BigDecimal("0.5"))));

    List<String> lines = board.lines(new Screen(24, 80, true), Instant.EPOCH.plusSeconds(75));

    assertThat(String.join("\n", lines))
        .containsSubsequence(
            "Plan: 1 running",
            "plan  1m 15s  Reading \\u001b[2Jfiles",
            "Build: 1 running",
            "tasks[一]/build",
            "1 agent call, tokens 1,500, cost $0.50");
  }

  @Test
  void neverOutgrowsTheScreen() {
    IntStream.range(0, 100).forEach(i -> start("很长".repeat(40) + i, "Build"));

    List<String> lines = board.lines(new Screen(10, 40, true), Instant.EPOCH);

    assertThat(lines).hasSizeLessThan(10).first().asString().contains("100 running");
    assertThat(lines.get(1)).hasSizeLessThan(25).endsWith("...");
  }

  @Test
  void aCostBelowOneCentDoesNotReadAsNone() {
    assertThat(Stream.of("0", "0.00042", "0.0200", "12.345"))
        .map(usd -> Text.cost(Spend.none().plus(Usage.unknown().withCost(new BigDecimal(usd)))))
        .containsExactly("$0.00", "$0.00042", "$0.02", "$12.35");
  }

  private void start(String step, String phase) {
    add(new Event.StepStarted(step, StepKind.AGENT, Optional.of(phase), Optional.empty()));
    add(
        new Event.CallStarted(
            step + "@1",
            step,
            StepKind.AGENT,
            "",
            "",
            false,
            NullNode.getInstance(),
            List.of(),
            Optional.empty()));
  }

  private void add(Event event) {
    board.update(new RunEvent("r", 1, Instant.EPOCH, event));
  }
}
