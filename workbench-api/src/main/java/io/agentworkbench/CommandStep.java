package io.agentworkbench;

import java.time.Duration;

/**
 * A program run in the workspace.
 *
 * <p>A condition that reads only the printed text does not judge a non-zero exit, and the run then
 * fails before its next effect. If the gate or condition that would judge it is never reached, the
 * exit is recorded as a tolerated failure.
 *
 * <p>It runs without a shell and with empty standard input; a check or a critic also with {@code
 * CI=true}. Past 64 MiB of output the step fails, and a prompt gets only the two ends of more than
 * 262,144 characters.
 *
 * <p>Only Workbench implements this interface.
 */
public interface CommandStep extends Ref<CommandResult> {
  /** Safe to run again after a crash interrupted it. Otherwise the user is asked first. */
  CommandStep repeatable();

  /** Paths that it changes, so that an agent running beside it is not blamed for them. */
  CommandStep mayWrite(String... patterns);

  /** Files that it must write. They are indexed as artifacts; a missing one fails the step. */
  CommandStep produces(String... paths);

  /**
   * Runs it in the sandbox without a network. Where there is no sandbox it fails, unless the host
   * has turned that off.
   */
  CommandStep offline();

  /** The longest that it may take. Then its processes are ended and the step fails. */
  CommandStep timeout(Duration timeout);

  /** A non-zero exit fails the step even if a later step judges the result. */
  CommandStep mustSucceed();

  /**
   * A non-zero exit is a value also for a step that only passes it on, such as an agent that is to
   * explain it. To ignore the result altogether, use {@link Flow#attempt}.
   */
  CommandStep mayFail();

  /**
   * Judges each result, whatever its exit code; a rejection runs the command again. It must be
   * repeatable or a check. A critic that passes a non-zero exit does not excuse it.
   */
  CommandStep critic(Critic<? super CommandResult> critic);

  /** Reruns allowed after rejections, as for {@link AgentStep#retries}. */
  CommandStep retries(int retries);
}
