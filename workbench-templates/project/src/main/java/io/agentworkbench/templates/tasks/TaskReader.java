package io.agentworkbench.templates.tasks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.markdown.Inlines;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.commonmark.node.Heading;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.jspecify.annotations.Nullable;

/** Finds the tasks of a text. The Markdown parser says which lines and tasks are part of which. */
final class TaskReader {
  private static final int MAX_TASKS = 10_000;
  private static final Parser PARSER =
      Parser.builder()
          .enabledBlockTypes(
              new LinkedHashSet<>(List.of(Heading.class, ThematicBreak.class, ListBlock.class)))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .build();
  private static final Pattern HEADING =
      Pattern.compile("\\h{0,3}(#{1,6})(?:\\h+|(?=[^\\p{ASCII}]))(.*)");
  private static final Pattern PHASE =
      Pattern.compile(
          "(?i)\\P{L}{0,6}(?:(?:phase|stage|milestone|fase|étape|阶段|階段|フェーズ)\\h*(?:[\\d一二三四五六七八九十]|[A-Z]\\b)|第.{1,3}阶段|\\d+\\.\\h).*");

  private static final Pattern STATUS = Pattern.compile("(?i)[-*\\h]*(?:status|状态|狀態)[*:：].*");
  private static final Pattern ODD_BOX =
      Pattern.compile(
          "\\h*[-*+]\\h*(?:\\[(?:[^P\\]]|[\\hxX]{2,3})\\](?:\\h.*)?|[［【].?[］】].*)|[^`]*\\[\\h\\].*");

  /**
   * A task while the rest of the file is read.
   *
   * @param lineage the ids of its parents, outermost first, and then its own
   * @param leftOut whether it or a parent is optional
   */
  record Draft(
      TaskLine box, String group, List<String> lineage, boolean leftOut, List<Integer> detail) {
    String id() {
      return lineage.getLast();
    }

    Optional<String> parent() {
      return lineage.reversed().stream().skip(1).findFirst();
    }
  }

  final List<Draft> drafts = new ArrayList<>();
  final Map<String, List<Draft>> byLabel = new HashMap<>();
  final SortedMap<Integer, String> warnings = new TreeMap<>();
  final MarkdownLines lines;

  /** Each line without code blocks, comments and an editor's escapes. */
  final List<String> text;

  private final String file;
  private final Map<String, Integer> uses = new HashMap<>();
  private final NavigableMap<Integer, String> headings = new TreeMap<>();

  TaskReader(String file, MarkdownLines lines) {
    this.file = file;
    this.lines = lines;
    text = IntStream.range(0, lines.size()).mapToObj(lines::prose).map(Inlines::unescaped).toList();
    warnings.putAll(lines.unclosed());
    NavigableMap<Integer, TaskLine> boxes = new TreeMap<>();
    for (int line = 0; line < text.size(); line++) {
      TaskLine.read(line, lines.prose(line), text.get(line))
          .ifPresent(box -> boxes.put(box.line(), box));
      if (boxes.size() > MAX_TASKS) {
        throw new WorkbenchException(
            "%s:%d: more than 10,000 tasks. Split the list.".formatted(file, line + 1));
      }
    }
    read(boxes);
    lines.fences().forEach(this::warnOfTasksIn);
  }

  /** Code within a task that lacks its closing line runs on to the next task's code. */
  private void warnOfTasksIn(MarkdownLines.Fence fence) {
    for (int line = fence.start() + 1; line < fence.end(); line++) {
      String raw = lines.raw(line);
      if (TaskLine.read(line, raw, raw).filter(box -> box.indent() < fence.indent()).isPresent()) {
        warnings.put(
            line, "this box is inside a code block. If it is a task, close the block above it.");
      }
    }
  }

  private void read(NavigableMap<Integer, TaskLine> boxes) {
    // By first line, the last line of each list item.
    Map<Integer, Integer> items = new HashMap<>();
    String respelled = text.stream().map(TaskReader::respell).collect(joining("\n"));
    for (ListItem item : Inlines.find(PARSER.parse(respelled), ListItem.class)) {
      items.put(
          item.getSourceSpans().getFirst().getLineIndex(),
          item.getSourceSpans().getLast().getLineIndex());
    }
    List<Draft> open = new ArrayList<>();
    Draft above = null;
    for (int line = 0; line < text.size(); line++) {
      String prose = text.get(line);
      while (!prose.isBlank() && !open.isEmpty() && !holds(open.getLast().box(), line, items)) {
        open.removeLast();
      }
      Draft owner = open.isEmpty() ? null : open.getLast();
      TaskLine box = boxes.get(line);
      Matcher heading = HEADING.matcher(prose);
      if (box != null) {
        owner = add(box, owner);
        open.add(owner);
      } else if (owner == null && heading.matches()) {
        headings.tailMap(heading.group(1).length()).clear();
        headings.put(heading.group(1).length(), Prose.plain(heading.group(2)));
      } else {
        // Some put a task's bullets right below its box, and not further in.
        if (owner == null
            && !prose.isBlank()
            && items.containsKey(line) == prose.matches("\\h*[-*+]\\h.*")
            && prose.matches("\\h*[-*+]\\h.*|\\h+.*")
            && !STATUS.matcher(prose).matches()
            && boxes.subMap(line, items.getOrDefault(line, line) + 1).isEmpty()) {
          owner = above;
        }
        if (owner != null) {
          owner.detail().add(line);
        }
      }
      if (box == null && ODD_BOX.matcher(prose).matches()) {
        warnings.put(
            line,
            "this is not read as a task. If it is one, start the line with - [ ], - [x], - [/] or - [!].");
      }
      above = lines.raw(line).isBlank() ? null : owner;
    }
  }

  /** A line's part in the structure alone, with bullets and spaces as the parser needs them. */
  private static String respell(String line) {
    String start = line.stripLeading().replaceFirst("^\\h+", "");
    String mark =
        start.matches(
                "(?s)(?:[-*+•]|\\d{1,4}[.)])(?:\\h*\\[.*|\\h+[^-*\\h].*|\\h+\\*\\*?[^*\\h].*)")
            ? "- x"
            : start.matches("(?s)#{1,6}[\\h\\P{ASCII}].*|[-*_\\h]{3,}") ? "___" : "x";
    return line.isBlank() ? "" : " ".repeat(Math.min(TaskLine.indent(line), 80)) + mark;
  }

  /** A box in a heading, or one that is set in too far, is no list item to the parser. */
  private boolean holds(TaskLine box, int line, Map<Integer, Integer> items) {
    Integer last = items.get(box.line());
    if (last != null && (line > last || TaskLine.indent(text.get(line)) > box.indent() + 1)) {
      return line <= last;
    }
    boolean startsOwn = text.get(line).matches("\\h*(?:#|(?:[-*+•]|\\d+[.)])\\h*\\[).*");
    return TaskLine.indent(text.get(line)) > box.indent() + 1
        || (!startsOwn && (last != null || text.get(box.line()).startsWith("#")));
  }

  private Draft add(TaskLine box, @Nullable Draft outer) {
    String name = box.label().isEmpty() ? Prose.slug(box.title()) : box.label();
    String base = name.isEmpty() ? "task" : name;
    int use = uses.merge(base, 1, Integer::sum);
    String id = use == 1 ? base : base + "~" + use;
    if (use > 1 && !box.label().isEmpty()) {
      warnings.put(
          box.line(), "the id %s is used twice, so this task is called %s.".formatted(base, id));
    }
    String group =
        headings.reversed().values().stream()
            .filter(PHASE.asMatchPredicate())
            .findFirst()
            .orElse(headings.isEmpty() ? "" : headings.lastEntry().getValue());
    // Flush left, 2.1 is still a part of 2. But 2.5 and T002.1 were slipped in between two tasks.
    String extended = box.label().substring(0, Math.max(0, box.label().lastIndexOf('.')));
    Optional<Draft> parent =
        Optional.ofNullable(outer)
            .or(
                () ->
                    Optional.ofNullable(byLabel.get(extended))
                        .map(List::getLast)
                        .filter(
                            other -> other.group().equals(group) && !extended.matches("T\\d{3}"))
                        .filter(
                            other ->
                                box.label().matches(".*\\.[01]")
                                    || byLabel.containsKey(extended + ".1")));
    List<String> lineage = new ArrayList<>(parent.map(Draft::lineage).orElse(List.of()));
    lineage.add(id);
    boolean leftOut = box.optional() || parent.filter(Draft::leftOut).isPresent();
    Draft draft = new Draft(box, group, lineage, leftOut, new ArrayList<>());
    drafts.add(draft);
    if (!box.label().isEmpty()) {
      byLabel.computeIfAbsent(box.label(), label -> new ArrayList<>()).add(draft);
    }
    return draft;
  }

  String prose(Draft draft) {
    return draft.box().title()
        + draft.detail().stream().map(line -> "\n" + text.get(line)).collect(joining());
  }

  Task task(Draft draft, List<String> dependsOn) {
    TaskLine box = draft.box();
    String prose = prose(draft);
    String detail =
        draft.detail().stream()
            .map(
                line -> text.get(line).equals(lines.prose(line)) ? lines.raw(line) : text.get(line))
            .collect(joining("\n"));
    return new Task(
        draft.id(),
        box.title(),
        box.state(),
        box.optional(),
        box.tags().contains("P"),
        draft.parent(),
        draft.group(),
        box.tags().stream().filter(tag -> !tag.equals("P")).toList(),
        detail.stripTrailing().stripIndent().strip(),
        Citations.requirements(prose),
        Prose.paths(prose).stream().map(Prose.Cited::path).distinct().toList(),
        dependsOn,
        box.line() + 1);
  }

  List<String> warnings() {
    return warnings.entrySet().stream()
        .map(warning -> file + ":" + (warning.getKey() + 1) + ": " + warning.getValue())
        .toList();
  }
}
