package io.agentworkbench.engine;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What {@link Workbench#moveRuns} has done.
 *
 * @param runs the ids of those that are now in the other store alone
 * @param left why each of the others has not moved, by its id
 */
public record Moved(List<String> runs, Map<String, String> left) {
  public Moved {
    runs = List.copyOf(runs);
    left = Collections.unmodifiableMap(new LinkedHashMap<>(left));
  }
}
