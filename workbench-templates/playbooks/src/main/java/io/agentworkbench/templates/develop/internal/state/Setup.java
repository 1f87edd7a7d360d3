package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.blocks.internal.StepSkills;
import io.agentworkbench.templates.skills.ProjectRules;
import io.agentworkbench.workspace.Baseline;
import io.agentworkbench.workspace.Workspace;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a run found before any agent was called.
 *
 * @param steps what the paths of the task's steps start with
 * @param isolated whether it works in a private checkout
 * @param routes by role, the preferred one first
 * @param secondaryRouted whether the secondary reviewer has routes other than the default
 * @param implementerSeesImages whether its preferred runtime can show it images
 * @param minutes the time budget that contracts name. Raising it for a resume must not repeat
 *     finished calls
 * @param rules the project's rule files
 */
public record Setup(
    String taskId,
    String steps,
    boolean isolated,
    Baseline baseline,
    List<String> proposedChecks,
    Map<String, List<Route>> routes,
    boolean secondaryRouted,
    boolean implementerSeesImages,
    long minutes,
    ProjectRules rules,
    boolean codeGraph,
    List<SkillUse> skills,
    StepSkills installedSkills) {

  /**
   * A skill that a role was configured with, or that suits its step.
   *
   * @param installed the skill and then those that it calls on; empty if it is not installed
   * @param skipped those that it calls on and that are not installed
   */
  public record SkillUse(
      Duty role, String name, boolean required, List<Skill> installed, List<String> skipped) {}

  public List<Route> routesOf(Duty role) {
    return routes.getOrDefault(role.id(), List.of());
  }

  /**
   * The skills in force for a role at the step with this prompt. The expert stands in for the
   * implementer, under its skills.
   */
  public List<SkillUse> skillsOf(Duty role, String prompt) {
    List<SkillUse> own =
        skills.stream()
            .filter(
                use ->
                    use.role() == role || (role == Duty.EXPERT && use.role() == Duty.IMPLEMENTER))
            .toList();
    Stream<SkillUse> suited =
        installedSkills.suiting(prompt).entrySet().stream()
            .filter(it -> own.stream().noneMatch(use -> use.name().equals(it.getKey())))
            .map(
                it ->
                    new SkillUse(
                        role, it.getKey(), false, it.getValue().skills(), it.getValue().skipped()));
    return Stream.concat(own.stream(), suited).toList();
  }

  /** The paths that held uncommitted work when the run began. */
  public List<String> dirty() {
    return Stream.concat(baseline.modified().stream(), baseline.untracked().stream()).toList();
  }

  /** The path in the workspace of one of the task's documents. */
  public String path(String document) {
    return Workspace.DOCUMENTS + "/tasks/" + taskId + "/" + document;
  }
}
