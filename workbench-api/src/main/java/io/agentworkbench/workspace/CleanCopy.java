package io.agentworkbench.workspace;

import io.agentworkbench.CommandResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A throw-away copy of a workspace that holds only what a delivery would: the files of its digest,
 * the history, and the user's own dependency folders. No ignored file that an agent has left is in
 * it.
 *
 * <p>Only Workbench implements this interface. It is not thread-safe.
 */
public interface CleanCopy extends AutoCloseable {
  /**
   * The folder that stands for the workspace. In the sandbox, only its programs see what a large
   * dependency folder holds.
   */
  Path root();

  /** Runs the host's setup command in it, if there is one. */
  Optional<CommandResult> setUp() throws IOException, InterruptedException;

  /** Runs a program in it as a check step would, under the same confinement. */
  CommandResult check(List<String> arguments) throws IOException, InterruptedException;

  /** Makes these files what they were at an earlier {@link Workspace#digest}, or removes them. */
  void revert(String digest, List<String> paths) throws IOException;

  /** A digest of the copy as it is now. */
  String digest() throws IOException;

  /** What differs now from an earlier {@link #digest} of the copy. */
  List<FileChange> changesSince(String digest) throws IOException;

  /** Makes the changes to these files since a {@link #digest} of the copy in the workspace, too. */
  void carryBack(String digest, List<String> paths) throws IOException;

  /** Removes the copy. */
  @Override
  void close() throws IOException;
}
