package io.agentworkbench;

/**
 * The kinds of step, each named after its method of {@link Flow}; a check is a {@code COMMAND},
 * {@code update} and {@code runIf} are a {@code WHEN}, and {@code forEach} is a {@code PIPELINE}.
 * Later releases may add to them.
 */
public enum StepKind {
  AGENT,
  COMMAND,
  TASK,
  TOOL,
  PARALLEL,
  PIPELINE,
  WHEN,
  BRANCH,
  LOOP,
  GROUP,
  ATTEMPT,
  BLOCKED,
  GATE,
  ASK,
  APPROVAL,
  ARTIFACT,
  REPORT,
  NOTIFY,
  CALL,
  SCRIPT,
  WORKTREE,
  INTEGRATE,
  DELIVER,
  BLOCK_IF,
  TOLERATE,
  SLEEP,
  SIGNAL,
  RACE
}
