package io.agentworkbench.templates.skills;

import io.agentworkbench.Action;
import io.agentworkbench.templates.internal.markdown.MarkdownFile;
import io.agentworkbench.templates.internal.markdown.SkillMention;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The {@code SKILL.md} folders on a {@link SearchPath}. A file that cannot be read is listed in
 * {@link #problems} and does not affect the others. Immutable.
 */
public final class Skills {
  /**
   * The skills that one skill calls on.
   *
   * @param missing the names of those that are not installed
   */
  public record Nested(List<SkillFile> installed, List<String> missing) {
    public Nested {
      installed = List.copyOf(installed);
      missing = List.copyOf(missing);
    }
  }

  private final Catalog<SkillFile> catalog;

  private Skills(SearchPath places) {
    catalog =
        new Catalog<>(
            places.folders("skills"),
            "SKILL.md"::equalsIgnoreCase,
            SkillFile::read,
            (file, prefix, problem) -> Optional.empty(),
            SkillFile::name);
  }

  /** Finds the skills in these places. See {@link #problems} for what was wrong with any. */
  public static Skills load(SearchPath places) {
    return new Skills(places);
  }

  /** No skills. */
  public static Skills none() {
    return new Skills(SearchPath.empty());
  }

  /** Every skill that was found. */
  public List<SkillFile> all() {
    return catalog.all();
  }

  /** The skills whose name and description may be shown to a model for it to choose from. */
  public List<SkillFile> modelInvocable() {
    return all().stream().filter(SkillFile::modelInvocable).toList();
  }

  /**
   * The skill of this name, or else of this folder name. A bare name also finds a plugin's skill,
   * and {@code plugin:name} also finds a copy that was installed without the plugin.
   */
  public Optional<SkillFile> find(String name) {
    return catalog
        .find(name)
        .or(
            () ->
                all().stream()
                    .filter(skill -> String.valueOf(skill.folder().getFileName()).equals(name))
                    .findFirst());
  }

  /**
   * The skills that this one names in its body or keeps below its folder. Some runtimes load a
   * skill without them, so they have to be sent along. Reads the body; it does not follow the
   * nested skills' own.
   */
  public Nested nested(SkillFile skill) {
    Set<SkillFile> installed = new LinkedHashSet<>();
    Set<String> missing = new LinkedHashSet<>();
    String plugin = skill.name().substring(0, skill.name().indexOf(':') + 1);
    for (SkillMention mention : SkillMention.in(MarkdownFile.read(skill.file()).body())) {
      Optional<SkillFile> found = find(plugin + mention.name()).or(() -> find(mention.name()));
      found.ifPresent(installed::add);
      if (found.isEmpty() && mention.certain()) {
        missing.add(mention.name());
      }
    }
    all().stream().filter(other -> other.file().startsWith(skill.folder())).forEach(installed::add);
    installed.remove(skill);
    return new Nested(List.copyOf(installed), List.copyOf(missing));
  }

  /**
   * The tools that list and load the {@link #modelInvocable} skills; none if there is no such
   * skill. Register them with the host, and each agent gets them whose runtime has no skills of its
   * own.
   */
  public List<Action<?, ?>> tools() {
    return modelInvocable().isEmpty() ? List.of() : new SkillTools(this).actions();
  }

  /** Why files were left out, each as {@code file:line: cause and remedy}. */
  public List<String> problems() {
    return catalog.problems();
  }
}
