package io.agentworkbench.templates.playbooks.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.Reviewed;
import io.agentworkbench.templates.blocks.internal.StepSkills;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Briefs a playbook's agents: each gets its role, its prompt, the skills that suit that, the
 * project's checks and rule files, and the time budget.
 *
 * @param common the prompts that follow each agent's own
 */
public record Briefing(
    PlaybookSettings settings,
    Ref<PlaybookSettings.Project> project,
    Ref<StepSkills> skills,
    Ref<List<String>> ruleFiles,
    List<String> common) {
  public static Briefing of(
      Flow flow,
      PlaybookSettings settings,
      Ref<PlaybookSettings.Project> project,
      String... common) {
    return new Briefing(
        settings,
        project,
        settings.skills(flow),
        project.map(it -> it.rules().files()),
        List.of(common));
  }

  /** A copy that names only the rule files which cover these paths. */
  public Briefing about(Ref<List<String>> paths) {
    return new Briefing(
        settings,
        project,
        skills,
        project.zip(paths, (it, own) -> it.rules().covering(own)),
        common);
  }

  public Checks checks() {
    return settings.applyTo(Checks.of(project.map(PlaybookSettings.Project::checks)));
  }

  public <T> AgentStep<T> agent(AgentStep<T> step, String role, String... prompts) {
    return equip(step.role(role), prompts[0]).prompt(prompt(prompts));
  }

  /** The same in the host's role of this name, if there is a name. */
  public <T> AgentStep<T> agent(
      AgentStep<T> step, Ref<Optional<String>> role, String usual, String... prompts) {
    return equip(step.roleIfPresent(role, usual), prompts[0]).prompt(prompt(prompts));
  }

  /** An agent that changes nothing, and whose answer outlives later edits. */
  public <T> AgentStep<T> adviser(AgentStep<T> step, String role, String... prompts) {
    return agent(step, role, prompts).readOnly().keepAfterEdits();
  }

  /** A review whose prompt follows the shared one, which says how to grade findings. */
  public <T extends Reviewed> Review<T> review(Class<T> answer, String role, String prompt) {
    return Review.answering(answer)
        .prompt(prompt("shared/review", prompt))
        .configure(agent -> equip(agent.role(role), prompt));
  }

  private <T> AgentStep<T> equip(AgentStep<T> step, String prompt) {
    return step.skills(skills.map(installed -> installed.of(prompt)))
        .with("rule files", ruleFiles)
        .with("checks", project.map(PlaybookSettings.Project::checks))
        .timeout(settings.timeBudget());
  }

  private String prompt(String... own) {
    return settings
        .texts()
        .prompt(Stream.concat(Stream.of(own), common.stream()).toArray(String[]::new));
  }
}
