package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The user's work that only the repository has: stashes, and staged versions of edited files. */
final class Shelved {
  private static final String STAGED = " (staged)";

  /**
   * One such thing.
   *
   * @param name a staged file's path from the top, or what git called the stash
   * @param detail the file's mode, or the stash's message
   */
  private record Item(boolean stash, String name, String id, String detail) {}

  private record Note(List<Item> items) {}

  private final Origin origin;
  private final Repository repository;
  private final Path folder;
  private final Git git;

  Shelved(Origin origin, Repository repository, RunFolder run) {
    this.origin = origin;
    this.repository = repository;
    folder = run.backup().resolve("shelved");
    git = repository.git().withoutHooks();
  }

  /**
   * Packs what has not been packed yet, if this is the first call or the user may have added any.
   */
  void copy(boolean rested) throws IOException {
    if (Files.exists(noteFile()) && !rested) {
      return;
    }
    List<Item> items = new ArrayList<>(items());
    Set<String> known = items.stream().map(Item::id).collect(Collectors.toSet());
    for (Item item : Iterables.concat(stashes(), staged())) {
      if (known.add(item.id)) {
        String wanted = item.id + (item.stash ? "\n^" + item.id + "^\n" : "\n");
        Files.createDirectories(folder);
        git.run(
            out -> out.write(wanted.getBytes(UTF_8)),
            pack -> Files.copy(pack, pack(item), StandardCopyOption.REPLACE_EXISTING),
            "pack-objects",
            "--quiet",
            "--revs",
            "--stdout");
        Disk.sync(pack(item));
        items.removeIf(old -> !old.stash && old.name.equals(item.name));
        items.add(item);
      }
    }
    Disk.writeJson(noteFile(), new Note(items));
  }

  /** The names of what is no longer there, as seen from the workspace. */
  List<String> missing() throws IOException {
    return Lists.transform(missingItems(), this::shown);
  }

  /** Whether a path that the user has given names any of it. */
  boolean holds(String name) throws IOException {
    return items().stream().anyMatch(item -> shown(item).equals(name));
  }

  /** Brings back what is missing, if it is named, or if no names are given. */
  List<String> restore(List<String> names) throws IOException {
    List<String> restored = new ArrayList<>();
    // Without its repository there is nowhere to put any of it, but the files can still come back.
    boolean usable = git.ask("rev-parse", "--git-dir").isPresent();
    for (Item item : usable ? missingItems().reversed() : List.<Item>of()) {
      if (names.isEmpty()
          || names.contains(shown(item))
          || (!item.stash
              && names.stream()
                  .anyMatch(
                      name -> Names.within(item.name, Names.join(origin.rootPrefix(), name))))) {
        git.run(out -> Files.copy(pack(item), out), Files::size, "unpack-objects", "-q");
        if (item.stash) {
          git.text("update-ref", "--create-reflog", "-m", item.detail, "refs/stash", item.id);
        } else {
          git.onPaths(
              List.of(item.detail + " " + item.id + "\t" + item.name),
              "update-index",
              "-z",
              "--index-info");
        }
        restored.add(shown(item));
      }
    }
    return restored;
  }

  private List<Item> missingItems() throws IOException {
    List<Item> items = items();
    Set<String> there = new HashSet<>();
    if (items.stream().anyMatch(Item::stash)) {
      stashes().forEach(stash -> there.add(stash.id));
    }
    if (items.stream().anyMatch(item -> !item.stash)) {
      // Each line is "mode id stage<TAB>path".
      git.ask("ls-files", "--stage")
          .orElse("")
          .lines()
          .forEach(line -> there.add(Splitter.on(' ').splitToList(line).get(1)));
    }
    List<Item> missing = new ArrayList<>();
    for (Item item : items) {
      if (!there.contains(item.id) && (item.stash || !livesOn(item))) {
        missing.add(item);
      }
    }
    return missing;
  }

  /** Whether the file itself, or HEAD, has all the lines that were staged. */
  private boolean livesOn(Item staged) throws IOException {
    Set<String> lines;
    try {
      lines =
          git.run(
              out -> {},
              blob -> Lines.uncommitted(blob, repository.top(), staged.name),
              "cat-file",
              "blob",
              staged.id);
    } catch (Git.Refusal pruned) {
      return false;
    }
    return Lines.of(Names.resolve(repository.top(), staged.name)).containsAll(lines);
  }

  private List<Item> stashes() throws IOException {
    return git.ask(
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--format=%gd %H %gs",
            "refs/stash",
            "--")
        .orElse("")
        .lines()
        .map(line -> Splitter.on(' ').limit(3).splitToList(line))
        .map(
            parts ->
                new Item(
                    true,
                    parts.get(0),
                    parts.get(1),
                    parts.get(2).isEmpty() ? "stash" : parts.get(2)))
        .toList();
  }

  private List<Item> staged() throws IOException {
    String head =
        repository.head().commit().isPresent()
            ? "HEAD"
            : git.run(out -> {}, Files::readString, "hash-object", "-t", "tree", "--stdin").strip();
    // Each entry is ":mode mode id id status", and then the path.
    List<String> fields =
        git.fields("diff-index", "--cached", "-z", "--no-renames", "--diff-filter=AM", head, "--");
    Set<String> edited =
        fields.isEmpty()
            ? Set.of()
            : Set.copyOf(git.fields("diff-files", "-z", "--name-only", "--ignore-submodules"));
    List<Item> staged = new ArrayList<>();
    for (int i = 0; i < fields.size(); i += 2) {
      List<String> entry = Splitter.on(' ').splitToList(fields.get(i));
      if (edited.contains(fields.get(i + 1))
          && git.ask("cat-file", "-e", entry.get(3)).isPresent()) {
        staged.add(new Item(false, fields.get(i + 1), entry.get(3), entry.get(1)));
      }
    }
    return staged;
  }

  private String shown(Item item) {
    return item.stash ? item.name : Names.seenFrom(origin.rootPrefix(), item.name) + STAGED;
  }

  private List<Item> items() throws IOException {
    return Files.exists(noteFile()) ? Disk.readJson(noteFile(), Note.class).items : List.of();
  }

  private Path pack(Item item) {
    return folder.resolve(item.id + ".pack");
  }

  private Path noteFile() {
    return folder.resolve("index.json");
  }
}
