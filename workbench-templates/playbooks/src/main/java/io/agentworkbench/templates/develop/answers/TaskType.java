package io.agentworkbench.templates.develop.answers;

/** The kinds of task. */
public enum TaskType {
  IMPLEMENT("Implement"),
  DEBUG("Debug"),
  TEST("Test"),
  DOCUMENTATION("Documentation"),
  VISUAL_IMPLEMENTATION("Visual Implementation"),
  RESEARCH("Research"),
  PLAN("Plan/Architecture"),
  REVIEW("Review"),
  ISSUE("Issue/Ticket"),
  MIXED("Mixed");

  private final String title;

  TaskType(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
