package io.agentworkbench.run;

import java.time.Instant;
import java.util.List;

/**
 * What a person has told a run's agents, to steer them.
 *
 * @param number 1 for the run's first note, and counting up
 * @param seenBy the steps whose agents had it before they answered, in order
 */
public record Note(int number, String by, String text, Instant time, List<String> seenBy) {
  /** Copies the list. */
  public Note {
    seenBy = List.copyOf(seenBy);
  }
}
