package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.workspace.Delivery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * What came of one try at delivering a run's change.
 *
 * @param delivery empty if it was held back, as nobody has agreed to the removals
 * @param removals the lines that only the user's uncommitted work has and the change lacks, by file
 * @param laps how often the user's tree has moved under this change
 */
public record Offer(Optional<Delivery> delivery, Map<String, List<String>> removals, int laps) {

  private static final int SHOWN_LINES = 200;

  public static Offer of(Delivery.Status status, List<String> paths, int laps) {
    return new Offer(Optional.of(new Delivery(status, paths)), Map.of(), laps);
  }

  /** The removals as a person reads them. */
  public String describeRemovals() {
    StringJoiner text = new StringJoiner("\n");
    new TreeMap<>(removals)
        .forEach(
            (path, lines) -> {
              text.add(path);
              lines.stream()
                  .limit(SHOWN_LINES)
                  .forEach(line -> text.add("- " + Texts.clip(line, 300)));
              if (lines.size() > SHOWN_LINES) {
                // An answer counts for the text that was shown, so that must stand for all of them.
                text.add(
                    "... and %d more (%08x)"
                        .formatted(lines.size() - SHOWN_LINES, lines.hashCode()));
              }
            });
    return text.toString();
  }
}
