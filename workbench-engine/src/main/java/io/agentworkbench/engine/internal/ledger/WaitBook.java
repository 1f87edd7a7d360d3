package io.agentworkbench.engine.internal.ledger;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Signal;
import io.agentworkbench.run.Wait;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps that wait for a time or a signal, and the signals of a run. Which step gets which
 * signal follows from the order of the journal alone: the oldest free one goes to the oldest wait.
 */
public final class WaitBook {
  /** A wait whose step has not gone on, with the signal that is set aside for it. */
  public record Entry(Wait waiting, long sequence, @Nullable Signal signal) {
    /** Empty if it has yet to come. */
    public Optional<Arrival> arrival(Instant now) {
      return (signal != null
              ? Optional.of(signal.time())
              : waiting.until().filter(time -> !time.isAfter(now)))
          .map(time -> new Arrival(time, waiting.since()));
    }
  }

  private record Received(Signal signal, int number) {}

  private final Map<String, JsonNode> schemas = new ConcurrentHashMap<>();
  private final Map<List<String>, Received> received = new ConcurrentHashMap<>();
  private final Map<String, Entry> open = new ConcurrentHashMap<>();
  private final Map<String, Signal> taken = new HashMap<>();
  private final Map<String, Queue<Received>> free = new HashMap<>();

  /** The steps that have no signal yet, by its name, oldest first. */
  private final Map<String, SequencedSet<String>> unserved = new HashMap<>();

  private volatile boolean used;

  WaitBook() {}

  /** Whether the run has ever waited for a time, or takes signals. */
  public boolean used() {
    return used;
  }

  /** The JSON Schema of each signal that the run takes. */
  public Map<String, JsonNode> schemas() {
    return Collections.unmodifiableMap(schemas);
  }

  public Optional<Signal> signal(String name, String key) {
    return Optional.ofNullable(received.get(List.of(name, key))).map(Received::signal);
  }

  public int signalCount() {
    return received.size();
  }

  public @Nullable Entry of(String step) {
    return open.get(step);
  }

  /** In the order in which they began. */
  public List<Entry> open() {
    return open.values().stream().sorted(Comparator.comparingLong(Entry::sequence)).toList();
  }

  Stream<Entry> all() {
    return open.values().stream();
  }

  List<Signal> signals() {
    return received.values().stream()
        .sorted(Comparator.comparingInt(Received::number))
        .map(Received::signal)
        .toList();
  }

  void declared(Event.SignalDeclared signal) {
    used = true;
    schemas.put(signal.name(), signal.schema());
  }

  public void received(Signal signal) {
    if (received.putIfAbsent(
            List.of(signal.name(), signal.key()), new Received(signal, received.size()))
        == null) {
      release(signal);
      serve();
    }
  }

  void started(Wait wait, long sequence) {
    used = true;
    close(wait.step());
    // Its sender will not send it again, and could not under the same key.
    release(taken.remove(wait.step()));
    open.put(wait.step(), new Entry(wait, sequence, null));
    wait.signal()
        .ifPresent(
            name -> unserved.computeIfAbsent(name, any -> new LinkedHashSet<>()).add(wait.step()));
    serve();
  }

  void withdrawn(String step) {
    close(step);
    serve();
  }

  void finished(Event.CallFinished call) {
    Entry entry = open.remove(call.call());
    // One that did not fit its type is used up.
    if (entry != null && entry.signal != null && call.failure().isEmpty()) {
      taken.put(call.call(), entry.signal);
    }
  }

  void retired(Event.Retired retired) {
    if (retired.cause() == Event.Retired.Cause.SIGNAL_REFUSED) {
      retired.calls().forEach(taken::remove);
    }
    retired.calls().forEach(call -> release(taken.remove(call)));
    serve();
  }

  private void close(String step) {
    Entry entry = open.remove(step);
    if (entry != null) {
      entry.waiting.signal().map(unserved::get).ifPresent(steps -> steps.remove(step));
      release(entry.signal);
    }
  }

  private void release(@Nullable Signal signal) {
    if (signal != null) {
      free.computeIfAbsent(
              signal.name(), any -> new PriorityQueue<>(Comparator.comparingInt(Received::number)))
          .add(requireNonNull(received.get(List.of(signal.name(), signal.key()))));
    }
  }

  private void serve() {
    unserved.forEach(
        (name, steps) -> {
          Queue<Received> signals = free.get(name);
          while (signals != null && !signals.isEmpty() && !steps.isEmpty()) {
            Signal signal = signals.remove().signal;
            open.computeIfPresent(
                steps.removeFirst(), (step, old) -> new Entry(old.waiting, old.sequence, signal));
          }
        });
  }
}
