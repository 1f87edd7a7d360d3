package io.agentworkbench.cli.internal.terminal;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.Spend;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What is running now, by phase, and what the run has used so far. Not thread-safe. */
final class ProgressBoard {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final int MAX_CALLS_SHOWN = 12;

  private record Running(String step, String phase, Instant since) {}

  private final Instant began = Instant.now();
  private final Function<String, String> names;
  private final Map<String, String> phaseOfStep = new HashMap<>();
  private final Map<String, Running> running = new LinkedHashMap<>();
  private final Map<String, String> activity = new HashMap<>();
  private final Map<String, Integer> finished = new HashMap<>();
  private Spend spend = Spend.none();

  ProgressBoard(Function<String, String> names) {
    this.names = names;
  }

  void add(Spend earlier) {
    spend = spend.plus(earlier);
  }

  void update(RunEvent entry) {
    switch (entry.event()) {
      case Event.StepStarted step -> phaseOfStep.put(step.step(), step.phase().orElse(""));
      case Event.StepFinished step -> phaseOfStep.remove(step.step());
      case Event.CallStarted call when EventLines.isWork(call.kind()) ->
          running.put(
              call.call(),
              new Running(call.step(), phaseOfStep.getOrDefault(call.step(), ""), entry.time()));
      case Event.Activity line -> activity.put(line.call(), line.text());
      case Event.CallFinished call -> {
        call.agent().ifPresent(agent -> spend = spend.plus(agent.usage()));
        activity.remove(call.call());
        Running ended = running.remove(call.call());
        if (ended != null) {
          finished.merge(ended.phase(), 1, Integer::sum);
        }
      }
      default -> {}
    }
  }

  /** Safe lines that fit the screen. The last one holds the totals. */
  List<String> lines(Screen screen, Instant now) {
    int room = Math.clamp(screen.rows() - 4L, 0, MAX_CALLS_SHOWN);
    char spinner = SPINNER.charAt(Math.floorMod(now.toEpochMilli() / 100, SPINNER.length()));
    Map<String, List<String>> byPhase = new LinkedHashMap<>();
    running.forEach(
        (call, it) -> byPhase.computeIfAbsent(it.phase(), phase -> new ArrayList<>()).add(call));
    List<String> lines = new ArrayList<>();
    byPhase.forEach(
        (phase, calls) -> {
          if (lines.size() < room && (calls.size() > 1 || byPhase.size() > 1)) {
            lines.add(
                "  %s%d running, %d finished"
                    .formatted(
                        phase.isEmpty() ? "" : Text.line(phase, 40) + ": ",
                        calls.size(),
                        finished.getOrDefault(phase, 0)));
          }
          for (String call : calls.subList(0, Math.min(calls.size(), room - lines.size()))) {
            Running it = requireNonNull(running.get(call));
            lines.add(
                "  %c %s  %s  %s"
                    .formatted(
                        spinner,
                        names.apply(it.step()),
                        Text.duration(Duration.between(it.since(), now)),
                        Text.line(activity.getOrDefault(call, ""), screen.columns())));
          }
        });
    lines.add("  " + Text.duration(Duration.between(began, now)) + ", " + Text.spend(spend));
    return lines.stream().map(line -> Text.cut(line, screen.columns() - 1)).toList();
  }
}
