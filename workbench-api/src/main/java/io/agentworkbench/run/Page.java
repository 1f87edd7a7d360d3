package io.agentworkbench.run;

import java.util.List;
import java.util.Optional;

/**
 * Part of the answer to a {@link RunQuery}.
 *
 * @param next what to give to {@link RunQuery#after}; empty if there is no more
 */
public record Page<T>(List<T> items, Optional<String> next) {
  public Page {
    items = List.copyOf(items);
  }
}
