package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An open task that an agent can take.
 *
 * @param text all that the list says about it, and about the tasks that it is part of
 * @param files the paths of its "Files:" line or, without one, those that its text names
 * @param needs the ids of the unfinished tasks that it waits for
 * @param planned whether the list states both its files and its dependencies
 */
public record OpenTask(
    Task task, String text, List<String> files, List<String> needs, boolean planned) {
  private static final Pattern FILES =
      Pattern.compile("(?im)^[-*+_\\h]*files?[*_]{0,2}[:：](?:\\*\\*|_(?=\\h))?(.*)");
  private static final Pattern DEPENDS =
      Pattern.compile("(?im)^[-*+_\\h]*depends?(?: on)?[*_]{0,2}[:：][*_\\h]*(.*)");
  private static final Pattern NONE = Pattern.compile("(?i)[-–—_\\h]*(?:none|nothing)?[._\\h]*");
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");

  static OpenTask of(TaskList list, Task task, List<String> needs) {
    String text =
        Stream.concat(
                Stream.of(describe("Task", task)),
                list.parents(task).stream().map(parent -> describe("It is part of", parent)))
            .collect(joining("\n\n"));
    return new OpenTask(
        task, text, statedFiles(task).orElse(task.files()), needs, fullyStated(task));
  }

  /** Whether the task has a "Files:" line, and a "Depends on:" line that names tasks or none. */
  public static boolean fullyStated(Task task) {
    Matcher depends = DEPENDS.matcher(task.detail());
    return statedFiles(task).isPresent()
        && depends.find()
        && (!task.dependsOn().isEmpty() || NONE.matcher(depends.group(1)).matches());
  }

  /** The paths on the task's "Files:" line: its code spans, or else what commas separate. */
  public static Optional<List<String>> statedFiles(Task task) {
    Matcher line = FILES.matcher(task.detail());
    if (!line.find() || line.group(1).isBlank()) {
      return Optional.empty();
    }
    String named =
        line.group().matches("[-*+\\h]*_.*")
            ? line.group(1).replaceFirst("_\\h*$", "")
            : line.group(1);
    Stream<String> paths =
        named.contains("`")
            ? CODE.matcher(named).results().map(span -> span.group(1))
            : Stream.of(named.split("[,，、;]"))
                .map(path -> path.replaceFirst("\\h\\(.*", "").strip());
    return Optional.of(
        paths.filter(path -> path.equals(".") || !NONE.matcher(path).matches()).toList());
  }

  public String id() {
    return task.id();
  }

  private static String describe(String lead, Task task) {
    return "%s %s: %s\n%s".formatted(lead, task.id(), task.title(), task.detail()).strip();
  }
}
