package io.agentworkbench.engine.internal.store;

import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.Charge;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an index keeps of one journal, folded from its events. For one thread at a time. */
final class Digest {
  private final List<Charge> charges = new ArrayList<>();
  private @Nullable RunSummary summary;

  static Digest of(List<RunEvent> events) {
    Digest digest = new Digest();
    events.forEach(digest::add);
    return digest;
  }

  /** Gives the charge that the event makes, if any. */
  Optional<Charge> add(RunEvent event) {
    if (summary == null) {
      summary = event.sequence() == 1 ? RunSummary.of(List.of(event)).orElse(null) : null;
      return Optional.empty();
    }
    summary = summary.after(event);
    Optional<Charge> charge = Charge.of(summary, event);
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
