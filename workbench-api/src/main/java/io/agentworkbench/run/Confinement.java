package io.agentworkbench.run;

/** What kept a process of a run from the rest of the machine. */
public enum Confinement {
  /** Workbench's own sandbox. */
  BUBBLEWRAP,
  /** The {@link io.agentworkbench.spi.Launcher} that the host supplied. */
  HOST,
  /** The agent program's own sandbox, which covers only the commands that its agent runs. */
  AGENT_PROGRAM,
  /** Nothing: it could do all that its user can. */
  NONE
}
