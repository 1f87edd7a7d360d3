package io.agentworkbench.templates.tasks.internal;

import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a circle of dependencies. */
public final class Cycles {
  private Cycles() {}

  /**
   * One circle, with its first member again at the end; empty if there is none.
   *
   * @param needs what each member waits for; anything that is no key waits for nothing
   */
  public static List<String> find(Map<String, List<String>> needs) {
    Set<String> free = new HashSet<>();
    // A stack of its own, since a chain of thousands of tasks would overflow the thread's.
    SequencedMap<String, Iterator<String>> path = new LinkedHashMap<>();
    for (Map.Entry<String, List<String>> start : needs.entrySet()) {
      path.put(start.getKey(), start.getValue().iterator());
      while (!path.isEmpty()) {
        Iterator<String> rest = path.lastEntry().getValue();
        if (!rest.hasNext()) {
          free.add(path.pollLastEntry().getKey());
          continue;
        }
        String next = rest.next();
        if (path.containsKey(next)) {
          return Stream.concat(
                  path.keySet().stream().dropWhile(member -> !member.equals(next)), Stream.of(next))
              .toList();
        }
        if (!free.contains(next)) {
          path.put(next, needs.getOrDefault(next, List.of()).iterator());
        }
      }
    }
    return List.of();
  }

  /** What to tell whoever can break the circle. */
  public static String describe(List<String> cycle) {
    return "these tasks wait for one another: "
        + String.join(" -> ", cycle)
        + ". Remove one of the dependencies.";
  }
}
