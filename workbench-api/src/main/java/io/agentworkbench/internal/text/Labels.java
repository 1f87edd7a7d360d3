package io.agentworkbench.internal.text;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells the labels that a host or a user gave a run from those that Workbench keeps for itself. */
public final class Labels {
  private static final List<String> RESERVED = List.of("amendment.", "cli.", "demo.", "temporal.");

  private Labels() {}

  public static boolean reserved(String name) {
    return RESERVED.stream().anyMatch(name::startsWith);
  }

  public static Map<String, String> given(Map<String, String> all) {
    Map<String, String> given = new TreeMap<>(all);
    given.keySet().removeIf(Labels::reserved);
    return Collections.unmodifiableMap(given);
  }
}
