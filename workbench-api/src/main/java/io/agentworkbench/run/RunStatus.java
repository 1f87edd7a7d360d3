package io.agentworkbench.run;

/** Where a run stands. Every status but {@code RUNNING} can be resumed. */
public enum RunStatus {
  /** A process is driving it. */
  RUNNING,
  /** It rests until a person replies, a signal comes or a time is reached. */
  WAITING,
  /** Its engine was closed, or its process died. */
  SUSPENDED,
  /** It reached its end. Failures that the workflow tolerated are still listed. */
  COMPLETED,
  /** A gate, an approval, a loop's bound or a workspace rule stopped it. */
  BLOCKED,
  /** A step failed, a limit is spent, or a fatal error stopped it. */
  FAILED,
  /** Someone cancelled it. */
  CANCELLED
}
