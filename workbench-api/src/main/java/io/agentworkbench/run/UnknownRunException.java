package io.agentworkbench.run;

import io.agentworkbench.WorkbenchException;

/** A request names a run that does not exist, or no longer does. A web host would answer 404. */
public final class UnknownRunException extends WorkbenchException {
  private static final long serialVersionUID = 1;

  /** The message names the run, and where it was looked for. */
  public UnknownRunException(String message) {
    super(message);
  }
}
