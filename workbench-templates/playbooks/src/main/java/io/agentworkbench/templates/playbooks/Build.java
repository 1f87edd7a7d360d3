package io.agentworkbench.templates.playbooks;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.Product;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.build.BuildWorkflow;
import io.agentworkbench.templates.playbooks.internal.build.TaskFiles;
import io.agentworkbench.templates.playbooks.internal.spec.Initializing;
import io.agentworkbench.templates.skills.SearchPath;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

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
 * <p>Its roles are planner, implementer, reviewer and tester. Its phases are:
 *
 * <ul>
 *   <li>Init: Takes the {@code [ ]} and {@code [/]} tasks, at most 300, and runs the checks. A
 *       cycle is an error.
 *   <li>Plan: Unless each task has {@code Files} and {@code Depends on} lines, a planner supplies
 *       them. It reads what prose says about order, and can add dependencies but not remove any. It
 *       joins tasks that can pass the checks only together, such as a failing test and its code.
 *   <li>Execute: Shows the order, which is the file's unless the list says otherwise. Then group
 *       after group: up to four tasks that wait for nothing and share no file. Each is developed
 *       and reviewed by itself. The boxes are ticked on the evidence.
 *   <li>Review: With {@code --qa}, a tester tries the whole feature. A P0 or P1 fails the build;
 *       the boxes stay ticked.
 * </ul>
 *
 * <p>A project without any rule file first gets one, as from {@link Init}. A task goes to the role
 * on its own or its parent's {@code Role:} line, or else to the planner's choice among the host's
 * roles; tasks that are joined go to the first that one of them has. Documents that the accepted
 * tasks have outdated are a last job, whose failure is an open issue.
 *
 * <p>A task gets one fix: for a P0, for a review that finds it incomplete, or for red checks. A fix
 * that changes a file is reviewed and checked again. P1 and P2 findings become open issues. An
 * implementer may ask once for more files, and then starts again with them.
 *
 * <p>A parent's box is ticked with its last required child. But a parent that has bullets of its
 * own, other than references such as {@code _Requirements:_}, or only optional children, is a task
 * too. It is built and reviewed after its required children, or with them if the planner joins
 * them. A task that is struck through counts as optional.
 *
 * <p>What happens if:
 *
 * <ul>
 *   <li>a task fails: Its box stays open, and the tasks that wait for it are not started.
 *   <li>a task is marked {@code [!]}: Neither it nor its dependants are started.
 *   <li>a group's checks are red: Its tasks face the checks one at a time, to find which is at
 *       fault.
 *   <li>a check was red at the start, you have not let it stay so, and the first group does not
 *       mend that: No further task is started.
 *   <li>an implementer reports a change that it did not make: The task fails.
 *   <li>an agent or a check writes outside the task's files, or an agent in the list, the documents
 *       beside it, the lessons or Workbench's configuration: The run is blocked.
 *   <li>a task's files change after its review, even by a formatter among the checks: They are
 *       reviewed again.
 *   <li>you reword a task after the build has read the list: It is built as it was read. Its box
 *       stays open, and an open issue says so.
 * </ul>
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
    private Optional<Product> product = Optional.empty();

    private Builder() {}

    /**
     * Takes a project's checks, and the prompts that it replaces below {@code .agents/workbench}.
     */
    public Builder project(Path root) {
      settings = settings.withProject(root);
      Product.ofProject(root).ifPresent(this::product);
      return this;
    }

    /** How to start the product, in which {@code --qa} then tries a checklist too. */
    public Builder product(Product start) {
      product = Optional.of(start);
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
              NAME,
              BuildRequest.class,
              BuildResult.class,
              new BuildWorkflow(
                  settings, product, concurrency, new Initializing(settings, Optional.empty())))
          .withDescription(DESCRIPTION);
    }
  }
}
