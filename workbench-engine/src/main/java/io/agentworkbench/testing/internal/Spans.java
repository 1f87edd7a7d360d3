package io.agentworkbench.testing.internal;

import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** When each step and call of a run began and ended, by the numbers of their records. */
public final class Spans {
  /** One run of a step, or one of its calls. */
  public record Span(String step, long start, long end) {
    boolean overlaps(Span other) {
      return start < other.end && other.start < end;
    }
  }

  private final Map<String, Span> steps = new LinkedHashMap<>();
  private final Map<String, Span> calls = new LinkedHashMap<>();

  public Spans(List<RunEvent> events) {
    for (RunEvent entry : events) {
      long now = entry.sequence();
      switch (entry.event()) {
        case Event.StepStarted step ->
            steps.putIfAbsent(step.step(), new Span(step.step(), now, Long.MAX_VALUE));
        case Event.StepFinished step when step.status() != RunStatus.WAITING ->
            end(steps, step.step(), now);
        case Event.CallStarted call ->
            calls.put(call.call(), new Span(call.step(), now, Long.MAX_VALUE));
        case Event.QuestionAsked asked ->
            calls.put(asked.call(), new Span(asked.question().step(), now, Long.MAX_VALUE));
        case Event.CallFinished call -> end(calls, call.call(), now);
        default -> {}
      }
    }
  }

  private static void end(Map<String, Span> spans, String key, long now) {
    spans.computeIfPresent(key, (unused, span) -> new Span(span.step, span.start, now));
  }

  public Set<String> paths() {
    return Collections.unmodifiableSet(steps.keySet());
  }

  public List<Span> of(String name) {
    return steps.values().stream().filter(span -> StepPaths.matches(span.step, name)).toList();
  }

  /**
   * The runs of a step that began after one of {@code earlier} had ended. One item's step being
   * ahead of another item's proves nothing, so those count only if {@code acrossItems}.
   */
  public List<Span> following(List<Span> earlier, String name, boolean acrossItems) {
    return of(name).stream()
        .filter(
            span ->
                earlier.stream()
                    .anyMatch(
                        before ->
                            before.end < span.start
                                && (acrossItems || !StepPaths.concurrent(before.step, span.step))))
        .toList();
  }

  /** Two runs of these steps that had calls in flight at once. Waiting for a slot is no overlap. */
  public Optional<String> overlap(String first, String second) {
    Map<String, List<Span>> others = callsOf(second);
    for (Map.Entry<String, List<Span>> one : callsOf(first).entrySet()) {
      for (Map.Entry<String, List<Span>> other : others.entrySet()) {
        if (StepPaths.concurrent(one.getKey(), other.getKey())
            && one.getValue().stream()
                .anyMatch(call -> other.getValue().stream().anyMatch(call::overlaps))) {
          return Optional.of(one.getKey() + " and " + other.getKey());
        }
      }
    }
    return Optional.empty();
  }

  private Map<String, List<Span>> callsOf(String name) {
    Map<String, List<Span>> found = new TreeMap<>();
    for (Span step : of(name)) {
      found.put(
          step.step,
          calls.values().stream().filter(call -> StepPaths.within(call.step, step.step)).toList());
    }
    return found;
  }
}
