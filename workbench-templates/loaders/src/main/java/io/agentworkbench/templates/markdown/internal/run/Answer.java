package io.agentworkbench.templates.markdown.internal.run;

import io.agentworkbench.Judgement;
import java.util.List;

/** What the agent of a step reports. */
public record Answer(Status status, String summary, List<String> files) {
  /** The prompt explains each. */
  public enum Status {
    DONE,
    FAILED,
    NOT_APPLICABLE,
    NEEDS_USER,
    COMMAND_REFUSED
  }

  boolean done() {
    return status == Status.DONE;
  }

  boolean waits() {
    return status == Status.NEEDS_USER || status == Status.COMMAND_REFUSED;
  }

  Judgement judge() {
    if (status == Status.FAILED) {
      return Judgement.fail("The agent reports that the step failed: " + summary);
    }
    return status != Status.DONE && summary.isBlank()
        ? Judgement.fail("The agent reports " + status + " without saying why.")
        : Judgement.pass("");
  }
}
