package io.agentworkbench.templates.tasks.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Puts dependencies in order, or finds a circle of them. */
public final class Cycles {
  private Cycles() {}

  /**
   * One circle, with its first member again at the end; empty if there is none.
   *
   * @param needs what each member waits for; anything that is no key waits for nothing
   */
  public static List<String> find(Map<String, List<String>> needs) {
    return walk(needs, new HashSet<>());
  }

  /**
   * What each member waits for, in an order that can be run: all that it needs, and the nearest of
   * those that it follows, unless a need puts them later.
   *
   * @param needs free of circles, and in the order of the file
   */
  public static Map<String, List<String>> merge(
      Map<String, List<String>> needs, BiPredicate<String, String> follows) {
    Set<String> sorted = new LinkedHashSet<>();
    walk(needs, sorted);
    SequencedMap<String, List<String>> waits = new LinkedHashMap<>();
    Map<String, Set<String>> behind = new HashMap<>();
    for (String member : sorted) {
      List<String> own = new ArrayList<>(needs.getOrDefault(member, List.of()));
      Set<String> all = new HashSet<>();
      for (String other : waits.sequencedKeySet().reversed()) {
        boolean needed = own.contains(other);
        if ((needed || follows.test(member, other)) && all.add(other)) {
          all.addAll(behind.getOrDefault(other, Set.of()));
          if (!needed) {
            own.addFirst(other);
          }
        }
      }
      waits.put(member, own);
      behind.put(member, all);
    }
    return waits;
  }

  private static List<String> walk(Map<String, List<String>> needs, Set<String> free) {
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
