package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Keeps a private checkout's documents in the user's project too, where people read them. They are
 * no part of the change, so they need not wait for its delivery.
 */
final class Documents {
  private static final String IGNORE_FILE = ".gitignore";

  /** How each document stood on either side when the two last agreed. */
  private record Note(Map<String, Stat> own, Map<String, Stat> theirs) {}

  private final Path checkout;
  private final Path project;
  private final String folder;
  private final RunFolder run;

  /** The two tops, and the way from them to the workspace. */
  Documents(Path checkout, Path project, String inside, RunFolder run) {
    this.checkout = checkout;
    this.project = project;
    this.run = run;
    folder = inside + Workspace.DOCUMENTS;
  }

  /** Writes to the project what the run has written. */
  void publish() throws IOException {
    Note note = note();
    List<String> written = changed(checkout, note.own);
    if (written.isEmpty()) {
      return;
    }
    String ignoreFile = folder + "/" + IGNORE_FILE;
    if (Swap.obstacle(project, ignoreFile).isPresent()) {
      throw new IOException(
          Names.resolve(project, folder) + " is not a folder, or is behind a link.");
    }
    if (!Disk.exists(Names.resolve(project, ignoreFile))
        && Git.in(project).ask("ls-files", "--", folder).equals(Optional.of(""))) {
      Disk.write(Names.resolve(project, ignoreFile), "*\n".getBytes(UTF_8));
    }
    for (String path : written) {
      // Only what someone else has written there is worth keeping.
      boolean ours = Objects.equals(note.theirs.get(path), Stat.of(Names.resolve(project, path)));
      Path aside = Backup.unusedFolder(run.delivery().resolve("replaced"));
      new Swap(project, aside).put(path, Names.resolve(checkout, path));
      if (ours) {
        Disk.delete(aside);
      }
      agree(note, path);
    }
    Disk.writeJson(run.documents(), note);
  }

  /** Brings into the checkout what people and other runs have written. */
  void fetch() throws IOException {
    Note note = note();
    List<String> written = changed(project, note.theirs);
    for (String path : written) {
      if (Swap.obstacle(checkout, path).isEmpty()) {
        Disk.copy(Names.resolve(project, path), Names.resolve(checkout, path));
        agree(note, path);
      }
    }
    if (!written.isEmpty()) {
      Disk.writeJson(run.documents(), note);
    }
  }

  private void agree(Note note, String path) throws IOException {
    note.own.put(path, Stat.of(Names.resolve(checkout, path)));
    note.theirs.put(path, Stat.of(Names.resolve(project, path)));
  }

  private List<String> changed(Path top, Map<String, Stat> known) throws IOException {
    List<String> changed = new ArrayList<>();
    Deque<String> open = new ArrayDeque<>();
    if (Swap.obstacle(top, folder).isEmpty()) {
      open.add(folder);
    }
    while (!open.isEmpty()) {
      String path = open.remove();
      Stat stat = Stat.of(Names.resolve(top, path));
      if (stat != null && stat.isFolder()) {
        for (Path entry : Disk.list(Names.resolve(top, path))) {
          if (!Tracker.isGitFolder(entry)
              && !entry.getFileName().toString().startsWith(".workbench-")) {
            open.add(path + "/" + Names.of(entry.getFileName()));
          }
        }
      } else if (stat != null && stat.isFile() && !stat.equals(known.get(path))) {
        changed.add(path);
      }
    }
    return changed;
  }

  private Note note() throws IOException {
    return Files.exists(run.documents())
        ? Disk.readJson(run.documents(), Note.class)
        : new Note(new HashMap<>(), new HashMap<>());
  }
}
