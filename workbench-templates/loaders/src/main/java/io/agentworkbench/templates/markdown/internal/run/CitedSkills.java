package io.agentworkbench.templates.markdown.internal.run;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.SkillMention;
import io.agentworkbench.templates.markdown.internal.outline.Outline;
import io.agentworkbench.templates.skills.SkillFile;
import io.agentworkbench.templates.skills.Skills;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The skills that the lines of a workflow name. */
final class CitedSkills {
  private static final Pattern ONLY_NAMING =
      Pattern.compile(
          "(?iu)^\\W*(?:step\\h*)?[\\d.]+|//\\h*turbo\\b|"
              + SkillMention.VERB
              + "|"
              + SkillMention.NOUN
              + "|\\b(?:the|and|then)\\b|を(?:使用する|使う)|[和与]|[^\\p{L}\\p{N}]");

  private final MarkdownLines lines;
  private final Skills skills;
  private final String workflow;
  private final Map<String, String> neighbours;
  private final List<List<SkillMention>> mentions;
  private final Map<String, Optional<SkillFile>> found = new HashMap<>();
  private final Map<SkillFile, Skill> loaded = new HashMap<>();
  private final Map<SkillFile, Skills.Nested> nested = new HashMap<>();

  /** The {@code neighbours} are the paths of the project's workflows, by name. */
  CitedSkills(MarkdownLines lines, Skills skills, String workflow, Map<String, String> neighbours) {
    this.neighbours = neighbours;
    this.workflow = workflow;
    this.lines = lines;
    this.skills = skills;
    mentions =
        IntStream.range(0, lines.size())
            .mapToObj(line -> SkillMention.in(lines.prose(line)))
            .toList();
  }

  Stream<SkillFile> installed(IntStream lineNumbers) {
    return on(lineNumbers).flatMap(mention -> find(mention.name()).stream()).distinct();
  }

  List<String> missing(IntStream lineNumbers) {
    return notInstalled(lineNumbers).filter(name -> !neighbours.containsKey(name)).toList();
  }

  /** The name and file of each other workflow, which is cited just as a skill is: {@code /test}. */
  List<Map<String, String>> workflows(IntStream lineNumbers) {
    return notInstalled(lineNumbers)
        .filter(neighbours::containsKey)
        .map(name -> Map.of("name", name, "file", requireNonNull(neighbours.get(name))))
        .toList();
  }

  private Stream<String> notInstalled(IntStream lineNumbers) {
    return on(lineNumbers)
        .filter(SkillMention::certain)
        .map(SkillMention::name)
        // A slash command names itself where it explains its use.
        .filter(name -> find(name).isEmpty() && !name.replaceFirst(".*:", "").equals(workflow))
        .distinct();
  }

  private Optional<SkillFile> find(String name) {
    return found.computeIfAbsent(name, skills::find);
  }

  private Stream<SkillMention> on(IntStream lineNumbers) {
    return lineNumbers.mapToObj(mentions::get).flatMap(List::stream);
  }

  /** Whether these lines name installed skills and say nothing else. */
  boolean onlyNamesSkills(Outline.Range range) {
    StringBuilder rest = new StringBuilder();
    for (int line = range.start(); line < range.end(); line++) {
      StringBuilder text = new StringBuilder(lines.raw(line));
      for (SkillMention mention : mentions.get(line)) {
        if (find(mention.name()).isPresent()) {
          text.replace(mention.start(), mention.end(), " ".repeat(mention.end() - mention.start()));
        }
      }
      rest.append(ONLY_NAMING.matcher(text).replaceAll(""));
    }
    return rest.isEmpty() && installed(range.lines()).findAny().isPresent();
  }

  /** A mention in prose may be in passing, so what cannot be kept is a warning of the workflow. */
  Skill load(SkillFile skill) {
    return loaded.computeIfAbsent(skill, it -> it.role().skills().getFirst());
  }

  Skills.Nested nested(SkillFile skill) {
    return nested.computeIfAbsent(skill, skills::nested);
  }
}
