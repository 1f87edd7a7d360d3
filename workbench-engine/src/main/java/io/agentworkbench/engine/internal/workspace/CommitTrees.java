package io.agentworkbench.engine.internal.workspace;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Says what the user's commits are as trees of the run's store, which holds files as they lie on
 * disk: after git's filters, and without output paths.
 */
record CommitTrees(Origin origin, RunFolder run, Repository users) {
  private static final String GITLINK = "160000";

  /** The run's first tree without the user's uncommitted work. */
  String first(String commit) throws IOException {
    Map<String, String> modes = modes(commit);
    Set<String> held = new HashSet<>(run.store().paths(origin.baseline().digest()));
    Set<String> paths = new TreeSet<>(origin.backup().copied());
    origin.baseline().modified().forEach(path -> paths.add(origin.inside() + path));
    paths.addAll(Sets.difference(held, modes.keySet()));
    // The baseline lists no deletion outside the workspace.
    Sets.difference(modes.keySet(), held).stream()
        .filter(path -> !path.startsWith(origin.inside()))
        .forEach(paths::add);
    paths.removeIf(inSubmodule(modes));
    return revised(origin.baseline().digest(), commit, modes, paths);
  }

  /** The tree of a later commit, from that of an earlier one. */
  String later(String tree, String earlier, String commit) throws IOException {
    Map<String, String> modes = modes(commit);
    List<String> paths =
        users
            .git()
            .fields(
                "diff-tree",
                "-r",
                "-z",
                "--name-only",
                "--ignore-submodules=none",
                earlier,
                commit);
    refuseSubmodules(earlier, paths);
    refuseSubmodules(commit, paths);
    return revised(tree, commit, modes, paths);
  }

  /** What changes in a submodule takes a commit there, and a push of its own. */
  void refuseSubmodules(String commit, List<String> paths) throws IOException {
    Optional<String> nested =
        paths.stream()
            .filter(
                inSubmodule(modes(commit)).or(path -> path.endsWith("/" + ObjectStore.SUBMODULE)))
            .findFirst();
    if (nested.isPresent()) {
      throw new IOException(
          "%s belongs to a submodule or a nested repository, which a branch of this one cannot hold. Apply the run's change to your tree instead."
              .formatted(nested.get().replace("/" + ObjectStore.SUBMODULE, "")));
    }
  }

  /** A tree with these paths as they are below a folder, or without those that are not there. */
  String with(String tree, Collection<String> paths, Path folder) throws IOException {
    Outputs outputs = new Outputs(origin.inside(), origin.outputPaths());
    List<String> counted = paths.stream().filter(path -> !outputs.holds(path)).toList();
    return counted.isEmpty()
        ? tree
        : run.store()
            .edit(
                tree,
                edits -> {
                  for (String path : counted) {
                    edits.remove(path);
                  }
                  for (String path : counted) {
                    Path file = Names.resolve(folder, path);
                    Stat stat = Swap.obstacle(folder, path).isPresent() ? null : Stat.of(file);
                    if (stat != null && stat.isLink()) {
                      edits.put(
                          path, "120000", Names.encode(Names.of(Files.readSymbolicLink(file))));
                    } else if (stat != null && stat.isFile()) {
                      edits.put(path, file, stat);
                    }
                  }
                });
  }

  private String revised(
      String tree, String commit, Map<String, String> modes, Collection<String> paths)
      throws IOException {
    if (paths.isEmpty()) {
      return tree;
    }
    Path scratch = Files.createTempDirectory(run.path(), "commit");
    try {
      Path files = Files.createDirectory(scratch.resolve("files"));
      Git git =
          Git.in(files)
              .withoutHooks()
              .variable("GIT_DIR", users.gitFolder())
              .variable("GIT_WORK_TREE", files)
              .variable("GIT_INDEX_FILE", scratch.resolve("index"))
              .setting("core.sparseCheckout", "false");
      git.text("read-tree", commit);
      git.onPaths(
          paths.stream().filter(modes::containsKey).toList(),
          "checkout-index",
          "-f",
          "-z",
          "--stdin");
      return with(tree, paths, files);
    } finally {
      Disk.delete(scratch);
    }
  }

  private Map<String, String> modes(String commit) throws IOException {
    Map<String, String> modes = new HashMap<>();
    // Each entry is "mode type id<TAB>path".
    for (String entry : users.git().fields("ls-tree", "-r", "-z", "--full-tree", commit)) {
      modes.put(entry.substring(entry.indexOf('\t') + 1), entry.substring(0, GITLINK.length()));
    }
    return modes;
  }

  private static Predicate<String> inSubmodule(Map<String, String> modes) {
    List<String> submodules = List.copyOf(Maps.filterValues(modes, GITLINK::equals).keySet());
    return path -> submodules.stream().anyMatch(folder -> Names.within(path, folder));
  }
}
