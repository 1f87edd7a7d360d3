package io.agentworkbench.agents.internal;

/** How a process ended, with the end of what it wrote to standard error. */
record Exit(int code, String stderr) {
  private static final int FIRST_SIGNAL = 129;

  /**
   * Whether it could not be executed. A script ends with the same codes if a command in it fails.
   */
  boolean neverRan() {
    return (code == 1 && stderr.matches("bwrap: .*\n"))
        || ((code == 126 || code == 127) && stderr.matches("(?s)(\\S*/)?(setsid|env): .*"));
  }

  boolean signalled() {
    return code >= FIRST_SIGNAL;
  }

  @Override
  public String toString() {
    return "exit code " + code + (stderr.isBlank() ? "" : ": " + Faults.ending(stderr));
  }
}
