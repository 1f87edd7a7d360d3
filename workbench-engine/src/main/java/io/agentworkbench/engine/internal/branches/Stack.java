package io.agentworkbench.engine.internal.branches;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.workspace.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Local branches that each sit on the one before, whoever made them. */
public final class Stack {
  /** How a branch stands to the one below it. */
  public enum State {
    IN_ORDER,
    BEHIND,
    MERGED
  }

  /**
   * One branch.
   *
   * @param on the branch that it belongs on, now that any between are merged
   * @param fork the last commit that is not its own work
   * @param pushed whether the remote had this commit when git last looked
   */
  public record Entry(
      String name, String commit, String on, String fork, State state, boolean pushed) {}

  /** A rebase that stopped, and has been undone. */
  public record Conflict(Entry branch, List<String> files) {}

  /**
   * What a restack did.
   *
   * @param moved each branch with the commit that it had before
   */
  public record Restacked(Map<String, String> moved, Optional<Conflict> conflict) {}

  private static final String BASE = ".workbenchBase";

  /**
   * Others build on such a branch, so it may carry a stack but is never rewritten as part of one.
   */
  private static final Pattern SHARED =
      Pattern.compile(
          "main|master|trunk|dev|develop|development|next|stable|staging|production|release([/-]v?\\d.*)?");

  private final Path folder;
  private final Git git;
  private final String base;
  private final Optional<Remote> remote;
  private final List<String> notes = new ArrayList<>();
  private final Map<String, String> tips = new HashMap<>();
  private final Lineage lineage;
  private final List<List<String>> stacks;
  private String baseName;

  /**
   * Finds the stack of a branch. Without one it is that of the current branch or, from the base,
   * any.
   *
   * @param fetch whether to ask the remote where the base is now
   */
  public Stack(Path folder, Optional<String> branch, Optional<String> givenBase, boolean fetch)
      throws IOException {
    this.folder = folder;
    git = Git.in(folder).withoutHooks();
    git.text("for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads")
        .lines()
        .map(line -> line.split(" ", 2))
        .forEach(entry -> tips.put(entry[1], entry[0]));
    if (branch.isPresent() && !tips.containsKey(branch.get())) {
      throw new IOException("there is no local branch '" + branch.get() + "'.");
    }
    String from = branch.isPresent() ? branch.get() : git.text("branch", "--show-current");
    base = givenBase.isPresent() ? givenBase.get() : findBase(from);
    baseName = base;
    remote = Remote.of(folder, base);
    List<Reflog> bases = bases(fetch);
    Map<String, Reflog> others = new TreeMap<>();
    Optional<String> trunk = trunk();
    for (Map.Entry<String, String> tip : tips.entrySet()) {
      String name = tip.getKey();
      if (!name.equals(base)
          && !name.equals(baseName)
          && !trunk.equals(Optional.of(name))
          && !SHARED.matcher(name).matches()) {
        others.put(name, Reflog.of(git, name, "refs/heads/" + name, tip.getValue()));
      }
    }
    lineage = new Lineage(git, others, bases);
    stacks = choose(from, branch.isPresent());
  }

  /** A stack that a run delivers may start from another branch than the repository's main one. */
  static void noteBase(Path folder, Collection<String> branches, String base) throws IOException {
    for (String branch : branches) {
      Git.in(folder).text("config", "branch." + branch + BASE, base);
    }
  }

  /** The base by the name of its latest version, which may be the remote's. */
  public String base() {
    return baseName;
  }

  /** What the user should know. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** The branches, each after the one that it sits on. */
  public List<Entry> entries() throws IOException {
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (String name : Iterables.concat(stacks)) {
      entries.put(name, entry(name, entries));
    }
    return List.copyOf(entries.values());
  }

  /**
   * Rebases from the bottom up, away from the user's files. A branch moves only once it is whole.
   */
  public Restacked restack() throws IOException {
    List<String> names = only();
    for (String state : List.of("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD")) {
      if (Files.exists(folder.resolve(git.text("rev-parse", "--git-path", state)))) {
        throw new IOException(
            "git is in the middle of a rebase or a merge. Finish or abort that first.");
      }
    }
    git.requireNoRebaseOf(names);
    Map<String, String> moved = new LinkedHashMap<>();
    Map<String, Entry> entries = new HashMap<>();
    Path home =
        folder.resolve(git.text("rev-parse", "--git-common-dir")).resolve("workbench-restack");
    try (Rebaser rebaser = new Rebaser(folder, home)) {
      for (String name : names) {
        Entry entry = entry(name, entries);
        if (entry.state == State.BEHIND) {
          List<String> files = rebaser.rebase(entry, tip(entry.on));
          if (!files.isEmpty()) {
            return new Restacked(moved, Optional.of(new Conflict(entry, files)));
          }
          moved.put(name, entry.commit);
          if (entry.on.equals(baseName) && lineage.seat(name).parent().isPresent()) {
            // With all below it merged, its commits may no longer show that it is of a stack.
            noteBase(folder, List.of(name), base);
          }
          tips.put(name, git.text("rev-parse", "refs/heads/" + name));
          entry = new Entry(name, tip(name), entry.on, tip(entry.on), State.IN_ORDER, false);
        }
        entries.put(name, entry);
      }
    }
    return new Restacked(moved, Optional.empty());
  }

  /** Pushes all that are not merged, or none, and gives those that the remote did not have. */
  public List<String> push() throws IOException {
    only();
    Remote to = Remote.required(folder, base);
    List<String> names =
        entries().stream().filter(it -> it.state != State.MERGED).map(Entry::name).toList();
    Map<String, String> theirs = names.isEmpty() ? Map.of() : to.tips(names);
    Map<String, String> commits = new LinkedHashMap<>();
    List<String> options = new ArrayList<>(List.of("--atomic"));
    for (String name : names) {
      String there = theirs.getOrDefault(name, "");
      // A fetch proves nothing, as editors fetch by themselves.
      if (!there.isEmpty() && !lineage.branch(name).hasSeen(git, there)) {
        throw new IOException(
            "%s/%s has commits that your %2$s has never held, so nothing was pushed. Take them in with `git pull --rebase %1$s %2$s` on that branch, and restack."
                .formatted(to.name(), name));
      }
      if (!there.equals(tip(name))) {
        commits.put(name, tip(name));
        options.add("--force-with-lease=refs/heads/" + name + ":" + there);
      }
    }
    if (!commits.isEmpty()) {
      to.push(commits, options);
    }
    for (String name : commits.keySet()) {
      to.track(name);
    }
    return List.copyOf(commits.keySet());
  }

  private Entry entry(String name, Map<String, Entry> lower) throws IOException {
    Lineage.Seat seat = lineage.seat(name);
    Optional<Entry> parent = seat.parent().map(lower::get);
    String on = parent.map(it -> it.state == State.MERGED ? it.on : it.name).orElse(baseName);
    String commit = tip(name);
    String shared =
        git.ask("merge-base", tip(on), commit)
            .orElseThrow(() -> new IOException(name + " shares no history with " + on + "."));
    String start =
        seat.fork().isPresent() && !git.isAncestor(seat.fork().get(), shared)
            ? seat.fork().get()
            : shared;
    String fork = shared.equals(tip(on)) ? start : pastMerged(start, commit, tip(on));
    State state =
        fork.equals(commit) && !start.equals(commit)
            ? State.MERGED
            : fork.equals(tip(on)) && parent.filter(it -> it.state == State.BEHIND).isEmpty()
                ? State.IN_ORDER
                : State.BEHIND;
    // A whole stack may have been squashed from its top.
    if (state != State.MERGED
        && !on.equals(baseName)
        && !start.equals(commit)
        && changesNothing(commit, tip(baseName))) {
      state = State.MERGED;
    }
    return new Entry(
        name,
        commit,
        on,
        fork,
        state,
        remote.isPresent() && git.commit(remote.get().tracking(name)).equals(Optional.of(commit)));
  }

  /** The last commit up to which a branch's work is in another already, as after a squash merge. */
  private String pastMerged(String start, String tip, String other) throws IOException {
    String fork = start;
    Git anyone = git.setting("user.name", "Workbench").setting("user.email", "workbench@invalid");
    for (String commit :
        git.text("rev-list", "--reverse", "--first-parent", start + ".." + tip).lines().toList()) {
      if (git.ask("diff-tree", "--quiet", fork, commit).isEmpty()) {
        String squashed =
            anyone.text(
                "commit-tree", "--no-gpg-sign", "-p", fork, "-m", "squashed", commit + "^{tree}");
        if (git.text("cherry", other, squashed, fork).startsWith("-")
            || changesNothing(commit, other)) {
          fork = commit;
        }
      }
    }
    return fork;
  }

  /** Whether merging a commit would leave the other as it is. Before 2.38, git cannot tell. */
  private boolean changesNothing(String commit, String other) throws IOException {
    return !git.isAncestor(other, commit)
        && git.ask("diff", "--quiet", other + "..." + commit).isEmpty()
        && git.ask("merge-tree", "--write-tree", other, commit)
            .equals(git.ask("rev-parse", other + "^{tree}"));
  }

  private String tip(String name) {
    return requireNonNull(tips.get(name));
  }

  /** The stack to work on. Merged branches that a restack has left behind need no work. */
  private List<String> only() throws IOException {
    List<List<String>> open = stacks;
    if (open.size() > 1) {
      List<String> merged =
          entries().stream().filter(it -> it.state == State.MERGED).map(Entry::name).toList();
      open = stacks.stream().filter(stack -> !merged.containsAll(stack)).toList();
    }
    if (open.size() > 1) {
      throw new IOException(
          "there are several stacks on %s. Name a branch of one: %s."
              .formatted(base, Texts.list(Lists.transform(open, List::getFirst))));
    }
    return open.isEmpty() ? List.of() : open.getFirst();
  }

  private List<List<String>> choose(String from, boolean named) throws IOException {
    List<List<String>> all = lineage.stacks();
    List<List<String>> own = all.stream().filter(stack -> stack.contains(from)).toList();
    if (!own.isEmpty() || (named && !from.equals(base))) {
      return own;
    }
    List<List<String>> real = new ArrayList<>();
    for (List<String> stack : all) {
      // A branch by itself may be anything, such as a draft that nobody is to see.
      if (stack.size() > 1 || git.ask("config", "branch." + stack.getFirst() + BASE).isPresent()) {
        real.add(stack);
      }
    }
    return real;
  }

  /** The nearest branch that is shared, or that a run has built a stack on. */
  private String findBase(String from) throws IOException {
    Optional<String> noted = git.ask("config", "branch." + from + BASE).filter(tips::containsKey);
    if (noted.isPresent()) {
      return noted.get();
    }
    Set<String> candidates = new LinkedHashSet<>(trunk().stream().toList());
    Stream.concat(
            tips.keySet().stream().filter(SHARED.asMatchPredicate()).sorted(),
            git.ask("config", "--get-regexp", "^branch\\..*\\.workbenchbase$")
                .orElse("")
                .lines()
                .map(line -> line.substring(line.indexOf(' ') + 1))
                .filter(tips::containsKey))
        .forEach(candidates::add);
    if (candidates.contains(from)) {
      return from;
    }
    NavigableMap<Long, String> byDistance = new TreeMap<>();
    for (String name : candidates) {
      String commits =
          git.text(
              "rev-list",
              "--count",
              "--ignore-missing",
              tips.getOrDefault(from, "HEAD"),
              "--not",
              "refs/heads/" + name,
              "refs/remotes/origin/" + name,
              "--");
      byDistance.putIfAbsent(Long.parseLong(commits), name);
    }
    if (byDistance.isEmpty()) {
      throw new IOException(
          "there is no branch main or master. Name the stack's base with --base.");
    }
    return byDistance.firstEntry().getValue();
  }

  private Optional<String> trunk() throws IOException {
    return git.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD")
        .map(ref -> ref.replaceFirst("^refs/remotes/origin/", ""))
        .or(() -> Stream.of("main", "master").filter(tips::containsKey).findFirst());
  }

  /** The base here and on the remote. The remote's counts if it has anything new. */
  private List<Reflog> bases(boolean fetch) throws IOException {
    List<Reflog> bases = new ArrayList<>();
    Optional<String> local =
        git.commit(tips.containsKey(base) ? "refs/heads/" + base : "refs/remotes/" + base);
    if (local.isPresent()) {
      bases.add(Reflog.of(git, base, base, local.get()));
      tips.put(base, local.get());
    }
    if (remote.isPresent()) {
      Remote from = remote.get();
      try {
        if (fetch && git.commit(from.tracking(from.branch())).isPresent()) {
          from.fetch();
        }
      } catch (Git.Refusal e) {
        notes.add(
            "%s could not be fetched, so what was last seen of it counts. %s"
                .formatted(base, e.getMessage()));
      }
      Optional<String> there = git.commit(from.tracking(from.branch()));
      if (there.isPresent()) {
        if (bases.isEmpty() || !bases.getFirst().hasSeen(git, there.get())) {
          baseName = from.name() + "/" + from.branch();
          tips.put(baseName, there.get());
        }
        bases.add(Reflog.of(git, base, from.tracking(from.branch()), there.get()));
      }
    }
    if (bases.isEmpty()) {
      throw new IOException("there is no branch '" + base + "' to be the base.");
    }
    return bases;
  }
}
