package io.agentworkbench.templates.skills;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.internal.markdown.AgentKeys;
import io.agentworkbench.templates.internal.markdown.Folders;
import io.agentworkbench.templates.internal.markdown.MarkdownFile;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An installed skill. Only its name and description are held; the rest is read when asked for.
 *
 * @param name as its front matter or else its folder gives it, after {@code plugin:} in a plugin
 * @param file its {@code SKILL.md}
 * @param modelInvocable false for {@code disable-model-invocation: true}: the skill is used only
 *     where someone names it, and is never offered to a model to pick
 */
public record SkillFile(String name, String description, Path file, boolean modelInvocable) {
  private static final int MAX_DEPTH = 6;

  /**
   * Reads the front matter of a {@code SKILL.md}.
   *
   * @throws WorkbenchException with file and line, if it cannot be read
   */
  public static SkillFile read(Path file) {
    return read(file, "");
  }

  static SkillFile read(Path file, String prefix) {
    Path absolute = file.toAbsolutePath().normalize();
    YamlNode header = MarkdownFile.read(file).frontMatter();
    String folder = String.valueOf(requireNonNull(absolute.getParent()).getFileName());
    String name = header.get("name").text().map(String::strip).orElse("");
    var skill =
        new SkillFile(
            // Some write a title there, which nobody can cite.
            prefix + (name.matches("\\S+") ? name : folder),
            String.join(" ", header.get("description").texts()).strip(),
            absolute,
            !header.get("disable-model-invocation").bool().orElse(false));
    header.throwIfProblems();
    return skill;
  }

  /** The folder that holds the file. */
  public Path folder() {
    return requireNonNull(file.getParent());
  }

  /**
   * Reads the body, and gives the skill as an agent step takes it: with the commands among its
   * {@code allowed-tools}, and with its {@code disallowed-tools}.
   *
   * @throws WorkbenchException with file and line, if a key may restrict the agent and cannot be
   *     kept, such as {@code hooks}
   */
  public Skill load() {
    Role role = role();
    if (role.problem().isPresent()) {
      throw new WorkbenchException(role.problem().get());
    }
    return role.skills().getFirst();
  }

  /**
   * The role of an agent that has this skill and nothing else. Where {@link #load} would fail, it
   * has a {@linkplain Role#problem problem}.
   */
  public Role role() {
    MarkdownFile markdown = MarkdownFile.read(file);
    Role role = AgentKeys.command(markdown.frontMatter(), name, new ArrayList<>());
    Optional<String> folder = Optional.of(folder().toString());
    var skill =
        new Skill(name, markdown.body().strip(), folder, role.commands(), role.deniedTools());
    return Role.named(name).from(role).addSkills(skill).build();
  }

  /** The other files in its folder, such as {@code references/api.md}. None of them is read. */
  public List<String> resources() {
    return Folders.files(folder(), MAX_DEPTH, false, any -> true, unreadable -> {}).stream()
        .filter(other -> !other.equals(file))
        .map(other -> Folders.relative(folder(), other))
        .toList();
  }

  /**
   * The text of one of its {@link #resources}.
   *
   * @throws WorkbenchException if there is no such file, or the path leaves the skill's folder
   */
  public String resource(String path) {
    try {
      Path target = folder().resolve(path).toRealPath();
      if (!ConfinedPaths.contains(folder(), target)) {
        throw new WorkbenchException(
            "'%s' is outside the folder of the skill '%s'. Move it there.".formatted(path, name));
      }
      return Yaml.text(target);
    } catch (IOException | InvalidPathException e) {
      throw new WorkbenchException(
          "The skill '%s' has no file '%s'. %s"
              .formatted(name, path, Spelling.hint(path, resources())),
          e);
    }
  }
}
