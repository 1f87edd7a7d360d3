package io.agentworkbench.templates.playbooks.internal.spec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.ActionContext;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.blocks.internal.BuildFiles;
import io.agentworkbench.templates.internal.markdown.Folders;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.playbooks.Init;
import io.agentworkbench.templates.playbooks.InitResult;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a project's agent rules, and adds files to them. It opens no existing file for writing. */
final class RuleFiles {
  private static final List<String> AGENTS = List.of("AGENTS.md", ".agents/AGENTS.md");
  private static final List<String> CLAUDE = List.of("CLAUDE.md", ".claude/CLAUDE.md");
  private static final String RULES = ".claude/rules";
  private static final int MOST_FILES = 300;

  /**
   * What the engine finds in a project.
   *
   * @param rules the existing rule files, by path
   * @param files its first files, the shallowest first
   */
  record Facts(
      Init.Format format,
      Map<String, String> rules,
      List<Topic> missing,
      List<String> checks,
      List<String> files) {}

  /** One thing that an agent working in the project should know. */
  record Rule(
      Topic topic,
      @JsonPropertyDescription(
              "The rule in one or two sentences. Put commands and paths in backticks.")
          String text,
      @JsonPropertyDescription("The path of an existing file or folder that shows it to be true.")
          String source) {}

  record Wish(Optional<Init.Format> format, List<String> checks) {}

  record Additions(Facts facts, List<Rule> rules) {}

  /** All that {@link #add} may create. */
  static final List<String> PLACES =
      Stream.concat(AGENTS.stream(), Stream.of(CLAUDE.getLast(), RULES)).toList();

  private RuleFiles() {}

  static Facts read(Wish wish, ActionContext context) throws IOException {
    Path root = context.workspace().root();
    List<String> claude =
        Stream.concat(CLAUDE.stream(), files(root, RULES, 4).filter(path -> path.endsWith(".md")))
            .toList();
    Init.Format format =
        wish.format()
            .orElse(
                texts(root, AGENTS).isEmpty() && !texts(root, claude).isEmpty()
                    ? Init.Format.CLAUDE
                    : Init.Format.AGENTS);
    // Only what the format's own readers see counts as covered.
    Map<String, String> rules = texts(root, format == Init.Format.CLAUDE ? claude : AGENTS);
    String all = String.join("\n", rules.values());
    return new Facts(
        format,
        rules,
        Stream.of(Topic.values()).filter(topic -> !topic.coveredBy(all)).toList(),
        wish.checks().isEmpty() ? BuildFiles.proposeChecks(root) : wish.checks(),
        files(root, ".", 4).limit(MOST_FILES).toList());
  }

  static InitResult add(Additions additions, ActionContext context) throws IOException {
    Path root = context.workspace().root();
    Facts facts = additions.facts();
    List<String> skipped = new ArrayList<>();
    Map<Topic, String> sections = new EnumMap<>(Topic.class);
    for (Rule rule : additions.rules()) {
      String source = rule.source().replaceFirst("^\\./", "").replaceFirst("/$|:[\\d-]+$", "");
      if (!ConfinedPaths.isPlain(source) || !Files.exists(root.resolve(source))) {
        skipped.add("'%s' rests on %s, which does not exist".formatted(rule.text(), rule.source()));
      } else if (!rule.text().isBlank()) {
        sections.merge(rule.topic(), "- " + Markup.text(rule.text()) + "\n", String::concat);
      }
    }
    facts
        .checks()
        .forEach(
            check ->
                sections.merge(
                    Topic.COMMANDS,
                    "- Run " + Markup.code(check) + " before you call a change done.\n",
                    String::concat));
    sections.keySet().retainAll(facts.missing());

    List<String> created = new ArrayList<>();
    for (Map.Entry<String, String> file : layOut(facts, sections).entrySet()) {
      if (create(root, file.getKey(), file.getValue())) {
        created.add(file.getKey());
      } else {
        skipped.add(
            "%s exists or is behind a link, so this was not added:\n%s"
                .formatted(file.getKey(), file.getValue().strip()));
      }
    }
    return new InitResult(created, facts.rules().keySet().stream().sorted().toList(), skipped);
  }

  private static Map<String, String> layOut(Facts facts, Map<Topic, String> sections) {
    Map<String, String> files = new LinkedHashMap<>();
    if (sections.isEmpty()) {
      return files;
    }
    if (facts.format() == Init.Format.AGENTS) {
      StringBuilder text = new StringBuilder("# Rules for agents\n");
      sections.forEach(
          (topic, rules) ->
              text.append("\n## ").append(topic.title()).append("\n\n").append(rules));
      files.put(
          facts.rules().containsKey(AGENTS.getFirst()) ? AGENTS.getLast() : AGENTS.getFirst(),
          text.toString());
      return files;
    }
    if (CLAUDE.stream().noneMatch(facts.rules()::containsKey)) {
      files.put(
          CLAUDE.getLast(),
          "# Rules for agents\n\nThe rules are in `"
              + RULES
              + "/`, one topic a file. Read them before you change anything.\n");
    }
    sections.forEach(
        (topic, rules) ->
            files.put(RULES + "/" + topic.file(), "# " + topic.title() + "\n\n" + rules));
    return files;
  }

  private static boolean create(Path root, String path, String text) throws IOException {
    Optional<Path> file = ConfinedPaths.withoutLinks(root, path);
    if (file.isEmpty()) {
      return false;
    }
    Files.createDirectories(requireNonNull(file.get().getParent()));
    try {
      Files.writeString(file.get(), text, StandardOpenOption.CREATE_NEW);
      return true;
    } catch (FileAlreadyExistsException e) {
      // It may be this step's own, from before a crash.
      return Arrays.equals(Files.readAllBytes(file.get()), text.getBytes(UTF_8));
    }
  }

  /** Links are followed, since CLAUDE.md is often a link to AGENTS.md. */
  private static Map<String, String> texts(Path root, List<String> paths) {
    return paths.stream()
        .filter(path -> Files.isRegularFile(root.resolve(path)))
        .collect(toMap(path -> path, path -> Yaml.text(root.resolve(path))));
  }

  private static Stream<String> files(Path root, String folder, int depth) {
    return Folders.files(root.resolve(folder), depth, false, any -> true, missing -> {}).stream()
        .map(file -> Folders.relative(root.normalize(), file.normalize()));
  }
}
