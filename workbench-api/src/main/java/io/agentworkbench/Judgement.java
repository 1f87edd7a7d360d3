package io.agentworkbench;

/** What a gate's rule or a critic found, and why. */
public record Judgement(Status status, String evidence) {
  /** Only {@code PASS} lets anything through. */
  public enum Status {
    PASS,
    FAIL,
    UNCHECKED
  }

  /** The rule holds. */
  public static Judgement pass(String evidence) {
    return new Judgement(Status.PASS, evidence);
  }

  /** The rule does not apply here. It lets the run through, and is never shown as verified. */
  public static Judgement notNeeded() {
    return pass("N/A");
  }

  /** The rule is broken. A critic's evidence goes back to the agent. */
  public static Judgement fail(String evidence) {
    return new Judgement(Status.FAIL, evidence);
  }

  /** The rule could not be judged, which is not the same as finding nothing wrong. */
  public static Judgement unchecked(String reason) {
    return new Judgement(Status.UNCHECKED, reason);
  }

  /** False both for a failure and for a rule that could not be judged. */
  public boolean passed() {
    return status == Status.PASS;
  }

  /** False for {@link #notNeeded()}. */
  public boolean applies() {
    return !equals(notNeeded());
  }
}
