package io.agentworkbench.templates.develop.internal.state;

/** How much process a change gets. Main makes L0 and L1 changes itself. */
public enum Level {
  L0,
  L1,
  L2
}
