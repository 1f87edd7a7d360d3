package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;

/**
 * Records a folder in the object store, again and again. It remembers what it saw, and reads only
 * the files that the file system says have changed. Not thread-safe.
 */
final class Tracker {
  /**
   * The folder at one moment.
   *
   * @param ignored fingerprints of the ignored files outside ignored folders
   * @param guarded fingerprints of what else counts as a write but is not in the tree
   * @param permissions those of the files that are neither 644 nor 755
   */
  record Scan(
      String tree,
      Map<String, String> ignored,
      Map<String, String> guarded,
      Map<String, Integer> permissions) {}

  private enum Kind {
    COUNTED,
    IGNORED,
    /** An ignored folder with files in it that git tracks. */
    MOSTLY_SKIPPED,
    SKIPPED
  }

  /** The fingerprint is that of an ignored or unreadable file, and otherwise empty. */
  private record Seen(String path, Kind kind, Stat stat, boolean settled, String fingerprint) {
    boolean stored() {
      return kind == Kind.COUNTED && !stat.isFolder() && fingerprint.isEmpty();
    }
  }

  private record Folder(
      Path path,
      String name,
      List<IgnoreRule> outer,
      boolean onlyTracked,
      Listings.Listing listing) {}

  private final Path root;
  private final String prefix;
  private final IgnoreRules rules;
  private final Outputs outputs;
  private final ObjectStore store;
  private final UnaryOperator<Path> storedTarget;
  private final Map<String, List<IgnoreRule>> rulesByFolder = new HashMap<>();
  private Map<Path, Seen> known = Map.of();
  private Map<String, String> knownHeads = Map.of();
  private String tree;

  /** What the tree lists, once the first scan has asked. */
  private Map<String, Blob> stored = new HashMap<>();

  private boolean scanned;
  private boolean extracted;
  private Optional<Path> copyOf = Optional.empty();

  /**
   * Reads nothing yet.
   *
   * @param prefix leads from the top of the repository, where the rules start, to the root
   * @param project the tree that absolute links into the root are stored as leading to
   * @param start a stored tree. The more files it shares with the folder, the fewer are stored
   *     again
   */
  Tracker(
      Path root,
      String prefix,
      IgnoreRules rules,
      Outputs outputs,
      Optional<Path> project,
      ObjectStore store,
      String start) {
    tree = start;
    Optional<Relocation> back = project.map(top -> new Relocation(root, top));
    storedTarget = target -> back.flatMap(way -> way.target(target)).orElse(target);
    this.root = root;
    this.prefix = prefix;
    this.rules = rules;
    this.outputs = outputs;
    this.store = store;
  }

  static boolean isGitFolder(Path entry) {
    return entry.getFileName().toString().equalsIgnoreCase(".git");
  }

  /** The files and folders that the last scan left out, without what is in those folders. */
  List<String> ignored() {
    return known.values().stream()
        .filter(seen -> seen.kind == Kind.IGNORED || seen.kind == Kind.SKIPPED)
        .map(Seen::path)
        .toList();
  }

  /**
   * The first scan of a new private checkout, which leaves its {@link LargeFiles} where they are.
   */
  Scan scanCopyOf(Path project) throws IOException {
    copyOf = Optional.of(project);
    try {
      return scan();
    } finally {
      copyOf = Optional.empty();
    }
  }

  /** The first scan of a folder that the start tree has just been written to. It reads no file. */
  void scanExtracted() throws IOException {
    extracted = true;
    try {
      scan();
    } finally {
      extracted = false;
    }
  }

  Scan scan() throws IOException {
    if (!Files.isDirectory(root) || !Files.isReadable(root)) {
      throw new IOException("the folder is gone or cannot be read.");
    }
    if (!scanned) {
      stored = new HashMap<>(store.listing(tree));
    }
    return new Pass().run();
  }

  /** One walk. Nothing of it is remembered unless it reaches its end. */
  private final class Pass {
    final long now = System.currentTimeMillis();
    final Map<Path, Seen> seen = HashMap.newHashMap(known.size() + 64);
    final Queue<Folder> folders = new ArrayDeque<>();
    final List<Future<List<Path>>> compared = new ArrayList<>();
    final List<Path> changed = new ArrayList<>();
    final Map<Path, byte[]> standIns = new ConcurrentHashMap<>();
    final Map<String, Blob> written = new HashMap<>();
    final List<String> removed = new ArrayList<>();
    final Map<String, String> heads = new HashMap<>();
    final Map<String, String> guarded = new HashMap<>();
    int stillThere;

    Scan run() throws IOException {
      try (Listings listings = new Listings()) {
        folders.add(new Folder(root, "", rules.above(prefix), false, listings.start(root)));
        while (!folders.isEmpty()) {
          visit(folders.remove(), listings);
        }
        for (Future<List<Path>> batch : compared) {
          changed.addAll(Disk.await(batch));
        }
      }
      if (!scanned) {
        Set<String> gone = new HashSet<>(stored.keySet());
        seen.values().stream().filter(Seen::stored).forEach(entry -> gone.remove(entry.path));
        gone.removeAll(heads.keySet());
        removed.addAll(gone);
      } else if (stillThere < known.size()) {
        known.forEach(
            (file, before) -> {
              if (before.stored() && !seen.containsKey(file)) {
                removed.add(before.path);
              }
            });
      }
      removed.addAll(Sets.difference(knownHeads.keySet(), heads.keySet()));
      if (!changed.isEmpty()
          || !removed.isEmpty()
          || heads.entrySet().stream()
              .anyMatch(
                  head ->
                      !Blob.of(Blob.PLAIN, head.getValue().getBytes(UTF_8))
                          .equals(stored.get(head.getKey())))) {
        tree = store.edit(tree, this::write);
        removed.forEach(stored::remove);
        stored.putAll(written);
      }
      scanned = true;
      known = seen;
      knownHeads = heads;
      return summary();
    }

    void visit(Folder folder, Listings listings) throws IOException {
      String name = folder.name;
      List<IgnoreRule> current =
          rulesByFolder.computeIfAbsent(name, unused -> rules.inside(prefix + name, folder.outer));
      Map<Path, Seen> touched = new LinkedHashMap<>();
      for (Listings.Entry listed : folder.listing.await()) {
        Path entry = listed.path();
        Stat stat = listed.stat();
        Seen before = known.get(entry);
        if (before == null && isGitFolder(entry)) {
          // An empty one is a mount point that an agent's sandbox has made.
          if (!name.isEmpty() && !(stat.isFolder() && Disk.list(entry).isEmpty())) {
            nestedRepository(folder.path, name);
          }
          continue;
        }
        Seen entryNow = before;
        if (before == null || !before.settled || !before.stat.equals(stat)) {
          String path = before == null ? name + Names.of(entry.getFileName()) : before.path;
          entryNow = look(entry, path, stat, classify(path, stat, current, folder.onlyTracked));
          if (entryNow.stored()) {
            touched.put(entry, entryNow);
          } else if (before != null && before.stored()) {
            removed.add(path);
          }
        }
        stillThere += before == null ? 0 : 1;
        seen.put(entry, requireNonNull(entryNow));
        if (stat.isFolder() && entryNow.kind != Kind.SKIPPED) {
          boolean onlyTracked = entryNow.kind == Kind.MOSTLY_SKIPPED;
          folders.add(
              new Folder(entry, entryNow.path + "/", current, onlyTracked, listings.start(entry)));
        }
      }
      if (!touched.isEmpty()) {
        compared.add(listings.submit(() -> differing(touched)));
      }
    }

    /** Runs beside the walk. A file that was touched has often kept its content. */
    List<Path> differing(Map<Path, Seen> touched) throws IOException {
      List<Path> differing = new ArrayList<>();
      for (Map.Entry<Path, Seen> file : touched.entrySet()) {
        Disk.checkInterrupt();
        try {
          if (!isStored(file.getKey(), file.getValue())) {
            differing.add(file.getKey());
          }
        } catch (NoSuchFileException | AccessDeniedException e) {
          differing.add(file.getKey());
        }
      }
      return differing;
    }

    boolean isStored(Path file, Seen entry) throws IOException {
      Blob before = stored.get(entry.path);
      if (extracted
          && before != null
          && entry.stat.isFile()
          && before.mode().equals(Blob.modeOf(entry.stat))) {
        return true;
      }
      boolean large = LargeFiles.mayBe(entry.stat);
      if (before == null && !(large && (copyOf.isPresent() || store.large().has(entry.path)))) {
        return false;
      }
      Blob blob =
          entry.stat.isLink() ? Blob.of(Blob.LINK, target(file)) : Blob.of(file, entry.stat);
      if (!large || blob.equals(before)) {
        return blob.equals(before);
      }
      if (copyOf.isPresent()) {
        // One at a time, as they share a note.
        synchronized (standIns) {
          store.large().add(root, copyOf.get(), entry.path, entry.stat, blob.id());
        }
      }
      Optional<byte[]> standIn = store.large().standIn(entry.path, blob.id());
      standIn.ifPresent(bytes -> standIns.put(file, bytes));
      return standIn.isPresent() && Blob.of(blob.mode(), standIn.get()).equals(before);
    }

    byte[] target(Path link) throws IOException {
      return Names.encode(Names.of(storedTarget.apply(Files.readSymbolicLink(link))));
    }

    Kind classify(String path, Stat stat, List<IgnoreRule> current, boolean onlyTracked) {
      String fromTop = prefix + path;
      if (stat.isFolder() ? outputs.holdsAllBelow(path) : outputs.holds(path)) {
        return Kind.SKIPPED;
      } else if (rules.tracked().contains(fromTop)) {
        return Kind.COUNTED;
      } else if (stat.isFolder() && (onlyTracked || rules.ignoresFolder(fromTop, current))) {
        return rules.tracked().contains(fromTop + "/") ? Kind.MOSTLY_SKIPPED : Kind.SKIPPED;
      } else if (onlyTracked) {
        return Kind.SKIPPED;
      }
      return !stat.isFolder() && IgnoreRule.ignores(current, fromTop, false)
          ? Kind.IGNORED
          : Kind.COUNTED;
    }

    Seen look(Path entry, String path, Stat stat, Kind kind) throws IOException {
      String fingerprint = kind == Kind.IGNORED ? stat.fingerprint(entry) : "";
      return new Seen(path, kind, stat, stat.settledAt(now), fingerprint);
    }

    void nestedRepository(Path folder, String name) throws IOException {
      Optional<Repository> repository = Repository.at(folder);
      heads.put(name + ObjectStore.SUBMODULE, ObjectStore.submoduleText(repository));
      if (repository.isPresent()) {
        repository.get().addSettings(name, Optional.empty(), guarded);
      }
    }

    void write(ObjectStore.Edits edits) throws IOException {
      for (String path : removed) {
        edits.remove(path);
      }
      for (Path file : changed) {
        Seen entry = requireNonNull(seen.get(file));
        try {
          byte[] standIn = standIns.get(file);
          written.put(
              entry.path,
              entry.stat.isLink()
                  ? edits.put(entry.path, Blob.LINK, target(file))
                  : standIn != null
                      ? edits.put(entry.path, Blob.modeOf(entry.stat), standIn)
                      : edits.put(entry.path, file, entry.stat));
        } catch (NoSuchFileException e) {
          edits.remove(entry.path);
          removed.add(entry.path);
          seen.remove(file);
        } catch (AccessDeniedException e) {
          edits.remove(entry.path);
          removed.add(entry.path);
          seen.put(file, new Seen(entry.path, entry.kind, entry.stat, true, entry.stat.toString()));
        }
      }
      for (Map.Entry<String, String> head : heads.entrySet()) {
        written.put(
            head.getKey(), edits.put(head.getKey(), Blob.PLAIN, head.getValue().getBytes(UTF_8)));
      }
    }

    Scan summary() {
      Map<String, String> ignored = new HashMap<>();
      Map<String, Integer> permissions = new HashMap<>();
      for (Seen entry : seen.values()) {
        int bits = entry.stat.permissions();
        if (!entry.fingerprint.isEmpty()) {
          (entry.kind == Kind.IGNORED ? ignored : guarded).put(entry.path, entry.fingerprint);
        } else if (bits != 0644 && bits != 0755 && entry.stored() && entry.stat.isFile()) {
          permissions.put(entry.path, bits);
        }
      }
      return new Scan(tree, ignored, guarded, permissions);
    }
  }
}
