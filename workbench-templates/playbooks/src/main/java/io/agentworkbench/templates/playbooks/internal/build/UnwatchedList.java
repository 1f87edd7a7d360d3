package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.ActionContext;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.playbooks.internal.Digests;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Keeps agents' ticks out of a list that git ignores, where the engine does not see their writes.
 * The list as code last left it is kept in the run's folder.
 */
final class UnwatchedList {
  private final ActionContext context;
  private final Path note;

  /** {@code build} is as in {@link Checkpoint#build}. */
  UnwatchedList(String build, ActionContext context) {
    this.context = context;
    note = context.runFolder().resolve("task-list-" + Digests.of(build));
  }

  /** Begins to keep this list, unless the engine watches it. */
  void keep(String list) throws IOException {
    Path scratch = Files.createDirectories(note.resolveSibling("task-list-probe"));
    if (context
        .workspace()
        .copyFiles(context.workspace().digest(), List.of(list), scratch)
        .isEmpty()) {
      write(list);
    } else {
      Files.deleteIfExists(scratch.resolve(list));
      Files.deleteIfExists(note);
    }
  }

  /** Takes the boxes that are ticked now as earned. */
  void accept(String list) throws IOException {
    if (Files.exists(note) && Files.exists(file(list))) {
      write(list);
    }
  }

  /** Takes back the ticks that have appeared since. */
  void untick() throws IOException {
    if (!Files.exists(note)) {
      return;
    }
    List<String> kept = List.of(Files.readString(note).split("\0", 2));
    Path file = file(kept.getFirst());
    for (Task task : TaskList.parse(kept.getFirst(), kept.getLast()).tasks()) {
      try {
        if (task.state() != Task.State.DONE
            && TaskList.read(file).tasks().stream()
                .anyMatch(
                    now -> now.state() == Task.State.DONE && now.title().equals(task.title()))) {
          TaskList.mark(file, task, task.state());
        }
      } catch (WorkbenchException edited) {
        // Ticking reports a list that has been rewritten.
      }
    }
  }

  private void write(String list) throws IOException {
    AtomicFiles.write(note, list + "\0" + Yaml.text(file(list)));
  }

  private Path file(String list) {
    return context.workspace().root().resolve(list);
  }
}
