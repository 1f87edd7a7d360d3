package io.agentworkbench.engine.internal.store;

import io.agentworkbench.run.Spend;
import io.agentworkbench.spi.Charge;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Charges in memory, each once. It is thread-safe. */
final class ChargeBook {
  private record Key(String runId, long sequence, Instant time) {}

  private final Map<Key, Charge> charges = new LinkedHashMap<>();
  private final Map<String, Map<String, Account>> byLabel = new HashMap<>();

  private final Map<String, Integer> counts = new HashMap<>();

  /** The charges to one value of a label. */
  private static final class Account {
    final NavigableMap<Instant, Spend> byTime = new TreeMap<>();

    /** A cap asks for the same sum before each call, so that one is kept up to date. */
    Instant since = Instant.MAX;

    Spend sum = Spend.none();

    Spend between(Instant from, Instant until) {
      return from.isAfter(until)
          ? Spend.none()
          : byTime.subMap(from, until).values().stream().reduce(Spend.none(), Spend::plus);
    }
  }

  /** Whether it was new. */
  synchronized boolean add(Charge charge) {
    if (charges.putIfAbsent(key(charge), charge) != null) {
      return false;
    }
    counts.merge(charge.runId(), 1, Integer::sum);
    charge
        .labels()
        .forEach(
            (label, value) -> {
              Account account =
                  byLabel
                      .computeIfAbsent(label, name -> new HashMap<>())
                      .computeIfAbsent(value, name -> new Account());
              account.byTime.merge(charge.time(), charge.spend(), Spend::plus);
              if (!charge.time().isBefore(account.since)) {
                account.sum = account.sum.plus(charge.spend());
              }
            });
    return true;
  }

  synchronized boolean has(Charge charge) {
    return charges.containsKey(key(charge));
  }

  synchronized int count(String runId) {
    return counts.getOrDefault(runId, 0);
  }

  synchronized List<Charge> all() {
    return new ArrayList<>(charges.values());
  }

  synchronized Map<String, Spend> spend(String label, Instant from, Instant until) {
    Map<String, Spend> sums = new TreeMap<>();
    byLabel
        .getOrDefault(label, Map.of())
        .forEach((value, account) -> sums.put(value, account.between(from, until)));
    sums.values().removeIf(sum -> sum.calls() == 0);
    return sums;
  }

  synchronized Spend spend(String label, String value, Instant from) {
    Account account = byLabel.getOrDefault(label, Map.of()).get(value);
    if (account == null) {
      return Spend.none();
    }
    if (!account.since.equals(from)) {
      account.since = from;
      account.sum = account.between(from, Instant.MAX);
    }
    return account.sum;
  }

  private static Key key(Charge charge) {
    return new Key(charge.runId(), charge.sequence(), charge.time());
  }
}
