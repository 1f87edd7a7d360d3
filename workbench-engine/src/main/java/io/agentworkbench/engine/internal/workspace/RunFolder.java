package io.agentworkbench.engine.internal.workspace;

import java.io.IOException;
import java.nio.file.Path;

/** Where the workspace keeps its files in the folder of a run. */
record RunFolder(Path path, ObjectStore store) {
  RunFolder(Path path) {
    this(path, new ObjectStore(path.resolve("workspace/objects.git")));
  }

  static RunFolder of(Path folder) throws IOException {
    return new RunFolder(Disk.real(folder));
  }

  Path backup() {
    return path.resolve("backup");
  }

  Path origin() {
    return path.resolve("workspace/origin.json");
  }

  Path laterCopies() {
    return path.resolve("workspace/later.json");
  }

  Path states() {
    return path.resolve("workspace/states");
  }

  Path worktrees() {
    return path.resolve("worktrees");
  }

  /** Holds the private checkout, and nothing else. */
  Path checkout() {
    return path.resolve("checkout");
  }

  /** Holds the {@link CacheLayers}. */
  Path caches() {
    return path.resolve("caches");
  }

  /** Holds the clean copies. */
  Path copies() {
    return path.resolve("copies");
  }

  Path checkoutNote() {
    return path.resolve("workspace/checkout.json");
  }

  /** Only a run that delivers a branch has one. */
  Path branchNote() {
    return path.resolve("workspace/branch.json");
  }

  Path documents() {
    return path.resolve("workspace/documents.json");
  }

  /** Holds a mark for each checkout and worktree in which the setup command has succeeded. */
  Path setUp() {
    return path.resolve("workspace/set-up");
  }

  Path setUp(Path top) {
    return setUp().resolve(Disk.hash(Names.encode(Names.of(top))));
  }

  /** For merges into the user's tree, and the files that they replace. */
  Path delivery() {
    return path.resolve("delivery");
  }

  /** The same for merges into the private checkout. */
  Path updates() {
    return path.resolve("workspace/updates");
  }

  /** Lists the ignored files that the run has made in one of its folders. */
  Path own(Path folder) {
    return path.resolve("workspace/own").resolve(Disk.hash(Names.encode(Names.of(folder))));
  }

  /** Holds what is known of the checkout's {@link Handwork}. */
  Path handwork() {
    return path.resolve("workspace/handwork");
  }
}
