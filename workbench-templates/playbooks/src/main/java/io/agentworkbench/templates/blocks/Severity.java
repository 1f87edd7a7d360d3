package io.agentworkbench.templates.blocks;

/** How much a finding weighs, the gravest first. */
public enum Severity {
  /** It blocks a release. */
  P0,
  /** A clear defect. */
  P1,
  /** Advice, which never starts a fix round. */
  P2;

  /** Whether a finding of this weight sends the work back. */
  public boolean blocks() {
    return this != P2;
  }
}
