package io.agentworkbench.engine.internal.ledger;

import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The commands and tasks that have ended without a result. Such a call may have had its effect all
 * the same, so the next try at its request goes under its idempotency key.
 */
public final class OpenKeys {
  /** By fingerprint, and then by call. */
  private final Map<String, Map<String, Try>> byRequest = new ConcurrentHashMap<>();

  /**
   * One such call.
   *
   * @param failed whether its step was told of a failure, and not ended from outside
   */
  public record Try(String call, String step, String key, long sequence, boolean failed) {}

  OpenKeys() {}

  /** The call's own last try, or else one of the same request that was cut short before it. */
  public Optional<Try> before(String call, String fingerprint) {
    Map<String, Try> tries = byRequest.get(fingerprint);
    if (tries == null) {
      return Optional.empty();
    }
    return Optional.ofNullable(tries.get(call))
        .or(
            () ->
                tries.values().stream()
                    .filter(other -> !other.failed && !StepPaths.concurrent(other.call, call))
                    .max(Comparator.comparingLong(Try::sequence)));
  }

  /** Whether no later try under the key has given a result. */
  public boolean isOpen(String fingerprint, String key) {
    return byRequest.getOrDefault(fingerprint, Map.of()).values().stream()
        .anyMatch(open -> open.key.equals(key));
  }

  void started(Event.CallStarted call) {
    Map<String, Try> tries = byRequest.get(call.fingerprint());
    if (tries != null) {
      tries.remove(call.call());
      tries.values().removeIf(open -> open.key.equals(call.key()));
    }
  }

  void finished(Event.CallStarted started, Event.CallFinished call, long sequence) {
    boolean settled = call.ending() == Event.Ending.SETTLED;
    if (!settled || call.failure().isPresent()) {
      byRequest
          .computeIfAbsent(started.fingerprint(), any -> new ConcurrentHashMap<>())
          .put(call.call(), new Try(call.call(), call.step(), started.key(), sequence, settled));
    }
  }

  /** The user wants the call made anew. */
  void forget(String call) {
    byRequest.values().forEach(tries -> tries.remove(call));
  }
}
