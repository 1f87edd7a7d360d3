package io.agentworkbench.templates.develop.internal.state;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Grows immutable lists. */
public final class Lists {
  private Lists() {}

  public static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  /** The elements of both, in order, each once. */
  public static <T> List<T> union(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }

  /** The list unless it is empty, so that an agent is not sent a label with nothing under it. */
  public static <T> Optional<List<T>> ifAny(List<T> list) {
    return list.isEmpty() ? Optional.empty() : Optional.of(list);
  }
}
