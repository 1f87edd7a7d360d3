package io.agentworkbench.templates.playbooks;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.config.internal.Sections;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.goal.GoalLoop;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.workspace.FileChange;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Keeps an agent working towards a goal. Whenever it stops, a read-only reviewer in a session of
 * its own judges all that has changed, commits included, and findings send the agent back.
 *
 * <pre>{@code
 * RunResult<GoalResult> run = workbench.run(Goal.builder().build(), "Make the importer stream");
 * GoalResult result = GoalResult.of(run);
 * }</pre>
 *
 * <p>A run completes only if the last review is clean. Its roles are implementer and reviewer.
 */
public final class Goal {
  /** The workflow's name, and its section in the project's configuration. */
  public static final String NAME = "goal";

  /** One line for listings. */
  public static final String DESCRIPTION =
      "Keep an agent at a goal until an independent review is clean.";

  /**
   * Changes that were made outside the engine, and the goal that they are to reach.
   *
   * @param originals a folder with the changed files as they were before. With it, the original
   *     tests are run on the new code; without, a test file that has lost lines is a doubt.
   */
  public record Attempt(String goal, List<FileChange> changes, Optional<String> originals) {
    public Attempt {
      changes = List.copyOf(changes);
    }

    /** An attempt of which only the patches are known. */
    public Attempt(String goal, List<FileChange> changes) {
      this(goal, changes, Optional.empty());
    }
  }

  private Goal() {}

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Settings that hold for every run. A later call overrides an earlier one. Not thread-safe. */
  public static final class Builder {
    private PlaybookSettings settings = PlaybookSettings.defaults();
    private int maxRounds = 3;

    private Builder() {}

    /**
     * Takes a project's checks, its {@code goal} section, and the prompts that it replaces below
     * {@code .agents/workbench}.
     *
     * @throws WorkbenchException naming the file and line of a wrong setting
     */
    public Builder project(Path root) {
      settings = settings.withProject(root);
      YamlNode section = Sections.read(root, NAME).allowKeys("maxRounds", "timeBudget");
      section.get("maxRounds").integer(0, 100).ifPresent(this::maxRounds);
      section.get("timeBudget").duration().ifPresent(this::timeBudget);
      section.throwIfProblems();
      return this;
    }

    /** Shell lines that run before each review; none by default. One that fails is a finding. */
    public Builder checks(String... commands) {
      settings = settings.withChecks(List.of(commands));
      return this;
    }

    /**
     * The test files that a change may alter or remove without a question, as {@linkplain
     * io.agentworkbench.AgentStep patterns}; none by default.
     */
    public Builder mayChangeTests(String... patterns) {
      settings = settings.withMayChangeTests(List.of(patterns));
      return this;
    }

    /** How often findings send the agent back; 3 by default. */
    public Builder maxRounds(int rounds) {
      if (rounds < 0) {
        throw new WorkbenchException("The rounds cannot be negative: " + rounds + ".");
      }
      maxRounds = rounds;
      return this;
    }

    /**
     * The bound in force, for a caller of {@link #buildReview} that sends the agent back itself.
     */
    public int maxRounds() {
      return maxRounds;
    }

    /**
     * The longest that one agent call, or one run of the checks, may take; 30 minutes by default.
     */
    public Builder timeBudget(Duration budget) {
      settings = settings.withTimeBudget(budget);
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

    /** The whole loop, from the goal's text. */
    public Workflow<String, GoalResult> build() {
      return Workflow.define(NAME, String.class, GoalResult.class, loop()::pursue)
          .withDescription(DESCRIPTION);
    }

    /** One review and nothing else, for an agent that works outside the engine. */
    public Workflow<Attempt, GoalResult> buildReview() {
      return Workflow.define("goal-review", Attempt.class, GoalResult.class, loop()::reviewOnce);
    }

    private GoalLoop loop() {
      return new GoalLoop(settings, maxRounds);
    }
  }
}
