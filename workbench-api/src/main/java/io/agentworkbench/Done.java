package io.agentworkbench;

/** The value of a body, an action or a workflow that has nothing to give. */
public enum Done {
  DONE
}
