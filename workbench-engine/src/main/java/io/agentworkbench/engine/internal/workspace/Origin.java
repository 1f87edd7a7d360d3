package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Sets;
import io.agentworkbench.workspace.Baseline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * All that is fixed when a run first opens a folder. Writing it is the last step of that opening,
 * so a crash before leaves nothing that counts.
 *
 * @param folder the real path of what is watched: the workspace, or the whole of a worktree
 * @param inside the way from there to the workspace: empty, or ending with a slash
 * @param hooks where {@code core.hooksPath} pointed
 * @param permissions those of the files that were neither 644 nor 755
 * @param project the top of the user's tree, if the folder is a private checkout of that
 */
record Origin(
    Path folder,
    String inside,
    Optional<Repository> repository,
    Optional<Path> hooks,
    IgnoreRules rules,
    List<String> outputPaths,
    Baseline baseline,
    Map<String, Integer> permissions,
    Backup backup,
    Optional<Path> project) {

  /** An origin, and the tracker that has just read its files. */
  record Fresh(Origin origin, Tracker tracker) {}

  /** The repository of a user's folder, if it has one. It must not hold the run store. */
  static Optional<Repository> repositoryAround(Path folder, RunFolder run) throws IOException {
    Optional<Repository> repository = Repository.around(folder);
    if (repository.isPresent() && repository.get().counts(run.path())) {
      throw new IOException(
          "the run store (%s) lies in its repository, %s, whose untracked files each run copies."
                  .formatted(run.path(), repository.get().top())
              + " Choose a state folder outside the repository, or have git ignore it.");
    }
    return repository;
  }

  /** Copies the uncommitted work in a user's folder, and records the folder. */
  static Fresh ofWorkspace(Path folder, List<String> outputPaths, RunFolder run)
      throws IOException {
    Optional<Repository> repository = repositoryAround(folder, run);
    Outputs outputs = new Outputs("", outputPaths);
    Survey survey = new Survey(folder, repository, outputs);
    String prefix = repository.map(found -> found.prefixOf(folder)).orElse("");
    Disk.delete(run.backup());
    Path top = repository.map(Repository::top).orElse(folder);
    Uncommitted work =
        new Uncommitted(top, run.backup(), path -> true)
            .besides(
                path -> path.startsWith(prefix) && !outputs.holds(path.substring(prefix.length())));
    work.copy(repository, survey.files());
    Tracker tracker =
        new Tracker(
            folder,
            prefix,
            survey.rules(),
            outputs,
            Optional.empty(),
            run.store(),
            run.store().createFor(repository, prefix));
    return new Fresh(
        record(
            folder,
            "",
            repository,
            survey.rules(),
            outputPaths,
            work,
            Optional.empty(),
            tracker.scan()),
        tracker);
  }

  /**
   * Records a private checkout that has just been copied. Its first tree serves as the backup.
   *
   * @param start a stored tree that is close to it
   */
  static Fresh ofCheckout(
      Path top,
      String inside,
      Path project,
      IgnoreRules rules,
      List<String> outputPaths,
      String start,
      RunFolder run)
      throws IOException {
    Optional<Repository> repository = Repository.at(top);
    Disk.delete(run.backup());
    Uncommitted work = new Uncommitted(top, run.backup(), path -> false);
    Outputs outputs = new Outputs(inside, outputPaths);
    Tracker tracker =
        new Tracker(top, "", rules, outputs, Optional.of(project), run.store(), start);
    Tracker.Scan scan;
    try (Background<Tracker.Scan> scanning = new Background<>(() -> tracker.scanCopyOf(project))) {
      work.copy(repository, List.of());
      scan = scanning.await();
    }
    for (String path : Sets.union(work.modified, work.untracked)) {
      Stat stat = Stat.of(Names.resolve(top, path));
      if (stat != null && !stat.isFolder() && !outputs.holds(path)) {
        work.copied.add(path);
      }
    }
    return new Fresh(
        record(top, inside, repository, rules, outputPaths, work, Optional.of(project), scan),
        tracker);
  }

  /** Records a worktree that has just been checked out, under the rules of its parent. */
  static Fresh ofWorktree(Repository worktree, Origin parent, RunFolder run) throws IOException {
    Path top = worktree.top();
    String inside = parent.rootPrefix();
    Optional<Repository> repository = Optional.of(worktree);
    IgnoreRules rules =
        new Survey(top, repository, new Outputs(inside, parent.outputPaths))
            .rules()
            .under(parent.rules);
    Uncommitted none = new Uncommitted(top, run.backup(), path -> false);
    Tracker tracker =
        new Tracker(
            top,
            "",
            rules,
            new Outputs(inside, parent.outputPaths),
            Optional.empty(),
            run.store(),
            parent.prefix().isEmpty() ? parent.baseline.digest() : ObjectStore.EMPTY);
    return new Fresh(
        record(
            top,
            inside,
            repository,
            rules,
            parent.outputPaths,
            none,
            Optional.empty(),
            tracker.scan()),
        tracker);
  }

  private static Origin record(
      Path folder,
      String inside,
      Optional<Repository> repository,
      IgnoreRules rules,
      List<String> outputPaths,
      Uncommitted work,
      Optional<Path> project,
      Tracker.Scan scan)
      throws IOException {
    String prefix = repository.map(found -> found.prefixOf(folder)).orElse("");
    Outputs outputs = new Outputs(inside, outputPaths);

    Function<Set<String>, List<String>> counted =
        paths ->
            paths.stream()
                .filter(path -> path.startsWith(prefix + inside))
                .map(path -> path.substring(prefix.length()))
                .filter(path -> !outputs.holds(path))
                .map(path -> path.substring(inside.length()))
                .toList();
    Repository.Head head = new Repository.Head(Optional.empty(), Optional.empty());
    Optional<Path> hooks = Optional.empty();
    if (repository.isPresent()) {
      head = repository.get().head();
      hooks = unwatchedHooks(repository.get(), folder);
    }
    Baseline baseline =
        new Baseline(
            repository.isPresent(),
            head.branch(),
            head.commit(),
            counted.apply(work.modified),
            counted.apply(work.untracked),
            scan.tree());
    Backup backup = new Backup(List.copyOf(work.copied), List.copyOf(work.deleted));
    return new Origin(
        folder,
        inside,
        repository,
        hooks,
        rules,
        List.copyOf(outputPaths),
        baseline,
        scan.permissions(),
        backup,
        project);
  }

  /** Hooks that are ordinary files of the workspace go by their own paths. */
  private static Optional<Path> unwatchedHooks(Repository repository, Path folder)
      throws IOException {
    Optional<Path> hooks = repository.otherHooks();
    boolean watched =
        hooks.isPresent()
            && hooks.get().startsWith(folder)
            && repository.counts(hooks.get().resolve("pre-commit"));
    return watched ? Optional.empty() : hooks;
  }

  Tracker tracker(ObjectStore store) {
    return tracker(folder, store, baseline.digest());
  }

  /** One for another folder that is to be read in the same way. */
  Tracker tracker(Path other, ObjectStore store, String start) {
    return new Tracker(
        other, prefix(), rules, new Outputs(inside, outputPaths), project, store, start);
  }

  /** The workspace. */
  Path root() {
    return Names.resolve(folder, inside);
  }

  /** A path of the folder as it is seen from the workspace. */
  String shown(String path) {
    return Names.seenFrom(inside, path);
  }

  /** The top of the tree that the backup is of. */
  Path usersTop() {
    return project.orElseGet(this::top);
  }

  /** The top of the repository, or the folder if there is none. */
  Path top() {
    return repository.map(Repository::top).orElse(folder);
  }

  /** The way from the top to the workspace. */
  String rootPrefix() {
    return prefix() + inside;
  }

  /** The way from the top to the folder. */
  String prefix() {
    return repository.map(found -> found.prefixOf(folder)).orElse("");
  }

  /**
   * Gives a stored file the permissions that it had in the first tree. It stays as executable as it
   * is.
   */
  void resetPermissions(String path, Path file) throws IOException {
    Stat stat = Stat.of(file);
    if (stat != null && stat.isFile()) {
      int bits = permissions.getOrDefault(path, 0644);
      if (stat.isExecutable() != ((bits & 0100) != 0)) {
        bits = stat.isExecutable() ? bits | ((bits & 0444) >> 2) : bits & ~0111;
      }
      Stat.setPermissions(file, bits);
    }
  }
}
