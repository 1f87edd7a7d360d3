package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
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
  private String tree = ObjectStore.EMPTY;

  /**
   * Reads nothing yet.
   *
   * @param prefix leads from the top of the repository, where the rules start, to the root
   * @param project the tree that absolute links into the root are stored as leading to
   */
  Tracker(
      Path root,
      String prefix,
      IgnoreRules rules,
      Outputs outputs,
      Optional<Path> project,
      ObjectStore store) {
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

  Scan scan() throws IOException {
    if (!Files.isDirectory(root) || !Files.isReadable(root)) {
      throw new IOException("the folder is gone or cannot be read.");
    }
    return new Pass().run();
  }

  /** One walk. Nothing of it is remembered unless it reaches its end. */
  private final class Pass {
    final long now = System.currentTimeMillis();
    final Map<Path, Seen> seen = HashMap.newHashMap(known.size() + 64);
    final Queue<Folder> folders = new ArrayDeque<>();
    final List<Path> changed = new ArrayList<>();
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
      }
      if (stillThere < known.size()) {
        known.forEach(
            (file, before) -> {
              if (before.stored() && !seen.containsKey(file)) {
                removed.add(before.path);
              }
            });
      }
      if (!changed.isEmpty() || !removed.isEmpty() || !heads.equals(knownHeads)) {
        tree = store.edit(tree, this::write);
      }
      known = seen;
      knownHeads = heads;
      return summary();
    }

    void visit(Folder folder, Listings listings) throws IOException {
      String name = folder.name;
      List<IgnoreRule> current =
          rulesByFolder.computeIfAbsent(name, unused -> rules.inside(prefix + name, folder.outer));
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
          if (before != null && before.stored() && !entryNow.stored()) {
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
      Seen result = new Seen(path, kind, stat, stat.settledAt(now), fingerprint);
      if (result.stored()) {
        changed.add(entry);
      }
      return result;
    }

    void nestedRepository(Path folder, String name) throws IOException {
      Optional<Repository> repository = Repository.at(folder);
      heads.put(name + ObjectStore.SUBMODULE, ObjectStore.submoduleText(repository));
      if (repository.isPresent()) {
        repository.get().addSettings(name, Optional.empty(), guarded);
      }
    }

    void write(ObjectStore.Edits edits) throws IOException {
      for (String path : Iterables.concat(removed, knownHeads.keySet())) {
        edits.remove(path);
      }
      for (Path file : changed) {
        Seen entry = requireNonNull(seen.get(file));
        try {
          if (entry.stat.isLink()) {
            edits.put(
                entry.path,
                "120000",
                Names.encode(Names.of(storedTarget.apply(Files.readSymbolicLink(file)))));
          } else {
            edits.put(entry.path, file, entry.stat);
          }
        } catch (NoSuchFileException e) {
          edits.remove(entry.path);
          seen.remove(file);
        } catch (AccessDeniedException e) {
          edits.remove(entry.path);
          seen.put(file, new Seen(entry.path, entry.kind, entry.stat, true, entry.stat.toString()));
        }
      }
      for (Map.Entry<String, String> head : heads.entrySet()) {
        edits.put(head.getKey(), "100644", head.getValue().getBytes(UTF_8));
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
