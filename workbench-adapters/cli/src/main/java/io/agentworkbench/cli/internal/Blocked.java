package io.agentworkbench.cli.internal;

import io.agentworkbench.WorkbenchException;

/** A command that was used rightly, but cannot go on until the user has settled something. */
public final class Blocked extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Blocked(WorkbenchException cause) {
    super(cause.getMessage(), cause);
  }
}
