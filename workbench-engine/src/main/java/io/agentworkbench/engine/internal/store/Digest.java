package io.agentworkbench.engine.internal.store;

import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.Charge;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an index keeps of one journal, folded from its events. One thread adds at a time. */
final class Digest {
  private final List<Charge> charges = new ArrayList<>();
  private volatile @Nullable RunSummary summary;

  /** Goes on from a summary, or starts at the first event. */
  Digest(@Nullable RunSummary summary) {
    this.summary = summary;
  }

  static Digest of(List<RunEvent> events) {
    Digest digest = new Digest(null);
    events.forEach(digest::add);
    return digest;
  }

  /** Gives the charge that the event makes, if any. */
  Optional<Charge> add(RunEvent event) {
    RunSummary before = summary;
    if (before == null) {
      summary = event.sequence() == 1 ? RunSummary.of(List.of(event)).orElse(null) : null;
      return Optional.empty();
    }
    summary = before.after(event);
    Optional<Charge> charge = Charge.of(before, event);
    charge.ifPresent(charges::add);
    return charge;
  }

  Optional<RunSummary> summary() {
    return Optional.ofNullable(summary);
  }

  List<Charge> charges() {
    return List.copyOf(charges);
  }
}
