package io.agentworkbench.templates.blocks.internal;

/** How much a finding weighs, the gravest first. */
public enum Severity {
  /** It blocks a release. */
  P0,
  /** A clear defect. */
  P1,
  /** Advice, which never starts a fix round. */
  P2;

  public boolean blocks() {
    return this != P2;
  }
}
