package io.agentworkbench.templates.markdown.internal.run;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.templates.internal.markdown.AgentKeys;
import io.agentworkbench.templates.internal.markdown.MarkdownFile;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import io.agentworkbench.templates.internal.markdown.ToolList;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import io.agentworkbench.templates.markdown.MarkdownWorkflow;
import io.agentworkbench.templates.markdown.internal.outline.Commands;
import io.agentworkbench.templates.markdown.internal.outline.Outline;
import io.agentworkbench.templates.markdown.internal.outline.PromisedFiles;
import io.agentworkbench.templates.skills.Skills;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Markdown file read as a workflow: the calls to make, and what to tell its author. */
public final class WorkflowFile {
  private static final int MAX_STEPS = 200;
  private static final int MAX_LINES = 10_000;
  private static final int MAX_LINE_LENGTH = 10_000;
  private static final int MAX_PROMPT_CHARACTERS = 20_000_000;
  private static final Pattern IN_PROJECT =
      Pattern.compile("(.*/)(\\.agents?/workflows/.*|\\.claude/commands/.*)");
  private static final Pattern PREPARED_COMMAND = Pattern.compile("(?:^|\\h)!`");

  final String name;
  final String description;

  final List<StepCall> calls = new ArrayList<>();
  final List<String> missingSkills;
  final ArgumentPlaces arguments;

  private final Role role;
  private final MarkdownFile file;
  private final MarkdownLines lines;
  private final Outline outline;
  private final CitedSkills skills;
  private final Map<String, Integer> ids = new HashMap<>();
  private final List<String> headerWarnings = new ArrayList<>();
  private final SortedMap<Integer, List<String>> warnings = new TreeMap<>();

  public WorkflowFile(Path path, Skills installed) {
    file = MarkdownFile.read(path);
    name = MarkdownFile.stem(path);
    lines = new MarkdownLines(file.body());
    requireWithinLimits();
    YamlNode header = header();
    String described =
        String.join(" ", header.get("description").texts()).replaceAll("\\s+", " ").strip();
    outline = new Outline(lines, name, described);
    description = described.isEmpty() ? outline.title().orElse(name) : described;
    skills = new CitedSkills(lines, installed, name, neighbours(path));
    arguments = ArgumentPlaces.of(file.body(), ToolList.entries(header.get("arguments")));
    missingSkills = skills.missing(IntStream.range(0, lines.size()));
    role = AgentKeys.command(header, MarkdownWorkflow.ROLE, headerWarnings);
    plan(steps(), location(path));
    review();
  }

  private void requireWithinLimits() {
    if (lines.size() > MAX_LINES) {
      throw new WorkbenchException(file.name() + ": more than 10,000 lines. Split it up.");
    }
    for (int line = 0; line < lines.size(); line++) {
      if (lines.raw(line).length() > MAX_LINE_LENGTH) {
        throw new WorkbenchException(
            where(line) + ": this line is longer than 10,000 characters. Break it up.");
      }
    }
  }

  /** The steps can run without their front matter, unless that may restrict them. */
  private YamlNode header() {
    try {
      return file.frontMatter();
    } catch (WorkbenchException e) {
      if (AgentKeys.mayRestrict(file.header())) {
        throw e;
      }
      headerWarnings.add(
          e.getMessage() + " Until then the front matter is only shown to the agents.");
      return Yaml.parse("", file.name());
    }
  }

  /** The file as an agent can find it, however the user spelled its path. */
  private static String location(Path path) {
    Matcher known = inProject(path);
    return known.matches() ? known.group(2) : String.valueOf(path.getFileName());
  }

  private static Map<String, String> neighbours(Path path) {
    Matcher known = inProject(path);
    Map<String, String> locations = new HashMap<>();
    if (known.matches()) {
      MarkdownWorkflow.find(path.getFileSystem().getPath(known.group(1)))
          .forEach((name, file) -> locations.put(name, location(file)));
    }
    return locations;
  }

  private static Matcher inProject(Path path) {
    return IN_PROJECT.matcher(path.toAbsolutePath().normalize().toString().replace('\\', '/'));
  }

  private List<Outline.Step> steps() {
    List<Outline.Step> steps = outline.steps();
    if (steps.size() > MAX_STEPS) {
      throw new WorkbenchException(
          "%s: more than %d steps. Split it up."
              .formatted(where(steps.get(MAX_STEPS).line()), MAX_STEPS));
    }
    if (!steps.isEmpty()) {
      outline
          .listsNotRun()
          .forEach(
              line ->
                  warn(line, "this list is background for the agents, and is not run as steps."));
      return steps;
    }
    if (file.body().isBlank()) {
      throw new WorkbenchException(file.name() + ": there is no text. Write what is to be done.");
    }
    warn(
        0,
        "this is not plainly one sequence, so one agent is given the whole text. To get steps, write one numbered list under '## Steps', or headings that count up from '## Step 1'.");
    return List.of(outline.whole(name));
  }

  private void plan(List<Outline.Step> steps, String location) {
    List<Outline.Step> calling = new ArrayList<>();
    for (Outline.Step step : steps) {
      // The last of its phase has no later step to hand its skill to, and so applies it itself.
      boolean followed =
          steps.stream()
              .anyMatch(later -> later.line() > step.line() && step.scope().contains(later.line()));
      if (followed && skills.onlyNamesSkills(step.text())) {
        warn(
            step.line(),
            "this step only names a skill, so it makes no call. The skill is in force for the rest of its phase.");
      } else {
        calling.add(step);
      }
    }
    Prompts prompts = new Prompts(location, file.header(), lines, outline, skills, steps, calling);
    boolean allUnasked = Commands.allUnasked(lines);
    long characters = 0;
    for (Outline.Step step : calling) {
      String text = prompts.text(step.text().lines());
      // A whole text may hold several ways, of which only one is taken.
      List<String> promised =
          outline.steps().isEmpty() ? List.of() : PromisedFiles.in(lines, step.core());
      String prompt = prompts.of(step, promised);
      characters += prompt.length();
      if (characters > MAX_PROMPT_CHARACTERS) {
        throw new WorkbenchException(
            file.name()
                + ": its prompts come to more than 20,000,000 characters. Shorten the text that all steps share, or split it up.");
      }
      calls.add(
          new StepCall(
              id(step),
              where(step.line()),
              // A phase lasts until the next, so a step that follows one is its own.
              calls.isEmpty() || calls.getLast().phase().isEmpty()
                  ? step.phase()
                  : step.phase().or(() -> Optional.of(step.title())),
              role.with(
                  skills.installed(IntStream.of(prompts.inForce(step))).map(skills::load).toList()),
              prompt,
              outline.parts(step.core()).stream()
                  .filter(part -> allUnasked || Commands.unasked(lines, part))
                  .flatMap(part -> Commands.in(lines, part).stream())
                  .distinct()
                  .toList(),
              promised,
              Prose.paths(text).stream().map(Prose.Cited::path).toList(),
              text));
    }
  }

  /** Numbers repeat and restart, so an id has the first words too. */
  private String id(Outline.Step step) {
    String slug = Prose.slug(step.title());
    String id = slug.isEmpty() ? "step" : slug;
    int use = ids.merge(id, 1, Integer::sum);
    return use == 1 ? id : id + "~" + use;
  }

  private void review() {
    lines.unclosed().forEach(this::warn);
    if (arguments.fromOne()) {
      warn(
          0,
          "there is no $0, so $1 is the first argument. To count from 0 as Claude Code now does, write $ARGUMENTS[1].");
    }
    skills
        .installed(IntStream.range(0, lines.size()))
        .forEach(skill -> skill.role().problem().ifPresent(headerWarnings::add));
    outline
        .headingsInCode()
        .forEach(
            line ->
                warn(
                    line,
                    "this heading is inside a code block. If it is a step, mend the ``` lines above it."));
    lines.fences().stream()
        .filter(fence -> fence.language().equals("mermaid"))
        .forEach(
            fence ->
                warn(
                    fence.start(),
                    "the Mermaid diagram is context for the agents, and is not executed."));
    Set<String> told = new HashSet<>();
    for (int line = 0; line < lines.size(); line++) {
      for (String skill : skills.missing(IntStream.of(line))) {
        if (told.add(skill)) {
          warn(
              line,
              "the skill '%s' is missing, so the agents go without it. If it is a skill, install it under .agents/skills."
                  .formatted(skill));
        }
      }
    }
    IntStream.range(0, lines.size())
        .filter(line -> PREPARED_COMMAND.matcher(lines.prose(line)).find())
        .findFirst()
        .ifPresent(
            line ->
                warn(
                    line,
                    "a command after ! is not run in advance. The agent sees it, and runs it if it may."));
  }

  private void warn(int line, String message) {
    warnings.computeIfAbsent(line, any -> new ArrayList<>()).add(where(line) + ": " + message);
  }

  private String where(int line) {
    return file.name() + ":" + (file.bodyOffset() + line + 1);
  }

  public List<String> warnings() {
    return Stream.concat(headerWarnings.stream(), warnings.values().stream().flatMap(List::stream))
        .toList();
  }
}
