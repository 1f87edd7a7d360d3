package io.agentworkbench.run;

import io.agentworkbench.WorkbenchException;

/**
 * A request does not fit the present state of a run: its id is taken, it is being driven, its
 * question no longer waits, or another run is writing in its workspace. The request has changed
 * nothing. A web host would answer 409.
 */
public final class ConflictException extends WorkbenchException {
  private static final long serialVersionUID = 1;

  /** The message says what stands in the way. */
  public ConflictException(String message) {
    super(message);
  }
}
