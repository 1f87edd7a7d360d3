package io.agentworkbench.templates.playbooks;

import io.agentworkbench.Workflow;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.spec.Specifying;
import io.agentworkbench.templates.skills.SearchPath;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Turns a goal into {@code PLAN.md} and, for each feature, {@code requirements.md}, {@code
 * design.md} and {@code tasks.md} below {@code specs/}. It first asks about what is unclear. When a
 * document is edited, those after it are derived again; a run with an empty goal does only that.
 *
 * <pre>{@code
 * var spec = Spec.builder().mode(Spec.Mode.LIGHT).build();
 * SpecResult result = workbench.run(spec, "Let users export their notes").output();
 * }</pre>
 *
 * <p>Its one role is planner.
 */
public final class Spec {
  /** The workflow's name. */
  public static final String NAME = "spec";

  /** One line for listings. */
  public static final String DESCRIPTION =
      "Turn a goal into a plan, requirements, a design and tasks.md.";

  /** How much ceremony a specification gets. */
  public enum Mode {
    /** A person approves each document, and requirements are EARS sentences. */
    STRICT,
    /** No approvals; GIVEN/WHEN/THEN scenarios, for only what the change alters. */
    LIGHT
  }

  private Spec() {}

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Settings that hold for every run. A later call overrides an earlier one. Not thread-safe. */
  public static final class Builder {
    private PlaybookSettings settings = PlaybookSettings.defaults();
    private Mode mode = Mode.STRICT;

    private Builder() {}

    /** Takes the prompts that a project replaces below {@code .agents/workbench}. */
    public Builder project(Path root) {
      settings = settings.withProject(root);
      return this;
    }

    /** Strict by default. */
    public Builder mode(Mode ceremony) {
      mode = ceremony;
      return this;
    }

    /** Where the steps' skills are looked for after the workspace, such as the user's home. */
    public Builder skillPath(SearchPath places) {
      settings = settings.withSkillPath(places);
      return this;
    }

    /** A folder whose {@code prompts/} replace the bundled files. */
    public Builder texts(Path folder) {
      settings = settings.withTexts(folder);
      return this;
    }

    /** The longest that one agent call may take; 30 minutes by default. */
    public Builder timeBudget(Duration budget) {
      settings = settings.withTimeBudget(budget);
      return this;
    }

    /** Reads the prompts, and lays out the workflow. */
    public Workflow<String, SpecResult> build() {
      return Workflow.define(
              NAME, String.class, SpecResult.class, new Specifying(settings, mode == Mode.STRICT))
          .withDescription(DESCRIPTION);
    }
  }
}
