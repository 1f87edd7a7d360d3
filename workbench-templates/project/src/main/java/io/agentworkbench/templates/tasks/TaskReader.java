package io.agentworkbench.templates.tasks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the tasks of a text, and how they relate. */
final class TaskReader {
  private static final int MAX_TASKS = 10_000;
  private static final Pattern HEADING =
      Pattern.compile("\\h{0,3}(#{1,6})(?:\\h+|(?=[^\\p{ASCII}]))(.*)");
  private static final Pattern PHASE =
      Pattern.compile(
          "(?i)\\P{L}{0,6}(?:(?:phase|stage|milestone|fase|étape|阶段|階段|フェーズ)\\h*(?:[\\d一二三四五六七八九十]|[A-Z]\\b)|第.{1,3}阶段|\\d+\\.\\h).*");
  private static final Pattern OPTIONAL =
      Pattern.compile(
          "(?i)[(（\\[](?:optional|可选|任意)[)）\\]]|^optional:|(?-i)^~~[^~]*+~~[\\P{L}\\p{Lu}]*+$");
  private static final Pattern STATUS = Pattern.compile("(?i)[-*\\h]*(?:status|状态|狀態)[*:：].*");
  private static final Pattern ODD_BOX =
      Pattern.compile(
          "\\h*[-*+]\\h*(?:\\[(?:[^P\\]]|[\\hxX]{2,3})\\](?:\\h.*)?|[［【].?[］】].*)|[^`|]*[-*+]\\h\\[[ xX]\\]\\h.*");

  private record Heading(int level, String title) {}

  /** A task while the rest of the file is read. */
  private static final class Draft {
    final TaskLine box;
    final String id;
    final String group;
    final List<Integer> detail = new ArrayList<>();
    final Set<String> dependsOn = new LinkedHashSet<>();
    Optional<String> parent = Optional.empty();

    Draft(TaskLine box, String id, String group) {
      this.box = box;
      this.id = id;
      this.group = group;
    }
  }

  private final String file;
  private final MarkdownLines lines;
  private final List<Draft> drafts = new ArrayList<>();
  private final Map<String, List<Draft>> byLabel = new HashMap<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private final Deque<Draft> open = new ArrayDeque<>();
  private final Deque<Heading> headings = new ArrayDeque<>();

  /** The lines that belong to no task, each with its group. */
  private final Map<Integer, String> outside = new LinkedHashMap<>();

  private final SortedMap<Integer, String> warnings = new TreeMap<>();

  TaskReader(String file, MarkdownLines lines) {
    this.file = file;
    this.lines = lines;
    warnings.putAll(lines.unclosed());
    for (int line = 0; line < lines.size(); line++) {
      Optional<TaskLine> box = TaskLine.read(line, lines.prose(line));
      Matcher heading = HEADING.matcher(lines.prose(line));
      if (box.isPresent()) {
        add(box.get());
      } else if (heading.matches()) {
        enter(new Heading(heading.group(1).length(), Prose.plain(heading.group(2))));
      } else {
        text(line);
      }
    }
    link();
  }

  private void enter(Heading heading) {
    open.clear();
    headings.removeIf(outer -> outer.level() >= heading.level());
    headings.push(heading);
  }

  private String group() {
    return headings.stream()
        .filter(heading -> PHASE.matcher(heading.title()).matches())
        .findFirst()
        .or(() -> headings.stream().findFirst())
        .map(Heading::title)
        .orElse("");
  }

  private void add(TaskLine box) {
    if (drafts.size() == MAX_TASKS) {
      throw new WorkbenchException(
          "%s:%d: more than 10,000 tasks. Split the list.".formatted(file, box.line() + 1));
    }
    String name = box.label().isEmpty() ? Prose.slug(box.title()) : box.label();
    String base = name.isEmpty() ? "task" : name;
    int use = uses.merge(base, 1, Integer::sum);
    Draft draft = new Draft(box, use == 1 ? base : base + "~" + use, group());
    if (use > 1 && !box.label().isEmpty()) {
      warnings.put(
          box.line(),
          "the id %s is used twice, so this task is called %s.".formatted(base, draft.id));
    }
    // One column more is a slip, not a level.
    open.removeIf(outer -> outer.box.indent() + 1 >= box.indent());
    draft.parent =
        Optional.ofNullable(open.peek()).or(() -> extended(draft)).map(outer -> outer.id);
    open.push(draft);
    drafts.add(draft);
    if (!box.label().isEmpty()) {
      byLabel.computeIfAbsent(box.label(), label -> new ArrayList<>()).add(draft);
    }
  }

  /** The latest task of the group whose label this one's extends, as 2.1 extends 2. */
  private Optional<Draft> extended(Draft draft) {
    String label = draft.box.label();
    return Optional.ofNullable(byLabel.get(label.substring(0, Math.max(0, label.lastIndexOf('.')))))
        .map(List::getLast)
        .filter(outer -> outer.group.equals(draft.group));
  }

  private void text(int line) {
    String raw = lines.raw(line);
    String prose = lines.prose(line);
    if (ODD_BOX.matcher(prose).matches()) {
      warnings.put(
          line,
          "this is not read as a task. If it is one, start the line with - [ ], - [x], - [/] or - [!].");
    }
    if (!prose.isBlank()) {
      int indent = raw.replace("\t", "    ").replaceFirst("(?s)\\H.*", "").length();
      boolean follows = line > 0 && !lines.raw(line - 1).isBlank();
      boolean bullet = prose.matches("\\h*[-*+]\\h.*");
      // Bullets right below a flush-left box are its detail too, unless they speak of the phase.
      boolean continues =
          follows && !STATUS.matcher(prose).matches() && !prose.matches("\\*\\*.*|[-*_\\h]+");
      while (!open.isEmpty()
          && indent <= open.element().box.indent()
          && !(continues && (open.size() == 1 || !bullet))) {
        open.pop();
      }
    }
    if (open.isEmpty()) {
      outside.put(line, group());
    } else {
      open.element().detail.add(line);
    }
  }

  private void link() {
    for (Draft draft : drafts) {
      Citations.dependencies(prose(draft), byLabel.keySet())
          .forEach(label -> depend(draft, label, draft.box.line()));
    }
    for (int line : outside.keySet()) {
      for (Citations.Statement said : Citations.statements(lines.prose(line), byLabel.keySet())) {
        for (String label : said.tasks()) {
          for (Draft draft : byLabel.getOrDefault(label, List.of())) {
            said.needs().forEach(needed -> depend(draft, needed, line));
          }
        }
      }
    }
  }

  private void depend(Draft draft, String label, int line) {
    List<Draft> needed = byLabel.get(label);
    if (needed == null) {
      warnings.put(
          line,
          "%s depends on %s, and there is no such task. Correct the id."
              .formatted(draft.id, label));
    } else {
      needed.stream()
          .filter(other -> !other.equals(draft))
          .forEach(other -> draft.dependsOn.add(other.id));
    }
  }

  private String prose(Draft draft) {
    return draft.box.title()
        + draft.detail.stream().map(line -> "\n" + lines.prose(line)).collect(joining());
  }

  Phases phases() {
    var phases = new Phases(drafts.stream().map(draft -> draft.group).distinct().toList());
    outside.forEach((line, group) -> phases.read(lines.prose(line), group));
    return phases;
  }

  List<TaskLine> boxes() {
    return drafts.stream().map(draft -> draft.box).toList();
  }

  List<Task> tasks() {
    return drafts.stream().map(this::task).toList();
  }

  private Task task(Draft draft) {
    TaskLine box = draft.box;
    String prose = prose(draft);
    String detail = draft.detail.stream().map(lines::raw).collect(joining("\n")).stripTrailing();
    return new Task(
        draft.id,
        box.title(),
        box.state(),
        box.optional()
            || OPTIONAL.matcher(box.title()).find()
            || box.tags().stream().anyMatch("optional"::equalsIgnoreCase),
        box.tags().contains("P"),
        draft.parent,
        draft.group,
        box.tags().stream().filter(tag -> !tag.equals("P")).toList(),
        detail.stripIndent().strip(),
        Citations.requirements(prose),
        Prose.paths(prose).stream().map(Prose.Cited::path).distinct().toList(),
        List.copyOf(draft.dependsOn),
        box.line() + 1);
  }

  List<String> warnings() {
    return warnings.entrySet().stream()
        .map(warning -> file + ":" + (warning.getKey() + 1) + ": " + warning.getValue())
        .toList();
  }
}
