package io.agentworkbench.spi;

import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What a store can tell about its runs without replaying them. The store keeps it up to date from
 * the events that are appended, with {@link RunSummary#of}, {@link RunSummary#after} and {@link
 * Charge#of}. Whatever has been {@linkplain Journal#sync synced} shows here, to every process and
 * also after a crash.
 *
 * <p>Charges stay when their run is deleted, so that pruning does not reset a cap.
 */
public interface RunIndex {
  /**
   * The first {@link RunQuery#limit} runs that {@linkplain RunQuery#matches match}, by descending
   * {@link RunSummary#position}. Statuses are as recorded: the engine finds out which of the {@code
   * RUNNING} ones nobody holds. A run without a summary is left out.
   */
  List<RunSummary> find(RunQuery query);

  /** The ids of the runs that {@link #find} leaves out, as far as they are known to be damaged. */
  default List<String> unreadable() {
    return List.of();
  }

  /**
   * Has the next query look for what was changed behind the store's back, as by a restore. The
   * engine calls it before it recovers runs. An index that is written with its journals does
   * nothing.
   */
  default void verify() {}

  /**
   * The sums of the charges with this label, by its value, made at {@code from} or later and before
   * {@code until}. The times may be as far out as {@link Instant#MIN} and {@link Instant#MAX}.
   */
  Map<String, Spend> spend(String label, Instant from, Instant until);

  /** The same for one value, and without an end. It is asked before each call under a cap. */
  default Spend spend(String label, String value, Instant from) {
    return spend(label, from, Instant.MAX).getOrDefault(value, Spend.none());
  }

  /** All charges, in any order. It is asked only when runs move to another store. */
  List<Charge> charges();

  /** Stores, durably, those of these charges that it does not have. Their runs need not exist. */
  void add(List<Charge> charges);
}
