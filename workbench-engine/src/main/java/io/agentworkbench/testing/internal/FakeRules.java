package io.agentworkbench.testing.internal;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The parts that a test has scripted for one kind of call. */
public final class FakeRules<Q, A> {
  /** The name that matches whatever no other part does. */
  public static final String ANY = "*";

  private record Part<Q, A>(
      boolean fallback, Predicate<Q> matches, ScriptedCalls<Q, A> turns, AtomicBoolean matched) {}

  private final LinkedHashMap<String, Part<Q, A>> parts = new LinkedHashMap<>();

  /** Adds a part, which goes before the earlier ones and replaces one of the same name. */
  public void add(String method, String name, Predicate<Q> matches, ScriptedCalls<Q, A> turns) {
    parts.putFirst(
        method + "(\"" + name + "\")",
        new Part<>(name.equals(ANY), matches, turns, new AtomicBoolean()));
  }

  Optional<ScriptedCalls<Q, A>> find(Q request) {
    List<Part<Q, A>> matching =
        parts.values().stream().filter(part -> part.matches.test(request)).toList();
    matching.forEach(part -> part.matched.set(true));
    return matching.stream().min(Comparator.comparing(Part::fallback)).map(Part::turns);
  }

  /** The parts that have choices, and that no call has matched so far. */
  Stream<String> unexplored() {
    return parts.entrySet().stream()
        .filter(part -> part.getValue().turns.hasChoices() && !part.getValue().matched.get())
        .map(Map.Entry::getKey);
  }

  void requireFinished() {
    parts.forEach((name, part) -> part.turns.requireFinished(name));
  }
}
