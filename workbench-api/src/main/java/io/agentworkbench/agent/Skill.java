package io.agentworkbench.agent;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Rules for one kind of work, as in a {@code SKILL.md}.
 *
 * @param instructions the body, inlined where the runtime cannot invoke the skill
 * @param folder where it is installed, with its references and assets; empty if nowhere
 * @param commands what an agent that has it may run unasked, as in {@link Role#commands}
 * @param deniedTools what an agent that has it never has, as in {@link Role#deniedTools}
 */
public record Skill(
    String name,
    String instructions,
    Optional<String> folder,
    @JsonProperty(defaultValue = "[]") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> commands,
    @JsonProperty(defaultValue = "[]") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> deniedTools) {
  /**
   * The name of the host's tool that lists skills. If it and {@link #LOAD_TOOL} are registered,
   * every agent gets both whose runtime has tools and no skills of its own, unless its role may not
   * use "Skill". Neither decides a step's route, or whether its record is reused.
   */
  public static final String LIST_TOOL = "list_skills";

  /** The name of the host's tool that gives the rules of one skill. */
  public static final String LOAD_TOOL = "load_skill";

  /** A skill that was stored without the two lists has them empty. */
  public Skill {
    commands = List.copyOf(Objects.requireNonNullElse(commands, List.of()));
    deniedTools = List.copyOf(Objects.requireNonNullElse(deniedTools, List.of()));
  }

  /** A skill that grants and denies nothing. */
  public Skill(String name, String instructions, Optional<String> folder) {
    this(name, instructions, folder, List.of(), List.of());
  }
}
