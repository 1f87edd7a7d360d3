package io.agentworkbench.templates.playbooks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.skills.SearchPath;
import io.agentworkbench.templates.skills.SkillFile;
import io.agentworkbench.templates.skills.Skills;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A building block that loads a library's conventions only for the steps that need them. The
 * conventions are a skill, and the result is for {@link AgentStep#skills}. Immutable.
 */
public final class ToolWrapper {
  private final String skill;
  private final List<String> triggers;

  private ToolWrapper(String skill, List<String> triggers) {
    this.skill = skill;
    this.triggers = triggers;
  }

  /** The workspace's skill of this name, for a task that mentions the name. */
  public static ToolWrapper of(String skill) {
    return new ToolWrapper(skill, List.of()).triggeredBy(skill);
  }

  /** The words, in any case, that make a task need it. They replace the name. */
  public ToolWrapper triggeredBy(String... words) {
    if (words.length == 0 || Stream.of(words).anyMatch(String::isBlank)) {
      throw new WorkbenchException(
          "The skill '" + skill + "' needs a trigger, and none may be empty.");
    }
    return new ToolWrapper(skill, List.of(words));
  }

  /**
   * The skill and those that it calls on, or nothing if the task does not need it. The step fails
   * if it is needed and not installed.
   */
  public Ref<List<Skill>> load(Flow flow, String id, Ref<String> task) {
    Action<String, List<Skill>> read =
        Action.of("load-skill", Shape.of(String.class), Shape.listOf(Skill.class), this::read);
    return flow.when(
            id,
            task.map(this::needs),
            needed -> needed.task("load", read, Ref.of(skill)).repeatable())
        .map(skills -> skills.orElse(List.of()));
  }

  /** Only Latin letters and digits end a word, since other scripts put no space around one. */
  private boolean needs(String task) {
    String words = triggers.stream().map(Pattern::quote).collect(joining("|"));
    return Pattern.compile("(?iu)(?<![a-z0-9])(" + words + ")(?![a-z0-9])").matcher(task).find();
  }

  private List<Skill> read(String name, ActionContext context) {
    Skills skills = Skills.load(SearchPath.empty().withProject(context.workspace().root()));
    Optional<SkillFile> found = skills.find(name);
    if (found.isPresent()) {
      return Stream.concat(found.stream(), skills.nested(found.get()).installed().stream())
          .map(SkillFile::load)
          .toList();
    }
    throw new WorkbenchException(
        "The task needs the skill '%s', which is not installed. Add .agents/skills/%1$s/SKILL.md. %s"
            .formatted(name, String.join(" ", skills.problems()))
            .strip());
  }
}
