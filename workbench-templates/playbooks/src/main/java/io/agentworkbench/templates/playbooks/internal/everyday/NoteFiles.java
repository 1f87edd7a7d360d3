package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.playbooks.internal.Digests;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The notes on disk. They are the user's files, so an entry is only ever appended and a tick
 * changes one character. A comment marks each entry, so that a repeated step adds nothing twice.
 */
record NoteFiles(Path root, String folder) {
  private static final int SHOWN_CHARACTERS = 20_000;
  private static final String MARKER = "<!-- workbench ";

  /** Playbooks that are called side by side share the files. */
  private static final ReentrantLock WRITING = new ReentrantLock();

  /** Empty if the file does not exist. */
  TaskList read(Page page) {
    Path file = file(page);
    return Files.exists(file) ? TaskList.read(file) : TaskList.parse(file.toString(), "");
  }

  /** For a prompt: the end of each file, where its latest entries are. */
  String excerpts() {
    StringBuilder all = new StringBuilder();
    for (Page page : Page.values()) {
      String text = read(page).text().replace("\uFEFF", "").replace("\r\n", "\n");
      if (text.length() > SHOWN_CHARACTERS) {
        int line = text.indexOf('\n', text.length() - SHOWN_CHARACTERS);
        text = "[The start is left out: open the file.]" + (line < 0 ? "" : text.substring(line));
      }
      if (!text.isBlank()) {
        all.append("File ").append(page.path(folder)).append(":\n\n").append(text).append("\n\n");
      }
    }
    return all.toString().strip();
  }

  /**
   * Makes the note's changes.
   *
   * @param owner tells this playbook's entries from those of other runs
   */
  void write(Note note, String owner, String stamp) throws IOException {
    WRITING.lock();
    try {
      // When a step is repeated, a box that the user has set back meanwhile stays so.
      boolean repeated =
          note.entries().stream()
              .allMatch(it -> read(it.page()).text().contains(marker(it, owner)));
      for (Note.Mark mark : repeated ? List.<Note.Mark>of() : note.marks()) {
        TaskList.mark(file(mark.page()), mark.task(), mark.state());
      }
      for (Note.Entry entry : note.entries()) {
        append(entry, owner, stamp);
      }
      for (Map.Entry<Milestone, Boolean> milestone : note.reached().entrySet()) {
        Page page = milestone.getKey() == Milestone.FIXED ? Page.BUGS : Page.TASK_PLAN;
        Task.State state = milestone.getValue() ? Task.State.DONE : Task.State.OPEN;
        for (Task box : boxes(page, owner, milestone.getKey().title)) {
          TaskList.mark(file(page), box, state);
        }
      }
    } finally {
      WRITING.unlock();
    }
  }

  private void append(Note.Entry entry, String owner, String stamp) throws IOException {
    String old = read(entry.page()).text();
    String marker = marker(entry, owner);
    if (old.contains(marker)) {
      return;
    }
    String start =
        old.isEmpty() ? "# " + entry.page().title + "\n" : old.endsWith("\n") ? "" : "\n";
    String text =
        "%s\n## %s\n\n%s\n%s\n%s".formatted(start, entry.heading(), marker, stamp, entry.body());
    Files.createDirectories(root.resolve(folder));
    Files.writeString(
        file(entry.page()),
        old.contains("\r\n") ? text.replace("\n", "\r\n") : text,
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }

  /** The owner's boxes with this title: none if the user has taken them out. */
  private List<Task> boxes(Page page, String owner, String title) {
    TaskList list = read(page);
    List<String> lines = list.text().lines().toList();
    return list.tasks().stream()
        .filter(task -> task.title().equals(title))
        .filter(
            task ->
                lines.subList(0, task.line()).reversed().stream()
                    .filter(line -> line.startsWith(MARKER) || line.startsWith("#"))
                    .limit(1)
                    .anyMatch(line -> line.startsWith(MARKER + Digests.of(owner))))
        .toList();
  }

  private Path file(Page page) {
    return ConfinedPaths.withoutLinks(root, page.path(folder))
        .orElseThrow(
            () ->
                new WorkbenchException(
                    page.path(folder)
                        + " is, or lies behind, a symbolic link. Use a real file, or another notesFolder."));
  }

  private static String marker(Note.Entry entry, String owner) {
    return MARKER + Digests.of(owner) + " " + Digests.of(entry.heading() + entry.body()) + " -->";
  }
}
