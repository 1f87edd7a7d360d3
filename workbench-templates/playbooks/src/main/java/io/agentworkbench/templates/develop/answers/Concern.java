package io.agentworkbench.templates.develop.answers;

import java.util.Locale;

/** Something at stake in a change. Any one makes it L2, and some add a tester or a reviewer. */
public enum Concern {
  USER_VISIBLE_BEHAVIOUR,
  PUBLIC_API,
  DATA_OR_SCHEMA,
  CORE_CONTRACT,
  CROSS_MODULE,
  KEY_DEPENDENCY,
  MAJOR_ARCHITECTURE,
  SECURITY,
  CONCURRENCY_OR_TRANSACTIONS,
  MIGRATION,
  BREAKING_OR_HARD_TO_UNDO,
  BINARY_FILE,
  HIGH_RISK;

  /** The name as words in a sentence. */
  public String words() {
    return name()
        .toLowerCase(Locale.ROOT)
        .replace('_', ' ')
        .replace("api", "API")
        .replace("user visible", "user-visible");
  }
}
