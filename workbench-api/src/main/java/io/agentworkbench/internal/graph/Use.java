package io.agentworkbench.internal.graph;

/** How far later steps go with a value. Each constant includes those before it. */
public enum Use {
  /** Nothing reads it. */
  NONE,
  /** It is saved, posted or shown to a person. */
  SHOWN,
  /** It is given to an agent, a program, an action or the workflow's caller. */
  PASSED_ON,
  /** A gate, a condition or a loop's end depends on it. */
  JUDGED;

  public boolean atLeast(Use other) {
    return compareTo(other) >= 0;
  }

  public Use max(Use other) {
    return atLeast(other) ? this : other;
  }

  public Use min(Use other) {
    return atLeast(other) ? other : this;
  }
}
