package io.agentworkbench.templates.develop.internal.policy;

/** The steps by which a run's verdict is told. */
public final class Outcomes {
  /** The approval that a run may wait at. */
  public static final String DEVELOPER_REVIEW = "developer-review";

  /** The approval before any work, if the user has asked for it. */
  public static final String PLAN_REVIEW = "plan-review";

  /** The last gate. */
  public static final String ACCEPTANCE = "acceptance";

  private Outcomes() {}
}
