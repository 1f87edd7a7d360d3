package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A role's commands, for programs that leave it to their host to judge a command line. */
final class AllowedCommands {
  private AllowedCommands() {}

  /**
   * Matches a command that starts with one of the prefixes, at a word's end, and that neither
   * chains, redirects nor substitutes after it. It means the same in Java and in JavaScript.
   */
  static String pattern(List<String> prefixes) {
    String choices =
        prefixes.stream()
            .map(String::strip)
            .filter(prefix -> !prefix.isEmpty())
            .map(prefix -> prefix.replaceAll("[\\\\^$.*+?()\\[\\]{}|]", "\\\\$0"))
            .collect(joining("|"));
    return choices.isEmpty() ? "(?!)" : "^(?:" + choices + ")(?: [^;&|<>`$()\\n\\r]*)?(?: 2>&1)?$";
  }

  /** Matches a command that one of these rules, such as "git push *" or "rm:*", is about. */
  static String denial(List<String> rules) {
    return rules.isEmpty()
        ? "(?!)"
        : rules.stream()
            .map(rule -> rule.strip().replaceFirst("[ :]\\*$", ""))
            .map(rule -> rule.replaceAll("[\\\\^$.+?()\\[\\]{}|]", "\\\\$0").replace("*", ".*"))
            .collect(joining("|", "^(?:", ")(?: |$)"));
  }

  static boolean allow(List<String> prefixes, String command) {
    return command.strip().matches(pattern(prefixes));
  }
}
