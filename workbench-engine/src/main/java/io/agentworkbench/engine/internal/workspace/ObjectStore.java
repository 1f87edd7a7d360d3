package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * A run's own git objects. It borrows nothing from the user's repository, so nothing done there can
 * harm it, and it has no index or refs, so there is no lock for a crash to leave behind.
 */
final class ObjectStore {
  static final String EMPTY = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

  /**
   * The name of an entry that holds the commit of the nested repository in its folder. A gitlink
   * would leave no room for that repository's files.
   */
  static final String SUBMODULE = ".workbench-submodule-commit";

  /** The index of about 700 files. Fewer are stored sooner than git has packed them. */
  private static final long SMALL_INDEX = 64 << 10;

  /** Changes to a tree. */
  interface Editor {
    void write(Edits edits) throws IOException;
  }

  /** A path that differs between two trees. */
  record Difference(String path, FileChange.Kind kind) {
    boolean isSubmodule() {
      return path.endsWith("/" + SUBMODULE);
    }

    /** The path as a user knows it. */
    String shown() {
      return isSubmodule() ? path.substring(0, path.length() - SUBMODULE.length() - 1) : path;
    }
  }

  private final Path folder;
  private final Git git;

  // A tree never changes, so what git has once said of it holds.
  private final Set<String> held = ConcurrentHashMap.newKeySet();
  private final Cache<String, Map<String, Blob>> listings =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(2).softValues().build();
  private final Cache<String, List<Difference>> differences =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(16).softValues().build();
  private final Cache<String, List<FileChange>> changes =
      CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(4).softValues().build();

  ObjectStore(Path folder) {
    this.folder = folder;
    git =
        Git.in(folder)
            .variable("GIT_DIR", folder)
            .withSettingsOf(folder)
            // Or glibc hands zlib's buffers back to the system after each file, which takes three
            // times as long as storing it.
            .variable("MALLOC_TRIM_THRESHOLD_", 16 << 20);
  }

  void create() throws IOException {
    if (Files.exists(folder.resolve("HEAD"))) {
      return;
    }
    Files.createDirectories(folder.resolve("objects"));
    Files.createDirectories(folder.resolve("refs"));
    String attributes = "* -text -filter -ident !eol !diff !working-tree-encoding\n";
    Disk.write(folder.resolve("info/attributes"), attributes.getBytes(UTF_8));
    String config =
        """
        [core]
          repositoryformatversion = 0
          bare = true
          compression = 1
          bigFileThreshold = 32m
          fsync = objects
          quotePath = false
          protectNTFS = false
          protectHFS = false
        """;
    Disk.write(folder.resolve("config"), config.getBytes(UTF_8));
    Disk.write(folder.resolve("HEAD"), "ref: refs/heads/none\n".getBytes(UTF_8));
  }

  LargeFiles large() {
    return new LargeFiles(folder.resolve("large"));
  }

  /**
   * Makes the store, and gives a tree in it that is close to what a folder of this repository
   * holds. That of its HEAD is copied as git has packed it, which is far quicker than compressing
   * each file.
   */
  String createFor(Optional<Repository> repository, String prefix) throws IOException {
    create();
    if (repository.isEmpty()
        || repository.get().gitFolder().resolve("index").toFile().length() < SMALL_INDEX
        || Files.exists(repository.get().gitFolder().resolve("info/sparse-checkout"))) {
      return EMPTY;
    }
    Git borrowing =
        git.variable(
            "GIT_ALTERNATE_OBJECT_DIRECTORIES",
            Names.quote(Names.of(repository.get().commonFolder().resolve("objects"))));
    try {
      String tree =
          borrowing.text(
              "rev-parse",
              "--verify",
              repository.get().head().commit().orElse("HEAD") + ":" + prefix);
      Files.createDirectories(folder.resolve("objects/pack"));
      borrowing.run(
          out -> out.write((tree + "\n").getBytes(UTF_8)),
          Files::size,
          "pack-objects",
          "--quiet",
          "--revs",
          "--window=0",
          "--delta-base-offset",
          "objects/pack/pack");
      listing(tree);
      return tree;
    } catch (Git.Refusal e) {
      // It has no commit, is a partial clone, or names its objects by SHA-256.
      return EMPTY;
    }
  }

  static String submoduleText(Optional<Repository> repository) throws IOException {
    Optional<String> commit =
        repository.isEmpty() ? Optional.empty() : repository.get().head().commit();
    return "Subproject commit " + commit.orElse("none") + "\n";
  }

  /** Stores an edited copy of a tree, and returns its id. */
  String edit(String tree, Editor editor) throws IOException {
    Git.Input input =
        out -> {
          Edits edits = new Edits(out);
          // No two packs are alike, so the leftovers of a killed import are never in the way.
          edits.line("commit refs/scratch\ncommitter <" + UUID.randomUUID() + "> 0 +0000\ndata 0");
          if (!tree.equals(EMPTY)) {
            edits.line("M 040000 " + tree + " \"\"");
          }
          editor.write(edits);
          edits.line("ls \"\"\n\nreset refs/scratch\n\ndone");
        };
    String listed =
        git.run(input, Files::readString, "fast-import", "--quiet", "--done", "--depth=0");
    String edited =
        listed.startsWith("missing") ? EMPTY : listed.substring(12, 12 + EMPTY.length());
    held.add(edited);
    return edited;
  }

  boolean holds(String tree) throws IOException {
    if (!held.contains(tree)
        && tree.matches("[0-9a-f]{40}")
        && git.ask("cat-file", "-e", tree + "^{tree}").isPresent()) {
      held.add(tree);
    }
    return held.contains(tree);
  }

  Set<String> paths(String tree) throws IOException {
    return listing(tree).keySet();
  }

  /** A tree's files by their paths. */
  Map<String, Blob> listing(String tree) throws IOException {
    return tree.equals(EMPTY)
        ? Map.of()
        : remembered(
            listings,
            tree,
            () -> {
              Map<String, Blob> listing = new LinkedHashMap<>();
              // Each entry is "mode type id<TAB>path".
              for (String entry : git.fields("ls-tree", "-r", "-z", tree)) {
                int tab = entry.indexOf('\t');
                listing.put(
                    entry.substring(tab + 1),
                    new Blob(
                        entry.startsWith(Blob.PLAIN) ? Blob.PLAIN : entry.substring(0, 6),
                        entry.substring(tab - EMPTY.length(), tab)));
              }
              held.add(tree);
              return Collections.unmodifiableMap(listing);
            });
  }

  private static <T> T remembered(Cache<String, T> cache, String key, Disk.Work<T> work)
      throws IOException {
    T value = cache.getIfPresent(key);
    if (value == null) {
      value = work.run();
      cache.put(key, value);
    }
    return value;
  }

  List<Difference> differences(String from, String to) throws IOException {
    return from.equals(to)
        ? List.of()
        : remembered(differences, from + to, () -> compare(from, to));
  }

  private List<Difference> compare(String from, String to) throws IOException {
    List<Difference> found = new ArrayList<>();
    List<String> fields = git.fields("diff-tree", "-r", "-z", "--name-status", from, to);
    for (int i = 0; i < fields.size(); i += 2) {
      FileChange.Kind kind =
          switch (fields.get(i)) {
            case "A" -> FileChange.Kind.ADDED;
            case "D" -> FileChange.Kind.DELETED;
            default -> FileChange.Kind.MODIFIED;
          };
      found.add(new Difference(fields.get(i + 1), kind));
    }
    return List.copyOf(found);
  }

  /** A tree with the step between two others made in it, in the files that it has as the first. */
  String advance(String tree, String from, String to) throws IOException {
    if (tree.equals(from)) {
      return to;
    }
    Set<String> own =
        differences(from, tree).stream().map(Difference::path).collect(Collectors.toSet());
    // Each entry is ":mode mode id id status", and then the path.
    List<String> fields = git.fields("diff-tree", "-r", "-z", from, to);
    return edit(
        tree,
        edits -> {
          for (boolean removing : List.of(true, false)) {
            for (int i = 0; i < fields.size(); i += 2) {
              List<String> entry = Splitter.on(' ').splitToList(fields.get(i));
              String path = fields.get(i + 1);
              if (!own.contains(path) && removing == entry.get(4).equals("D")) {
                edits.line(
                    (removing ? "D " : "M " + entry.get(1) + " " + entry.get(3) + " ")
                        + Names.quote(path));
              }
            }
          }
        });
  }

  /** The differences with their patches, in the order of {@link #differences}. */
  List<FileChange> changes(String from, String to) throws IOException {
    List<Difference> found = differences(from, to);
    return found.isEmpty()
        ? List.of()
        : remembered(
            changes,
            from + to,
            () ->
                git.run(
                    out -> {},
                    patch -> List.copyOf(Patches.split(patch, found)),
                    "diff-tree",
                    "-r",
                    "-p",
                    from,
                    to));
  }

  /** Writes these files of a tree below a folder of the engine's own. */
  void extract(String tree, Collection<String> paths, Path into) throws IOException {
    Files.createDirectories(into);
    if (paths.isEmpty()) {
      return;
    }
    Path index = folder.resolve("index-" + UUID.randomUUID());
    try {
      Git checkout = git.variable("GIT_INDEX_FILE", index).variable("GIT_WORK_TREE", into);
      checkout.text("read-tree", tree);
      checkout.onPaths(paths, "checkout-index", "-f", "-z", "--stdin");
    } finally {
      Files.deleteIfExists(index);
    }
    large().fillIn(into, paths);
  }

  /** Merges the step from {@code base} to {@code theirs} into {@code ours}; false on a conflict. */
  boolean mergeInto(Path ours, Path base, Path theirs) throws IOException {
    try {
      git.text(
          "merge-file",
          "--quiet",
          "-L",
          Conflicts.OURS,
          "-L",
          "before",
          "-L",
          Conflicts.THEIRS,
          ours.toString(),
          base.toString(),
          theirs.toString());
      return true;
    } catch (Git.Refusal e) {
      // Up to 127 is the number of conflicts, and 255 means binary files.
      if (e.exitCode == 128 || e.exitCode == 129) {
        throw e;
      }
      return false;
    }
  }

  /** The stream that {@code git fast-import} reads. */
  static final class Edits {
    private final OutputStream out;

    private Edits(OutputStream out) {
      this.out = out;
    }

    void remove(String path) throws IOException {
      line("D " + Names.quote(path));
    }

    Blob put(String path, String mode, byte[] content) throws IOException {
      header(path, mode, content.length);
      out.write(content);
      line("");
      return Blob.of(mode, content);
    }

    /** Writes nothing if the file cannot be opened. */
    Blob put(String path, Path file, Stat stat) throws IOException {
      Disk.checkInterrupt();
      try (InputStream in = Files.newInputStream(file)) {
        header(path, Blob.modeOf(stat), stat.size());
        Blob blob = Blob.read(in, stat, out);
        line("");
        return blob;
      }
    }

    private void header(String path, String mode, long size) throws IOException {
      line("M " + mode + " inline " + Names.quote(path) + "\ndata " + size);
    }

    private void line(String text) throws IOException {
      out.write((text + "\n").getBytes(UTF_8));
    }
  }
}
