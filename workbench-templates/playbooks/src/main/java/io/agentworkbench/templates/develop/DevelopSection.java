package io.agentworkbench.templates.develop;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.config.internal.Sections;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads the {@code develop} section of a project's configuration into the builder. */
final class DevelopSection {
  private DevelopSection() {}

  static void apply(Path root, Develop.Builder builder) {
    YamlNode section = Sections.read(root, Develop.NAME);
    section.allowKeys(
        "allowSameFamilyReview",
        "timeBudget",
        "visual",
        "skills",
        "knowledgePaths",
        "usualCostUsd");
    section.get("allowSameFamilyReview").bool().ifPresent(builder::allowSameFamilyReview);
    section.get("timeBudget").duration().ifPresent(builder::timeBudget);
    YamlNode knowledge = section.get("knowledgePaths");
    if (knowledge.isPresent()) {
      builder.knowledgePaths(knowledge.texts().toArray(String[]::new));
    }
    set(section.get("usualCostUsd"), YamlNode::number, builder::usualCostUsd);

    YamlNode visual = section.get("visual").allowKeys("browser", "corrections", "tolerance");
    visual
        .get("browser")
        .text()
        .ifPresent(path -> builder.browser(Browser.chromium(root.resolve(path))));
    visual.get("corrections").integer(0, 100).ifPresent(builder::visualCorrections);
    set(
        visual.get("tolerance"),
        YamlNode::number,
        share -> builder.visualTolerance(share.doubleValue()));

    section
        .get("skills")
        .entries()
        .forEach(
            (role, skills) -> {
              skills.allowKeys("required", "optional");
              set(
                  skills,
                  node -> Optional.of(node),
                  node -> {
                    node.get("required")
                        .texts()
                        .forEach(skill -> builder.requiredSkill(role, skill));
                    node.get("optional")
                        .texts()
                        .forEach(skill -> builder.optionalSkill(role, skill));
                  });
            });
    section.throwIfProblems();
  }

  /** Reports a value that the builder refuses at its line. */
  private static <T> void set(
      YamlNode node, Function<YamlNode, Optional<T>> read, Consumer<T> setter) {
    try {
      read.apply(node).ifPresent(setter);
    } catch (WorkbenchException e) {
      node.problem(String.valueOf(e.getMessage()));
    }
  }
}
