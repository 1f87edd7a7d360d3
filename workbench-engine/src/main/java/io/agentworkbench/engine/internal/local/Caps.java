package io.agentworkbench.engine.internal.local;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.SpendCap;
import io.agentworkbench.run.Event;
import io.agentworkbench.spi.RunStore;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Holds agent calls to the caps on spend across runs. */
public final class Caps {
  private final List<SpendCap> caps;
  private final RunStore store;

  /** Whether each route that has answered here has ever had a cost. */
  private final Map<Route, Boolean> priced = new ConcurrentHashMap<>();

  public Caps(List<SpendCap> caps, RunStore store) {
    if (!caps.isEmpty() && store.index().isEmpty()) {
      throw new WorkbenchException(
          "A cap on spend needs a store with an index, and this one has none: "
              + store
              + ". Override RunStore.index(), or use a store that comes with Workbench.");
    }
    this.caps = List.copyOf(caps);
    this.store = store;
  }

  public boolean any() {
    return !caps.isEmpty();
  }

  void observe(Event event) {
    if (any()
        && event instanceof Event.CallFinished call
        && call.ending() == Event.Ending.SETTLED
        && call.failure().isEmpty()) {
      call.agent()
          .ifPresent(
              agent ->
                  priced.merge(
                      agent.route(), agent.usage().costUsd().isPresent(), Boolean::logicalOr));
    }
  }

  /** Why a run with these labels may not make a call on this route now, if it may not. */
  Optional<String> refusal(
      Map<String, String> labels, Route route, Supplier<Optional<String>> unpriced, Instant now) {
    for (SpendCap cap : caps) {
      String value = labels.get(cap.label());
      if (value == null) {
        continue;
      }
      String whose = cap.label() + " '" + value + "'";
      try {
        Optional<String> refusal =
            cap.usdFor(value)
                .flatMap(
                    most ->
                        spent(cap, value, whose, most, now)
                            .or(unpriced)
                            .or(() -> silent(route, whose)));
        if (refusal.isPresent()) {
          return refusal;
        }
      } catch (RuntimeException e) {
        return Optional.of(
            "the cap for %s cannot be checked, so no call was made: %s. Mend that, and resume the run."
                .formatted(whose, e));
      }
    }
    return Optional.empty();
  }

  private Optional<String> spent(
      SpendCap cap, String value, String whose, BigDecimal most, Instant now) {
    Instant since = cap.periodStart(now);
    BigDecimal used = store.index().orElseThrow().spend(cap.label(), value, since).costUsd();
    if (used.compareTo(most) < 0) {
      return Optional.empty();
    }
    boolean periodic = !since.equals(Instant.MIN);
    return Optional.of(
        "the runs of %s have used $%s%s, and their cap is $%s. Resume this one once the cap is raised%s."
            .formatted(
                whose,
                used.stripTrailingZeros().toPlainString(),
                periodic ? " since " + since : "",
                most.toPlainString(),
                periodic ? ", or the next period has begun" : ""));
  }

  /** Calls that count as nothing would let any number of runs through. */
  private Optional<String> silent(Route route, String whose) {
    return priced.getOrDefault(route, true)
        ? Optional.empty()
        : Optional.of(
            "the cap for %s cannot be kept, since the runtime '%s' answers without a cost. Have it report costs, or tokens for a model with a price, and resume the run in a new engine."
                .formatted(whose, route.runtime().orElse("")));
  }
}
