package io.agentworkbench;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * A request for a person's approval. Anything but an approval blocks the run, unless the step says
 * {@link #mayRefuse}.
 *
 * <p>Once it has a reply, neither its reminder nor its escalation begins. If either fails, the
 * question stays open and the failure is tolerated.
 *
 * <p>Only Workbench implements this interface.
 */
public interface ApprovalStep extends Ref<Reply> {
  /** What the person is asked. The default names the step. */
  default ApprovalStep question(String question) {
    return question(Ref.of(question));
  }

  /** The same with a computed question. */
  ApprovalStep question(Ref<String> question);

  /** What is being approved. If it changes, the person is asked again. */
  default ApprovalStep showing(Ref<?> data) {
    return showing("subject", data);
  }

  /** The same under a label of your own. Each call adds to what is shown. */
  ApprovalStep showing(String label, Ref<?> data);

  /** The approval covers the workspace as it is when asked, and lapses if someone then edits it. */
  ApprovalStep boundToWorkspace();

  /**
   * The run goes on after a refusal, and later steps must look at {@link Reply#approved}. If the
   * reply is never used, or only saved or shown, a refusal still blocks.
   */
  ApprovalStep mayRefuse();

  /** How long the question stays open. Then the run is blocked: silence never approves. */
  ApprovalStep timeout(Duration timeout);

  /** Posts a message to the host's inbox if nobody has replied this long after it was asked. */
  ApprovalStep remindAfter(Duration delay);

  /**
   * Runs these steps instead, such as a task that sends a mail. The question stays open, and a
   * reply stops them. If they fail, that is a tolerated failure. Each call adds a reminder.
   */
  ApprovalStep remindAfter(Duration delay, Consumer<Flow> steps);

  /**
   * Runs {@code escalation} if nobody has replied this long after it was asked. The question stays
   * open, and the first reply counts: its own, or the escalation's value. That may be a refusal of
   * the workflow's making, but it approves only if an approval step inside has given it. If it
   * fails, that is a tolerated failure; if it is blocked, so is this step.
   */
  ApprovalStep escalateAfter(Duration delay, Body<Reply> escalation);
}
