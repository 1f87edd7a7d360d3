package io.agentworkbench.templates.tasks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.tasks.internal.Cycles;
import io.agentworkbench.templates.tasks.internal.TaskSelection;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A list of tasks in Markdown, as Kiro, cc-sdd, OpenSpec, spec-kit, planning-with-files and people
 * write it. Each checkbox outside code blocks and comments is one {@link Task}. Immutable.
 *
 * <p>{@code mark} follows a task that was moved or renumbered, and refuses one that was removed or
 * reworded.
 */
public final class TaskList {
  private static final String BOM = "\uFEFF";
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  /** Marking reads, changes and replaces a file, and parallel tasks share one. */
  private static final ReentrantLock MARKING = new ReentrantLock();

  private final String name;
  private final String text;
  private final List<Task> tasks;
  private final Map<String, Task> byId;
  private final TaskOrder order;
  private final List<TaskLine> boxes;
  private final List<String> warnings;

  private TaskList(String name, String text) {
    this.name = name;
    this.text = text;
    var reader =
        new TaskReader(name, new MarkdownLines(text.startsWith(BOM) ? text.substring(1) : text));
    var stated = new TaskOrder(reader);
    order = stated;
    tasks = reader.drafts.stream().map(it -> reader.task(it, stated.dependsOn(it.id()))).toList();
    byId = tasks.stream().collect(toMap(Task::id, task -> task));
    boxes = reader.drafts.stream().map(TaskReader.Draft::box).toList();
    warnings = reader.warnings();
  }

  /**
   * Reads a UTF-8 file of up to 1,000,000 bytes. A file without checkboxes gives no tasks.
   *
   * @throws WorkbenchException if it cannot be read
   */
  public static TaskList read(Path file) {
    // Strictly UTF-8, and with any byte order mark, so that the text is written back as it was.
    return new TaskList(file.toString(), Yaml.exactText(file));
  }

  /** Reads a text, which messages call {@code name}. */
  public static TaskList parse(String name, String text) {
    return new TaskList(name, text);
  }

  /**
   * Sets the box of one task in a file, and leaves every other byte as it is. The file is read
   * afresh, so that edits made since the task was read are kept, and is replaced atomically.
   * Threads may mark the same file at once.
   *
   * @throws WorkbenchException if the task is no longer in the file
   */
  public static TaskList mark(Path file, Task task, Task.State state) throws IOException {
    MARKING.lock();
    try {
      TaskList before = read(file);
      TaskList after = before.with(before.locate(task).id(), state);
      if (!after.text.equals(before.text)) {
        AtomicFiles.write(file.toRealPath(), after.text);
      }
      return after;
    } finally {
      MARKING.unlock();
    }
  }

  /** Tasks get renumbered and reworded, so an id alone could tick the wrong box. */
  private Task locate(Task task) {
    List<Task> sameTitle =
        tasks.stream()
            .filter(
                other -> other.title().equals(task.title()) && other.group().equals(task.group()))
            .toList();
    return sameTitle.stream()
        .filter(other -> sameTitle.size() == 1 || other.id().equals(task.id()))
        .findFirst()
        .or(() -> find(task.id()).filter(other -> other.title().startsWith(task.title())))
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "%s: the task %s, '%s', was removed or reworded, so its box is left alone. Set it by hand."
                        .formatted(name, task.id(), task.title())));
  }

  /** All tasks, parents included, in the order of the file. */
  public List<Task> tasks() {
    return tasks;
  }

  /** The task with this id. */
  public Optional<Task> find(String id) {
    return Optional.ofNullable(byId.get(id));
  }

  /** The tasks directly below this one. */
  public List<Task> children(Task parent) {
    return tasks.stream().filter(task -> task.parent().equals(Optional.of(parent.id()))).toList();
  }

  /** The tasks that this one is part of, the nearest first. */
  public List<Task> parents(Task task) {
    return Stream.iterate(
            task.parent().flatMap(this::find),
            Optional::isPresent,
            parent -> parent.flatMap(Task::parent).flatMap(this::find))
        .map(Optional::orElseThrow)
        .toList();
  }

  /**
   * The tasks that the list says must be finished before this one, in the order of the file: those
   * that it or one of its parents depends on, and those of earlier waves.
   */
  public List<Task> prerequisites(Task task) {
    List<Task> parents = parents(task);
    Set<String> cited = new HashSet<>(task.dependsOn());
    // A parent that cites its own child says nothing about the order of the children.
    parents.forEach(
        parent ->
            parent.dependsOn().stream()
                .filter(id -> !parents(requireNonNull(byId.get(id))).contains(parent))
                .forEach(cited::add));
    lineage(task).forEach(it -> cited.addAll(order.wavesBefore(it.id())));
    parents.forEach(parent -> cited.remove(parent.id()));
    return cited.stream()
        .map(id -> requireNonNull(byId.get(id)))
        .sorted(Comparator.comparingInt(Task::line))
        .toList();
  }

  /**
   * Whether a task comes after another just because it stands below it. That holds unless:
   *
   * <ul>
   *   <li>both are in one unbroken row of tasks that are marked parallel;
   *   <li>the task has a "Depends on:" line that holds only ids, or "none"; or
   *   <li>both are in Kiro's waves.
   * </ul>
   *
   * <p>A parent's mark, line or wave holds for its children, which keep their own order. Where
   * {@link #prerequisites} say the opposite, they win.
   */
  public boolean follows(Task task, Task other) {
    return other.line() < task.line() && !order.frees(lineage(task), lineage(other));
  }

  /**
   * The ids of the open, required tasks in the rounds that {@code build} would take without a
   * planner. Those of one round go side by side if they share no file. A blocked task is left out,
   * with all that wait for it.
   *
   * @throws WorkbenchException if there is a {@link #cycle}, or more than 300 tasks are open
   */
  public List<List<String>> order() {
    List<String> cycle = cycle();
    if (!cycle.isEmpty()) {
      throw new WorkbenchException(name + ": " + Cycles.describe(cycle));
    }
    return new TaskSelection(this, List.of(), false).rounds();
  }

  private List<Task> lineage(Task task) {
    return Stream.concat(Stream.of(task), parents(task).stream()).toList();
  }

  /**
   * The ids of unfinished tasks that wait for one another, with the first again at the end; empty
   * if there are none. A parent waits for its children.
   */
  public List<String> cycle() {
    Map<String, List<String>> needs = new LinkedHashMap<>();
    for (Task task : tasks) {
      if (task.state() != Task.State.DONE) {
        needs.put(task.id(), new ArrayList<>(prerequisites(task).stream().map(Task::id).toList()));
        task.parent().map(needs::get).ifPresent(ofParent -> ofParent.add(task.id()));
      }
    }
    return Cycles.find(needs);
  }

  /** What may not have been read as its author meant, each as {@code file:line: message}. */
  public List<String> warnings() {
    return warnings;
  }

  /** The text, exactly as it was given. */
  public String text() {
    return text;
  }

  /**
   * This list with one box changed. A box that already has the state keeps its spelling.
   *
   * @throws WorkbenchException if there is no such task
   */
  public TaskList with(String id, Task.State state) {
    List<String> ids = tasks.stream().map(Task::id).toList();
    if (!ids.contains(id)) {
      throw new WorkbenchException(
          "%s: there is no task '%s'. %s".formatted(name, id, Spelling.hint(id, ids)));
    }
    TaskLine box = boxes.get(ids.indexOf(id));
    if (box.state() == state) {
      return this;
    }
    int start = text.startsWith(BOM) ? 1 : 0;
    Matcher lineEnd = LINE_END.matcher(text);
    for (int line = 0; line < box.line() && lineEnd.find(); line++) {
      start = lineEnd.end();
    }
    int at = start + box.column();
    return new TaskList(
        name,
        text.substring(0, at) + TaskLine.mark(state) + text.substring(at + box.mark().length()));
  }
}
