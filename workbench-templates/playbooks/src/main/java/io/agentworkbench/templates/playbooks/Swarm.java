package io.agentworkbench.templates.playbooks;

import io.agentworkbench.Workflow;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.swarm.SwarmStages;
import io.agentworkbench.templates.skills.SearchPath;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Has a coordinator split a goal, if that pays, among workers who each own their files. The results
 * are held together to the requirements and the checks. A conflict that no requirement settles goes
 * to a person.
 *
 * <pre>{@code
 * var swarm = Swarm.builder().checks("npm test").maxWorkers(3).build();
 * RunResult<SwarmResult> run = workbench.run(swarm, "Add CSV and PDF export");
 * }</pre>
 *
 * <p>Its roles are coordinator and implementer.
 *
 * <p>A split in which two workers share a file, or nobody has a requirement, goes back. A change to
 * a worker's files after it had finished is put to a person, and checks that change a file of no
 * worker block the run. A round that changes no file and decides no conflict gets no new review.
 * Workers that overlap in time are held to the union of their grants.
 */
public final class Swarm {
  /** The workflow's name. */
  public static final String NAME = "swarm";

  /** One line for listings. */
  public static final String DESCRIPTION =
      "Split a goal among workers with their own files, and reconcile the results.";

  private Swarm() {}

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Settings that hold for every run. A later call overrides an earlier one. Not thread-safe. */
  public static final class Builder {
    private PlaybookSettings settings = PlaybookSettings.defaults();
    private int maxWorkers = 4;
    private int maxRepairs = 2;

    private Builder() {}

    /** The most workers that the coordinator may name; 4 by default. */
    public Builder maxWorkers(int workers) {
      maxWorkers = PlaybookSettings.atLeastOne("maxWorkers", workers);
      return this;
    }

    /**
     * The most rounds of deciding conflicts and mending before the run is blocked; 2 by default.
     */
    public Builder maxRepairs(int rounds) {
      maxRepairs = PlaybookSettings.atLeastOne("maxRepairs", rounds);
      return this;
    }

    /**
     * The longest that one agent call, or one run of the checks, may take; 30 minutes by default.
     */
    public Builder timeBudget(Duration budget) {
      settings = settings.withTimeBudget(budget);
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

    /**
     * Takes a project's checks, and the prompts that it replaces below {@code .agents/workbench}.
     */
    public Builder project(Path root) {
      settings = settings.withProject(root);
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

    /** Reads the prompts, and lays out the workflow. */
    public Workflow<String, SwarmResult> build() {
      return Workflow.define(
              NAME,
              String.class,
              SwarmResult.class,
              new SwarmStages(settings, maxWorkers, maxRepairs))
          .withDescription(DESCRIPTION);
    }
  }
}
