package io.agentworkbench.cli.internal;

import io.agentworkbench.run.RunResult;

/** The command's exit codes. */
public final class Exit {
  public static final int OK = 0;
  public static final int FAILED = 1;
  public static final int USAGE = 2;
  public static final int BLOCKED = 3;
  public static final int WAITING = 4;
  public static final int INCOMPLETE = 5;
  public static final int CANCELLED = 130;

  private Exit() {}

  public static int of(RunResult<?> run) {
    return switch (run.status()) {
      case COMPLETED ->
          run.unhandledFailures().isEmpty()
                  && run.notes().stream().noneMatch(note -> note.seenBy().isEmpty())
              ? OK
              : INCOMPLETE;
      case BLOCKED -> BLOCKED;
      case WAITING -> WAITING;
      case CANCELLED -> CANCELLED;
      case FAILED, SUSPENDED, RUNNING -> FAILED;
    };
  }
}
