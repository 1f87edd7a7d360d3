package io.agentworkbench.engine.internal.store;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.spi.Charge;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.RunStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** An index in memory. */
public final class MemoryIndex implements RunIndex {

  private final NavigableMap<String, Digest> byPosition = new ConcurrentSkipListMap<>();
  private final ChargeBook charges = new ChargeBook();

  private final List<String> unreadable = new ArrayList<>();

  MemoryIndex() {}

  /** The store's own index, or else one that is read from all its journals now. */
  public static RunIndex of(RunStore store) {
    return store.index().orElseGet(() -> read(store));
  }

  static RunIndex read(RunStore store) {
    MemoryIndex index = new MemoryIndex();
    for (String id : store.runs()) {
      try {
        Digest digest = Digest.of(store.read(id, 0));
        index.put(digest);
        if (digest.summary().isEmpty() && !store.held(id)) {
          index.unreadable.add(id);
        }
        index.add(digest.charges());
      } catch (UnknownRunException deletedMeanwhile) {
        // Nothing is missing.
      } catch (WorkbenchException e) {
        index.unreadable.add(id);
      }
    }
    return index;
  }

  void put(Digest digest) {
    digest.summary().ifPresent(run -> byPosition.put(run.position(), digest));
  }

  @Override
  public List<String> unreadable() {
    return List.copyOf(unreadable);
  }

  void remove(RunSummary run) {
    byPosition.remove(run.position());
  }

  @Override
  public List<RunSummary> find(RunQuery query) {
    return byPosition.headMap(query.below(), false).descendingMap().values().stream()
        .flatMap(digest -> digest.summary().stream())
        .filter(query::matches)
        .limit(query.limit())
        .toList();
  }

  @Override
  public Map<String, Spend> spend(String label, Instant from, Instant until) {
    return charges.spend(label, from, until);
  }

  @Override
  public Spend spend(String label, String value, Instant from) {
    return charges.spend(label, value, from);
  }

  @Override
  public List<Charge> charges() {
    return charges.all();
  }

  @Override
  public void add(List<Charge> added) {
    added.forEach(charges::add);
  }
}
