package io.agentworkbench.engine.internal.workspace;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Brings back the user's files from all the copies that a run has. */
record Recovery(Origin origin, RunFolder run) {
  /** The paths are absolute, or start at the workspace. */
  List<String> restore(List<String> paths) throws IOException {
    Path workspace = Names.resolve(origin.usersTop(), origin.rootPrefix());
    Relocation home = new Relocation(workspace, workspace);
    List<String> relative = new ArrayList<>();
    for (String path : paths) {
      Optional<Path> inside =
          path.startsWith("/")
              ? home.target(Names.resolve(Path.of("/"), path.substring(1)))
              : Optional.empty();
      relative.add(inside.map(file -> "./" + Names.of(workspace.relativize(file))).orElse(path));
    }
    unpack(origin.backup().copied());
    return origin
        .backup()
        .restore(
            run.backup(),
            new LaterCopies(origin, run).edits(),
            origin.usersTop(),
            origin.rootPrefix(),
            relative);
  }

  /** The files that are gone from the user's tree, and that no commit there has. */
  List<String> onlyCopies() throws IOException {
    Path top = origin.usersTop();
    Map<String, Path> gone = new TreeMap<>();
    origin.backup().copied().forEach(path -> gone.put(path, run.backup()));
    gone.putAll(new LaterCopies(origin, run).edits());
    Outputs outputs = new Outputs(origin.rootPrefix(), origin.outputPaths());
    gone.keySet().removeIf(path -> outputs.holds(path) || Disk.exists(Names.resolve(top, path)));
    unpack(gone.keySet());
    Optional<Repository> repository = gone.isEmpty() ? Optional.empty() : Repository.at(top);
    List<String> only = new ArrayList<>();
    for (Map.Entry<String, Path> file : gone.entrySet()) {
      Path copy = Names.resolve(file.getValue().resolve("files"), file.getKey());
      if (Disk.exists(copy)
          && (repository.isEmpty() || !isCommitted(copy, repository.get().git()))) {
        only.add(Names.seenFrom(origin.rootPrefix(), file.getKey()));
      }
    }
    return only;
  }

  private static boolean isCommitted(Path copy, Git git) throws IOException {
    if (Files.isSymbolicLink(copy)) {
      return false;
    }
    String id =
        git.run(out -> Files.copy(copy, out), Files::readString, "hash-object", "--stdin").strip();
    return git.ask("cat-file", "-e", id).isPresent()
        && !git.ask(
                "log",
                "--branches",
                "--tags",
                "--remotes",
                "-1",
                "--format=%H",
                "--find-object=" + id)
            .orElse("")
            .isEmpty();
  }

  /** Writes out those of these files that so far only the run's first tree holds. */
  private void unpack(Collection<String> paths) throws IOException {
    String prefix = origin.prefix();
    Path files = Names.resolve(run.backup().resolve("files"), prefix);
    Set<String> packed =
        paths.stream()
            .filter(path -> path.startsWith(prefix))
            .map(path -> path.substring(prefix.length()))
            .filter(path -> !Disk.exists(Names.resolve(files, path)))
            .collect(Collectors.toCollection(HashSet::new));
    if (packed.isEmpty()) {
      return;
    }
    packed.retainAll(new HashSet<>(run.store().paths(origin.baseline().digest())));
    // By way of another folder, so that a crash leaves no half of a file to be taken for a copy.
    Path scratch = run.backup().resolve("unpacking");
    run.store().extract(origin.baseline().digest(), packed, scratch);
    for (String path : packed) {
      Path file = Names.resolve(scratch, path);
      origin.resetPermissions(path, file);
      MoreFiles.createParentDirectories(Names.resolve(files, path));
      Files.move(file, Names.resolve(files, path));
    }
    Disk.delete(scratch);
  }
}
