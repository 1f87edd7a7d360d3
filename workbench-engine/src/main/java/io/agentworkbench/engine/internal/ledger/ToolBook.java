package io.agentworkbench.engine.internal.ledger;

import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.internal.text.StepPaths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The calls of Java tools that agents have made. No resume gives one up: whatever becomes of the
 * agent's answer, the effect has happened.
 */
public final class ToolBook {
  /** The latest word on one call, and the sequence number of that. */
  public record Entry(ToolCall call, boolean finished, long sequence) {}

  private final Map<String, List<Entry>> byStep = new ConcurrentHashMap<>();

  ToolBook() {}

  /** Those of one step, in order. */
  public List<Entry> of(String step) {
    return byStep.getOrDefault(step, List.of());
  }

  /** Those of a step and of the steps that came before it, in order. */
  public Stream<Entry> upTo(String step) {
    return ordered(
        byStep.keySet().stream()
            .filter(other -> other.equals(step) || !StepPaths.concurrent(other, step)));
  }

  /** The idempotency keys of those that were cut short. */
  public Stream<String> unfinished() {
    return ordered(byStep.keySet().stream())
        .filter(entry -> !entry.finished)
        .map(entry -> entry.call.key());
  }

  public List<ToolCall> all() {
    return ordered(byStep.keySet().stream()).map(Entry::call).toList();
  }

  private Stream<Entry> ordered(Stream<String> steps) {
    return steps
        .flatMap(step -> of(step).stream())
        .sorted(Comparator.comparingLong(Entry::sequence));
  }

  void add(ToolCall call, boolean finished, long sequence) {
    List<Entry> entries = new ArrayList<>(of(call.step()));
    entries.removeIf(
        open ->
            !open.finished
                && open.call.id().equals(call.id())
                && open.call.key().equals(call.key()));
    entries.add(new Entry(call, finished, sequence));
    byStep.put(call.step(), List.copyOf(entries));
  }
}
