package io.agentworkbench.agent;

import java.util.List;
import java.util.stream.Stream;

/** Compares entries such as "Bash" and "Bash(git diff *)". */
final class ToolEntries {
  private ToolEntries() {}

  /** Whether {@code wider} is that very entry, or the whole of its tool. */
  static boolean covers(String wider, String entry) {
    return wider.equalsIgnoreCase(entry)
        || wider.equalsIgnoreCase(entry.replaceFirst("(?s)\\(.*", ""));
  }

  /** What is left of a base's only tools under this role. */
  static List<String> only(Role role, List<String> base) {
    Stream<String> entries =
        role.onlyTools()
            .map(own -> Stream.concat(within(own, base), within(base, own)))
            .orElseGet(
                () ->
                    Stream.of(
                            base.stream(),
                            role.tools().stream(),
                            role.commands().stream().map(command -> "Bash(" + command + " *)"))
                        .flatMap(part -> part));
    return entries.distinct().toList();
  }

  private static Stream<String> within(List<String> entries, List<String> bounds) {
    return entries.stream()
        .filter(entry -> bounds.stream().anyMatch(wider -> covers(wider, entry)));
  }
}
