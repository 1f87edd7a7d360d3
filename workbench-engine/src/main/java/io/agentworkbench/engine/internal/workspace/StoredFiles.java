package io.agentworkbench.engine.internal.workspace;

import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Writes out files of a workspace's earlier trees, under their paths as seen from the workspace.
 */
record StoredFiles(Origin origin, RunFolder run) {
  /** See {@link GitWorkspace#copyDifferences}. */
  Map<String, Path> copyDifferences(String before, String after, Path folder) throws IOException {
    Map<String, Path> copies = new TreeMap<>();
    List<String> present = new ArrayList<>();
    for (ObjectStore.Difference difference : run.store().differences(before, after)) {
      String path = difference.path();
      if (isFileOfWorkspace(path)) {
        copies.put(origin.shown(path), Names.resolve(folder, path));
        if (difference.kind() != FileChange.Kind.DELETED) {
          present.add(path);
        }
      }
    }
    run.store().extract(after, present, folder);
    return copies;
  }

  /** Copies these files and folders of a tree, and gives the files that it had. */
  List<String> copy(String tree, List<String> paths, Path folder) throws IOException {
    NavigableSet<String> all = new TreeSet<>(run.store().paths(tree));
    Set<String> found = new LinkedHashSet<>();
    for (String path : paths) {
      String wanted = Names.join(origin.inside(), path);
      if (all.contains(wanted)) {
        found.add(wanted);
      }
      // The character after the slash is the digit zero.
      found.addAll(wanted.isEmpty() ? all : all.subSet(wanted + "/", wanted + "0"));
    }
    found.removeIf(path -> !isFileOfWorkspace(path));
    Path scratch = Files.createTempDirectory(run.path(), "originals");
    try {
      run.store().extract(tree, found, scratch);
      found.removeIf(path -> !Disk.exists(Names.resolve(scratch, path)));
      for (String path : found) {
        Path file = Names.resolve(scratch, path);
        origin.resetPermissions(path, file);
        Optional<String> obstacle = Swap.obstacle(folder, origin.shown(path));
        if (obstacle.isPresent()) {
          throw new IOException(obstacle.get() + " in " + folder + " is not a folder.");
        }
        Disk.copy(file, Names.resolve(folder, origin.shown(path)));
      }
    } finally {
      Disk.delete(scratch);
    }
    return found.stream().map(origin::shown).toList();
  }

  private boolean isFileOfWorkspace(String path) {
    return path.startsWith(origin.inside()) && !path.endsWith("/" + ObjectStore.SUBMODULE);
  }
}
