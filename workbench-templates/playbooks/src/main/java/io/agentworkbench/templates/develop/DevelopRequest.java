package io.agentworkbench.templates.develop;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.WorkbenchException;
import java.util.List;

/** What one run of {@link Develop} is asked to do. In JSON, only the goal is needed. */
public record DevelopRequest(
    @JsonPropertyDescription("What should be done, in any language.") String goal,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription("Shell lines that must exit with 0, in place of the project's.")
        List<String> checks,
    @JsonProperty(defaultValue = "false")
        @JsonPropertyDescription("Lets the reviewer be of the implementer's model family.")
        boolean allowSameFamilyReview,
    @JsonProperty(defaultValue = "false")
        @JsonPropertyDescription("Asks for a developer review whatever the change.")
        boolean developerReview,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "Files with uncommitted work that the task may change without asking.")
        List<String> mayChange,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription("Makes it a visual task, with these states to match.")
        List<Screen> screens,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription("Tests that the task may alter or remove without asking.")
        List<String> mayChangeTests,
    @JsonProperty(defaultValue = "false")
        @JsonPropertyDescription(
            "Waits for your approval of the plan and the criteria before anything is written.")
        boolean reviewPlan) {
  public DevelopRequest {
    mayChangeTests = mayChangeTests == null ? List.of() : List.copyOf(mayChangeTests);
    if (goal == null || goal.isBlank()) {
      throw new WorkbenchException("develop needs a goal. Say what should be done.");
    }
    checks = checks == null ? List.of() : List.copyOf(checks);
    mayChange = mayChange == null ? List.of() : List.copyOf(mayChange);
    screens = screens == null ? List.of() : List.copyOf(screens);
  }

  /** A task with the project's own settings. */
  public static DevelopRequest of(String goal) {
    return new DevelopRequest(
        goal, List.of(), false, false, List.of(), List.of(), List.of(), false);
  }

  /** A copy with these shell lines in place of the project's checks. */
  public DevelopRequest withChecks(List<String> commands) {
    return new DevelopRequest(
        goal,
        commands,
        allowSameFamilyReview,
        developerReview,
        mayChange,
        screens,
        mayChangeTests,
        reviewPlan);
  }

  /** A copy whose reviewer may be of an author's family. */
  public DevelopRequest allowingSameFamilyReview() {
    return new DevelopRequest(
        goal, checks, true, developerReview, mayChange, screens, mayChangeTests, reviewPlan);
  }

  /** A copy that needs a developer's approval, whatever the change. */
  public DevelopRequest requiringDeveloperReview() {
    return new DevelopRequest(
        goal, checks, allowSameFamilyReview, true, mayChange, screens, mayChangeTests, reviewPlan);
  }

  /**
   * Authorises changes to these uncommitted files, as {@linkplain io.agentworkbench.AgentStep
   * patterns}. They are copied first.
   */
  public DevelopRequest withMayChange(List<String> patterns) {
    return new DevelopRequest(
        goal,
        checks,
        allowSameFamilyReview,
        developerReview,
        patterns,
        screens,
        mayChangeTests,
        reviewPlan);
  }

  /** A copy that is a visual task, whose pages must match these images. */
  public DevelopRequest withScreens(List<Screen> states) {
    return new DevelopRequest(
        goal,
        checks,
        allowSameFamilyReview,
        developerReview,
        mayChange,
        states,
        mayChangeTests,
        reviewPlan);
  }

  /**
   * A copy that may alter or remove the tests in these {@linkplain io.agentworkbench.AgentStep
   * patterns} without a question.
   */
  public DevelopRequest withMayChangeTests(List<String> patterns) {
    return new DevelopRequest(
        goal,
        checks,
        allowSameFamilyReview,
        developerReview,
        mayChange,
        screens,
        patterns,
        reviewPlan);
  }

  /** A copy that waits for approval of its plan and criteria before anything is written. */
  public DevelopRequest requiringPlanReview() {
    return new DevelopRequest(
        goal,
        checks,
        allowSameFamilyReview,
        developerReview,
        mayChange,
        screens,
        mayChangeTests,
        true);
  }
}
