package io.agentworkbench.workspace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The folder that a run works in. Every method reads the real tree.
 *
 * <p>The diff and the digest cover new files, bytes, modes, links and submodules, under the ignore
 * rules of the run's start. They leave out {@link #DOCUMENTS} and the host's output paths.
 *
 * <p>Only Workbench implements this interface.
 */
public interface Workspace {
  /** Where the documents of workflows go. Nothing below it counts as a change. */
  String DOCUMENTS = ".agents/workflow";

  /** The folder itself. */
  Path root();

  /** The state in which the run found it. */
  Baseline baseline();

  /**
   * A digest of the tree as it is now, which {@link #changesSince} accepts for the rest of the run.
   */
  String digest();

  /** What differs now from the tree as the run found it, uncommitted work included. */
  default List<FileChange> changes() {
    return changesSince(baseline().digest());
  }

  /** What differs now from an earlier {@link #digest}, by path. A rename is a delete and an add. */
  List<FileChange> changesSince(String digest);

  /**
   * Copies these files, as the run found them and with their permissions, below {@code folder}.
   *
   * @return the paths copied; one that did not exist then is left out
   */
  default List<String> copyOriginals(List<String> paths, Path folder) throws IOException {
    return copyFiles(baseline().digest(), paths, folder);
  }

  /** The same for the files as they were at an earlier {@link #digest}. */
  List<String> copyFiles(String digest, List<String> paths, Path folder) throws IOException;
}
