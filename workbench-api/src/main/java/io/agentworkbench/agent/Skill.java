package io.agentworkbench.agent;

import java.util.Optional;

/**
 * Rules for one kind of work, as in a {@code SKILL.md}.
 *
 * @param instructions the body, inlined where the runtime cannot invoke the skill
 * @param folder where it is installed, with its references and assets; empty if nowhere
 */
public record Skill(String name, String instructions, Optional<String> folder) {
  /**
   * The name of the host's tool that lists skills. If it and {@link #LOAD_TOOL} are registered,
   * every agent gets both whose runtime has tools and no skills of its own, unless its role may not
   * use "Skill". Neither decides a step's route, or whether its record is reused.
   */
  public static final String LIST_TOOL = "list_skills";

  /** The name of the host's tool that gives the rules of one skill. */
  public static final String LOAD_TOOL = "load_skill";
}
