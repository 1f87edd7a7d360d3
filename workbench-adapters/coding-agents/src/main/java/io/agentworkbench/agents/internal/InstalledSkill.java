package io.agentworkbench.agents.internal;

import io.agentworkbench.agent.Skill;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A skill whose file any of the programs would load under its name. They send a command that they
 * cannot resolve to the model as plain text, so in doubt a skill is left for the engine to inline.
 */
record InstalledSkill(Path folder, String frontMatter) {
  private static final Pattern FRONT_MATTER = Pattern.compile("(?s)---\\R(.*?)\\R---");

  /**
   * An unquoted value with a colon, or prose between the keys, which is not YAML to a strict
   * program.
   */
  private static final Pattern LOOSE =
      Pattern.compile(
          "(?m)^(?:description|when_to_use|whenToUse): +[^\"'|>\\[{\\s].*:(?:\\s|$)|^(?:<|user:|assistant:)");

  static Optional<InstalledSkill> of(Skill skill) {
    if (skill.folder().isEmpty() || !skill.name().matches("[a-z0-9]+(-[a-z0-9]+)*")) {
      return Optional.empty();
    }
    try {
      Path folder = Path.of(skill.folder().get()).toRealPath();
      Matcher matter = FRONT_MATTER.matcher(Files.readString(folder.resolve("SKILL.md")));
      return Optional.of(new InstalledSkill(folder, matter.lookingAt() ? matter.group(1) : ""))
          .filter(
              found ->
                  found.says("name", skill.name())
                      && found.says("description", "\\S.*")
                      && !LOOSE.matcher(found.frontMatter.replaceAll("\\R[ \\t]+", " ")).find());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  boolean says(String key, String valuePattern) {
    return Pattern.compile("(?m)^" + key + ": +[\"']?" + valuePattern + "[\"']? *$")
        .matcher(frontMatter)
        .find();
  }

  /** Whether a program that looks in those folders finds this skill and no namesake. */
  boolean isOnlyOneIn(Stream<Path> candidates) {
    try {
      Set<Path> found = new HashSet<>();
      for (Path candidate : candidates.filter(Files::exists).toList()) {
        found.add(candidate.toRealPath());
      }
      return found.equals(Set.of(folder));
    } catch (IOException e) {
      return false;
    }
  }
}
