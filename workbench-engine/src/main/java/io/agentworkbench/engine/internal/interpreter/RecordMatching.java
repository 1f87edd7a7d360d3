package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.run.Event;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A walk over the records of a run that goes on by itself, perhaps under an edited definition.
 * Nobody has asked for anything to be repeated, so each finished call keeps its record whatever its
 * request is now.
 */
public final class RecordMatching {
  /**
   * What the walk found.
   *
   * @param kept the events that tie records to their new requests
   * @param lost the work that the definition cannot use
   * @param rerun if none is lost, the finished calls that an edit by hand has put in doubt
   */
  public record Plan(List<Event.CallKept> kept, List<String> lost, List<String> rerun) {}

  private final CallBook calls;
  private final Map<String, Event.CallKept> kept = new ConcurrentHashMap<>();
  private final Set<String> reached = ConcurrentHashMap.newKeySet();

  /** The requests that found no record made for them, each with its step. */
  private final Set<List<String>> unmet = ConcurrentHashMap.newKeySet();

  RecordMatching(CallBook calls) {
    this.calls = calls;
  }

  /** Stale records are found too: what follows them must be kept before they run again. */
  CallBook.@Nullable Entry find(
      String id, String fingerprint, long after, Predicate<CallBook.Entry> fits) {
    CallBook.Entry entry = calls.get(id);
    if (entry == null || !entry.fingerprint().equals(fingerprint)) {
      unmet.add(CallBook.request(id, fingerprint));
    }
    if (entry == null || entry.position() <= after) {
      return null;
    }
    if (!entry.fingerprint().equals(fingerprint)) {
      // A request that a resume or an edit by hand has changed is meant to be made anew.
      if (calls.givenUp(id) || calls.doubtful(id) || !fits.test(entry)) {
        return null;
      }
      kept.put(id, new Event.CallKept(id, fingerprint, false));
    }
    reached.add(id);
    return entry.settled() ? entry : null;
  }

  Plan plan(Set<String> reused) {
    List<String> unused =
        Stream.of(
                calls.lost(reused).stream(),
                calls.interruptedWork().stream()
                    .filter(call -> !reached.contains(call) && !reused.contains(call)),
                kept.keySet().stream().filter(this::ofAnotherItem).sorted())
            .flatMap(part -> part)
            .distinct()
            .toList();
    return new Plan(
        List.copyOf(new TreeMap<>(kept).values()),
        unused.stream().filter(call -> !calls.doubtful(call)).toList(),
        unused);
  }

  /** Items without keys have moved: keeping the record would skip one item and repeat another. */
  private boolean ofAnotherItem(String call) {
    return call.contains("[")
        && unmet.contains(CallBook.request(call, requireNonNull(calls.get(call)).fingerprint()));
  }

  /** Whether the record is of the same kind of call, and for a task of the same action. */
  static boolean sameWork(CallBook.Entry earlier, Effect effect) {
    Event.CallStarted started = earlier.started();
    return started != null
        && started.kind() == effect.kind()
        && (!(effect instanceof Effect.Task task) || task.name().equals(earlier.action()));
  }

  /** Whether {@code reader} takes the record's value, if it has one. */
  static boolean readable(CallBook.Entry earlier, Consumer<JsonNode> reader) {
    Event.CallFinished finished = earlier.finished();
    try {
      if (finished != null && earlier.settled() && finished.failure().isEmpty()) {
        reader.accept(finished.value());
      }
      return true;
    } catch (IllegalArgumentException | WorkbenchException unfit) {
      return false;
    }
  }
}
