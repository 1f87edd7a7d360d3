package io.agentworkbench.templates.playbooks;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.config.internal.Sections;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.everyday.BugFix;
import io.agentworkbench.templates.playbooks.internal.everyday.FeatureDevelopment;
import io.agentworkbench.templates.playbooks.internal.everyday.PlanAndResearch;
import io.agentworkbench.templates.playbooks.internal.everyday.SessionArchive;
import io.agentworkbench.templates.skills.SearchPath;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Four playbooks for daily work. Each starts by reading {@code task_plan.md}, {@code findings.md},
 * {@code progress.md} and {@code bugs.md}, and adds to them as it goes. Code writes these notes;
 * agents cannot.
 *
 * <pre>{@code
 * var bugFix = Everyday.builder().checks("mvn -q verify").bugFix();
 * RunResult<TestedChange> run = workbench.run(bugFix, "Dates before 1970 are shown as today");
 * }</pre>
 *
 * <p>Their roles are main, repo-researcher, tester, implementer and reviewer.
 *
 * <p>The working notes are {@code task_plan.md} (goal, criteria, design, and a box for each stage),
 * {@code findings.md} (what was learned, approaches, risks and questions), {@code progress.md}
 * (each run of the checks, verification, review and handover) and {@code bugs.md} (symptom, cause,
 * reproduction, each diagnosis, and the time of the fix). Entries are appended with their time and
 * run, and no verdict is read back from them. They must be UTF-8, under 1,000,000 bytes and not
 * links; otherwise the run fails before any agent starts. Agents are shown the last 20,000
 * characters of each.
 */
public final class Everyday {
  /** Their section in the project's configuration. */
  public static final String SECTION = "everyday";

  private Everyday() {}

  /** Starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Settings that hold for every run. A later call overrides an earlier one. Not thread-safe. */
  public static final class Builder {
    private PlaybookSettings settings = PlaybookSettings.defaults();

    private String notesFolder = "";

    private Builder() {}

    /**
     * Takes a project's checks, its {@code everyday} section, and the prompts that it replaces
     * below {@code .agents/workbench}.
     *
     * @throws WorkbenchException naming the file and line of a wrong setting
     */
    public Builder project(Path root) {
      settings = settings.withProject(root);
      YamlNode section = Sections.read(root, SECTION).allowKeys("notesFolder", "timeBudget");
      section.get("timeBudget").duration().ifPresent(this::timeBudget);
      try {
        section.get("notesFolder").text().ifPresent(this::notesFolder);
      } catch (WorkbenchException e) {
        section.get("notesFolder").problem(String.valueOf(e.getMessage()));
      }
      section.throwIfProblems();
      return this;
    }

    /** Shell lines that run the tests. With none, they are proposed from the build file. */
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

    /** Where the notes are, as a path from the workspace's root; by default that root. */
    public Builder notesFolder(String folder) {
      String path = folder.replaceFirst("^\\.(/|$)", "").replaceFirst("(?<=.)/$", "");
      if (!path.isEmpty() && !ConfinedPaths.isPlain(path)) {
        throw new WorkbenchException(
            "The notes' folder must be inside the workspace, such as docs/notes, not "
                + folder
                + ".");
      }
      notesFolder = path.isEmpty() ? "" : path + "/";
      return this;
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

    /**
     * {@code feature-development}. It blocks unless the engine sees the new test fail and later
     * pass, and after five repairs.
     */
    public Workflow<FeatureRequest, TestedChange> featureDevelopment() {
      return Workflow.define(
              "feature-development",
              FeatureRequest.class,
              TestedChange.class,
              new FeatureDevelopment(settings, notesFolder))
          .withDescription("Build a feature test first: plan, design, red, green, verify, review.");
    }

    /** {@code bug-fix}, from a report of the bug. It blocks as {@link #featureDevelopment} does. */
    public Workflow<String, TestedChange> bugFix() {
      return Workflow.define(
              "bug-fix", String.class, TestedChange.class, new BugFix(settings, notesFolder))
          .withDescription(
              "Diagnose a bug, show it with a failing test, and make the smallest fix.");
    }

    /** {@code plan-and-research}, from a problem. It changes nothing but the notes. */
    public Workflow<String, StagedPlan> planAndResearch() {
      return Workflow.define(
              "plan-and-research",
              String.class,
              StagedPlan.class,
              new PlanAndResearch(settings, notesFolder))
          .withDescription(
              "Explore a problem and leave findings and a staged plan; change no code.");
    }

    /** {@code session-archive}. It ticks a task only while the checks pass. */
    public Workflow<ArchiveRequest, Handover> sessionArchive() {
      return Workflow.define(
              "session-archive",
              ArchiveRequest.class,
              Handover.class,
              new SessionArchive(settings, notesFolder))
          .withDescription("Bring the working notes up to date and write a handover.");
    }
  }
}
