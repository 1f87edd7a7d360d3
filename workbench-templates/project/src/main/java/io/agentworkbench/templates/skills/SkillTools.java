package io.agentworkbench.templates.skills;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Action;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.internal.yaml.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The tools by which a model picks from the skills that it may pick from. */
record SkillTools(Skills skills) {
  /** Hundreds of skills must fit in one result. */
  private static final int LONGEST_DESCRIPTION = 300;

  record Search(
      @JsonPropertyDescription("A word of the name or description. Leave it out to list all.")
          Optional<String> containing) {}

  record Listed(String name, String description) {}

  record Wanted(
      String name,
      @JsonPropertyDescription("One of the skill's other files, to read in place of its rules.")
          Optional<String> file) {}

  record Loaded(String name, String folder, List<String> files, String text) {}

  List<Action<?, ?>> actions() {
    return List.of(
        Action.of(
                Skill.LIST_TOOL,
                Shape.of(Search.class),
                Shape.listOf(Listed.class),
                (search, call) -> list(search.containing().orElse("")))
            .withDescription(
                "Lists the installed skills, each a method for one kind of work, with a description of when it applies.")
            .asReadOnly(),
        Action.of(Skill.LOAD_TOOL, Wanted.class, Loaded.class, (wanted, call) -> load(wanted))
            .withDescription("Gives the rules of a listed skill that suits your task.")
            .asReadOnly());
  }

  private List<Listed> list(String word) {
    String wanted = word.strip().toLowerCase(Locale.ROOT);
    return offered()
        .filter(
            skill ->
                (skill.name() + " " + skill.description())
                    .toLowerCase(Locale.ROOT)
                    .contains(wanted))
        .map(skill -> new Listed(skill.name(), shortened(skill.description())))
        .toList();
  }

  private Stream<SkillFile> offered() {
    return skills.all().stream().filter(SkillTools::mayOffer);
  }

  /** An agent that is already at work cannot be restricted any further. */
  private static boolean mayOffer(SkillFile skill) {
    Role role = skill.role();
    return skill.modelInvocable() && role.deniedTools().isEmpty() && role.problem().isEmpty();
  }

  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= LONGEST_DESCRIPTION
        ? text
        : text.substring(0, text.offsetByCodePoints(0, LONGEST_DESCRIPTION)) + "...";
  }

  private Loaded load(Wanted wanted) {
    SkillFile skill =
        skills
            .find(wanted.name())
            .filter(SkillTools::mayOffer)
            .orElseThrow(() -> unknown(wanted.name()));
    List<String> files = skill.resources();
    Optional<String> file = wanted.file().filter(path -> !path.isBlank());
    // The list leaves out hidden files, such as the .env of a skill's scripts.
    if (file.isPresent() && !files.contains(file.get())) {
      throw new WorkbenchException(
          "The skill '%s' has no file '%s'. %s"
              .formatted(skill.name(), file.get(), Spelling.hint(file.get(), files)));
    }
    return new Loaded(
        skill.name(),
        skill.folder().toString(),
        files,
        file.map(skill::resource).orElseGet(() -> skill.load().instructions()));
  }

  private WorkbenchException unknown(String name) {
    List<String> names = offered().map(SkillFile::name).toList();
    return new WorkbenchException(
        "There is no skill '%s' for you to load. %s".formatted(name, Spelling.hint(name, names)));
  }
}
