package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.internal.markdown.Prose;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.playbooks.internal.Digests;
import io.agentworkbench.templates.playbooks.internal.Requirements;
import io.agentworkbench.templates.playbooks.internal.Trace;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Remembers the requirements that each task was finished against, in a file for each list. */
final class MetRequirements {
  private final Path root;
  private final String path;

  MetRequirements(Path root, String list) {
    this.root = root;
    path = Workspace.DOCUMENTS + "/build/" + Prose.slug(list) + "-" + Digests.of(list) + ".txt";
  }

  static String digest(Requirements requirements, TaskList list, Task task) {
    return Digests.of(requirements.cited(Trace.citations(list, task)));
  }

  void finished(Task task, String digest) throws IOException {
    Path file =
        ConfinedPaths.withoutLinks(root, path)
            .orElseThrow(
                () -> new IOException("A symbolic link is on the way to " + path + ". Remove it."));
    Files.createDirectories(requireNonNull(file.getParent()));
    Map<String, String> all = read();
    all.put(key(task), digest);
    StringBuilder text = new StringBuilder();
    all.forEach((key, value) -> text.append(value).append(' ').append(key).append('\n'));
    AtomicFiles.write(file, text.toString());
  }

  List<String> outdated(TaskList list, Requirements requirements) {
    Map<String, String> then = read();
    return list.tasks().stream()
        .filter(task -> task.state() == Task.State.DONE && then.containsKey(key(task)))
        .filter(task -> !digest(requirements, list, task).equals(then.get(key(task))))
        .map(Task::id)
        .toList();
  }

  private Map<String, String> read() {
    Map<String, String> digests = new LinkedHashMap<>();
    ConfinedPaths.existing(root, path)
        .map(Yaml::text)
        .orElse("")
        .lines()
        .map(line -> line.split(" ", 2))
        .filter(parts -> parts.length == 2)
        .forEach(parts -> digests.put(parts[1], parts[0]));
    return digests;
  }

  /** Not the id, which changes when a list is renumbered. */
  private static String key(Task task) {
    return task.group() + " / " + task.title();
  }
}
