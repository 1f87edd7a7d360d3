package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.playbooks.internal.Digests;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tree as it was when work was last accepted, kept in the run's folder. It is not in the
 * journal, so that a task which is tried again after later groups is measured from their result.
 */
final class Checkpoint {

  /**
   * A digest, the paths that differed then from the run's start, and the folder of their copies.
   */
  record Mark(String tree, List<String> changed, String copies, List<Ending> accepted) {}

  private final Workspace workspace;
  private final Path folder;

  /** {@code name} tells the builds of one run apart. */
  Checkpoint(String name, ActionContext context) {
    workspace = context.workspace();
    folder = context.runFolder().resolve(name);
  }

  /** Moves the checkpoint to the tree as it is, and notes the jobs that it holds. */
  void advance(List<Ending> accepted) throws IOException {
    String tree = workspace.digest();
    List<String> changed = workspace.changes().stream().map(FileChange::path).toList();
    Path copies = Files.createTempDirectory(Files.createDirectories(folder), "accepted-");
    copy(changed, workspace.root(), copies);
    Optional<Mark> last = Files.exists(markFile()) ? Optional.of(mark()) : Optional.empty();
    Map<String, Ending> all = new LinkedHashMap<>();
    Stream.concat(last.stream().flatMap(mark -> mark.accepted().stream()), accepted.stream())
        .forEach(ending -> all.put(ending.key(), ending));
    save(
        markFile(),
        new Mark(tree, changed, String.valueOf(copies.getFileName()), List.copyOf(all.values())));
    if (last.isPresent()) {
      try (Stream<Path> old = Files.walk(folder.resolve(last.get().copies()))) {
        for (Path file : old.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  List<Ending> accepted() throws IOException {
    return mark().accepted();
  }

  /** What has changed in a scope since the checkpoint. */
  Diff diff(Scope scope) throws IOException {
    return scope.within(new Diff("", workspace.changesSince(mark().tree())));
  }

  /**
   * Copies what has changed in a scope, and puts those files back as they were at the checkpoint.
   *
   * @param call the same for a repeat of this call after a crash, which then finds its first copy
   */
  Aside setAside(Job job, String call) throws IOException {
    Mark mark = mark();
    List<String> paths = diff(job.scope()).paths();
    Path note = folder.resolve(Digests.of(call + job.key()) + ".json");
    if (!paths.isEmpty()) {
      Path copies = Files.createTempDirectory(folder, "set-aside-");
      copy(paths, workspace.root(), copies);
      if (!Files.exists(note)) {
        save(note, new Aside(job.key(), copies.toString(), paths));
      }
      Path before = folder.resolve(mark.copies());
      workspace.copyOriginals(
          paths.stream()
              .filter(
                  path ->
                      !mark.changed().contains(path)
                          && !Files.exists(before.resolve(path), LinkOption.NOFOLLOW_LINKS))
              .toList(),
          before);
      replace(paths, before);
    }
    return Files.exists(note) ? read(note, Aside.class) : new Aside(job.key(), "", List.of());
  }

  void bringBack(Aside aside) throws IOException {
    replace(aside.paths(), Path.of(aside.folder()));
  }

  /** Everything goes first, since a link or a file may stand where a folder was. */
  private void replace(List<String> paths, Path source) throws IOException {
    Path root = workspace.root();
    for (String path : paths) {
      Optional<Path> file = plain(root, path);
      if (file.isPresent()) {
        Files.delete(file.get());
        removeEmptyFolders(root, file.get());
      }
    }
    copy(paths, source, root);
  }

  /** An empty folder may be where a file has to go. */
  private static void removeEmptyFolders(Path root, Path deleted) {
    Path parent = deleted.getParent();
    while (parent != null && !parent.equals(root) && parent.toFile().delete()) {
      parent = parent.getParent();
    }
  }

  private static void copy(List<String> paths, Path from, Path to) throws IOException {
    for (String path : paths) {
      Optional<Path> file = plain(from, path);
      if (file.isPresent()) {
        if (throughLink(to, path)) {
          throw new IOException("A symbolic link is on the way to " + path + ". Remove it.");
        }
        Files.createDirectories(requireNonNull(to.resolve(path).getParent()));
        // With a new time, so that an incremental build sees that the file has changed.
        Files.copy(file.get(), to.resolve(path), LinkOption.NOFOLLOW_LINKS);
      }
    }
  }

  /** The file or link at this path. A folder there is a submodule, whose commit is left alone. */
  private static Optional<Path> plain(Path root, String path) {
    return Optional.of(root.resolve(path))
        .filter(file -> !throughLink(root, path))
        .filter(file -> Files.isSymbolicLink(file) || Files.isRegularFile(file));
  }

  private static boolean throughLink(Path root, String path) {
    return Stream.iterate(Path.of(path).getParent(), Objects::nonNull, Path::getParent)
        .anyMatch(parent -> Files.isSymbolicLink(root.resolve(parent)));
  }

  private Path markFile() {
    return folder.resolve("checkpoint.json");
  }

  private Mark mark() throws IOException {
    return read(markFile(), Mark.class);
  }

  private static <T> T read(Path file, Class<T> type) throws IOException {
    return Shape.of(type).fromJson(Json.MAPPER.readTree(file.toFile()));
  }

  private static void save(Path file, Object value) throws IOException {
    AtomicFiles.write(file, Shape.toJson(value).toString());
  }
}
