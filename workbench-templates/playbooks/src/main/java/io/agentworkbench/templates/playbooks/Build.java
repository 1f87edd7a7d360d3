package io.agentworkbench.templates.playbooks;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.build.BuildWorkflow;
import io.agentworkbench.templates.playbooks.internal.build.TaskFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Works through a task list such as {@code tasks.md}. Tasks go in the order of their dependencies,
 * side by side where their files differ. A box is ticked once the task's diff has been reviewed and
 * the checks pass with it. A task that fails holds back only those that depend on it; the run then
 * completes, and has not {@linkplain RunResult#succeeded succeeded}.
 *
 * <pre>{@code
 * var build = Build.builder().checks("mvn -q verify").build();
 * BuildResult result = workbench.run(build, BuildRequest.of("specs/login")).output();
 * }</pre>
 *
 * <p>Its roles are planner, implementer, reviewer and tester.
 */
public final class Build {
  /** The workflow's name. */
  public static final String NAME = "build";

  /** One line for listings. */
  public static final String DESCRIPTION =
      "Work through tasks.md in dependency order: develop, review, check, tick.";

  private Build() {}

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * The path, from the project's root, of the task list that a run would take.
   *
   * @param list as in {@link BuildRequest#list}
   * @throws WorkbenchException if there is none, or if none is named and several have open tasks
   */
  public static String findList(Path project, String list) {
    return TaskFiles.find(project, list);
  }

  /** Settings that hold for every run. A later call overrides an earlier one. Not thread-safe. */
  public static final class Builder {
    private PlaybookSettings settings = PlaybookSettings.defaults();
    private int concurrency = 4;

    private Builder() {}

    /**
     * Takes a project's checks, and the prompts that it replaces below {@code .agents/workbench}.
     */
    public Builder project(Path root) {
      settings = settings.withProject(root);
      return this;
    }

    /** Shell lines that must exit with 0. With none, they are proposed from the build file. */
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

    /** The most tasks in one group; 4 by default. */
    public Builder concurrency(int tasks) {
      concurrency = PlaybookSettings.atLeastOne("concurrency", tasks);
      return this;
    }

    /** A folder whose {@code prompts/} replace the bundled files. */
    public Builder texts(Path folder) {
      settings = settings.withTexts(folder);
      return this;
    }

    /**
     * The longest that one agent call, or one run of the checks, may take; 30 minutes by default.
     */
    public Builder timeBudget(Duration budget) {
      settings = settings.withTimeBudget(budget);
      return this;
    }

    /** Reads the prompts, and lays out the workflow. */
    public Workflow<BuildRequest, BuildResult> build() {
      return Workflow.define(
              NAME, BuildRequest.class, BuildResult.class, new BuildWorkflow(settings, concurrency))
          .withDescription(DESCRIPTION);
    }
  }
}
