package io.agentworkbench.templates.playbooks.internal;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.internal.BuildFiles;
import io.agentworkbench.templates.blocks.internal.StepSkills;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import io.agentworkbench.templates.skills.ProjectRules;
import io.agentworkbench.templates.skills.SearchPath;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The settings that every playbook has, and the steps that follow from them.
 *
 * @param checks shell lines from the user; with none they are proposed from the build file
 * @param timeBudget the longest that one agent call, or one run of the checks, may take
 * @param skillPath where skills are looked for after the workspace
 */
public record PlaybookSettings(
    Texts texts,
    List<String> checks,
    Duration timeBudget,
    List<String> mayChangeTests,
    SearchPath skillPath) {
  /** What decides how work is judged, which the judged must not change. */
  public static final List<String> FILES = List.of(ProjectConfig.PATH, Texts.PROJECT_FOLDER);

  /** The same, and the lessons, for a playbook that keeps them. */
  public static final List<String> PROTECTED =
      Stream.concat(Stream.of(Memory.FILES), FILES.stream()).toList();

  private record Wanted(List<String> checks, boolean required) {}

  private static final Action<Wanted, Project> SURVEY =
      Action.of("find-checks-and-rules", Wanted.class, Project.class, PlaybookSettings::survey);

  /** The checks that count in a run, and the rule files that its agents are pointed to. */
  public record Project(List<String> checks, ProjectRules rules) {
    /** With rule files that have been written since. */
    public Project withRules(List<String> more) {
      return new Project(
          checks, new ProjectRules(Stream.concat(more.stream(), rules.files().stream()).toList()));
    }
  }

  public PlaybookSettings {
    if (checks.stream().anyMatch(String::isBlank)) {
      throw new WorkbenchException("One of the checks is an empty command, which checks nothing.");
    }
    if (!timeBudget.isPositive()) {
      throw new WorkbenchException("The time budget must be positive, not " + timeBudget + ".");
    }
  }

  public static PlaybookSettings defaults() {
    return new PlaybookSettings(
        Texts.bundled(), List.of(), Duration.ofMinutes(30), List.of(), SearchPath.empty());
  }

  public static int atLeastOne(String setting, int value) {
    if (value < 1) {
      throw new WorkbenchException(setting + " must be at least 1, not " + value + ".");
    }
    return value;
  }

  public PlaybookSettings withProject(Path root) {
    List<String> configured = ProjectConfig.load(root).checks();
    return new PlaybookSettings(
        Texts.ofProject(root),
        configured.isEmpty() ? checks : configured,
        timeBudget,
        mayChangeTests,
        skillPath);
  }

  public PlaybookSettings withTexts(Path folder) {
    return new PlaybookSettings(
        Texts.replacedFrom(folder), checks, timeBudget, mayChangeTests, skillPath);
  }

  public PlaybookSettings withChecks(List<String> commands) {
    return new PlaybookSettings(
        texts, List.copyOf(commands), timeBudget, mayChangeTests, skillPath);
  }

  public PlaybookSettings withTimeBudget(Duration budget) {
    return new PlaybookSettings(texts, checks, budget, mayChangeTests, skillPath);
  }

  public PlaybookSettings withMayChangeTests(List<String> patterns) {
    return new PlaybookSettings(texts, checks, timeBudget, List.copyOf(patterns), skillPath);
  }

  public PlaybookSettings withSkillPath(SearchPath places) {
    return new PlaybookSettings(texts, checks, timeBudget, mayChangeTests, places);
  }

  /** Finds the installed skills that suit the steps. */
  public Ref<StepSkills> skills(Flow flow) {
    return flow.task(
            "skills",
            Ref.done(),
            StepSkills.class,
            (unused, context) -> StepSkills.find(context.workspace().root(), skillPath, List.of()))
        .repeatable();
  }

  /** These checks, with the time budget and the user's consent. */
  public Checks applyTo(Checks plain) {
    return plain.timeout(timeBudget).mayChangeTests(Ref.of(mayChangeTests));
  }

  /** Fails, before anything is spent, if there is nothing to check the work with. */
  public Ref<Project> project(Flow flow) {
    return project(flow, true);
  }

  public Ref<Project> project(Flow flow, boolean needsChecks) {
    return flow.task("project", SURVEY, Ref.of(new Wanted(checks, needsChecks))).repeatable();
  }

  private static Project survey(Wanted wanted, ActionContext context) throws IOException {
    Path root = context.workspace().root();
    List<String> checks =
        wanted.checks().isEmpty() ? BuildFiles.proposeChecks(root) : wanted.checks();
    if (wanted.required() && checks.isEmpty()) {
      throw new WorkbenchException(
          "There is no check to hold the work to, and no build file to take one from. List the commands that verify the project under 'checks' in "
              + ProjectConfig.PATH
              + ", or pass --check.");
    }
    return new Project(checks, ProjectRules.in(root));
  }
}
