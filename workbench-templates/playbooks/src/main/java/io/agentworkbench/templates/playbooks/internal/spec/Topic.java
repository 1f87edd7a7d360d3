package io.agentworkbench.templates.playbooks.internal.spec;

import java.util.Locale;
import java.util.regex.Pattern;

/** What a project's rules should cover. */
public enum Topic {
  STACK("stack|technolog"),
  LAYOUT("layout|structure|architecture"),
  COMMANDS("commands|build"),
  CONVENTIONS("conventions|style"),
  TESTING("\\btest");

  private final String heading;

  Topic(String words) {
    heading = "(?im)^#{1,3}\\h.*(?:" + words + ")";
  }

  /** Whether existing rules have a section on it. The agent judges the ones that are not plain. */
  boolean coveredBy(String rules) {
    return Pattern.compile(heading).matcher(rules).find();
  }

  String title() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }

  String file() {
    return name().toLowerCase(Locale.ROOT) + ".md";
  }
}
