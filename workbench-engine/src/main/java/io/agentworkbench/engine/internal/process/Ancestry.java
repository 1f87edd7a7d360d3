package io.agentworkbench.engine.internal.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whether a run started this process, also if it has dropped the variables that say so. Its
 * ancestors still have them, and each process that a call launches has a tag in a folder which all
 * engines on the machine share. Only a process that has also left its parents and its session
 * passes for a stranger.
 */
public final class Ancestry {
  private static final Logger LOG = LoggerFactory.getLogger(Ancestry.class);

  private Ancestry() {}

  /** Not java.io.tmpdir where there is a choice: it may differ between processes. */
  public static Path sharedFolder() {
    return Path.of(
        Files.isWritable(Path.of("/tmp")) ? "/tmp" : System.getProperty("java.io.tmpdir"));
  }

  public static boolean fromRun() {
    ProcessTable table = ProcessTable.read();
    return ProcessTrees.selfAndAncestors().stream()
        .anyMatch(
            process ->
                CallMarker.marksAny(table.environment(process))
                    || tagged(process.pid())
                    || tagged(table.leader(process)));
  }

  /** The tag of a leader that has ended speaks for its session while its engine lives. */
  private static boolean tagged(long pid) {
    try {
      List<ProcessId> ids =
          Files.isRegularFile(tag(pid))
              ? Files.readAllLines(tag(pid)).stream()
                  .flatMap(line -> ProcessId.parse(line).stream())
                  .toList()
              : List.of();
      return ids.size() == 2
          && (ids.getFirst().find().isPresent()
              || (ProcessHandle.of(pid).isEmpty() && ids.getLast().running()));
    } catch (IOException gone) {
      return false;
    }
  }

  /** Without its tag a process is still known by its variables, so a failure stops nothing. */
  static void addTag(ProcessId launched) {
    removeTag(launched.pid());
    try {
      Files.writeString(
          tag(launched.pid()),
          launched + "\n" + ProcessId.SELF + "\n",
          StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      LOG.debug("Process {} has no tag", launched, e);
    }
  }

  /** Leaves the tag of a later process with the same id. */
  static void removeTag(ProcessId ended) {
    if (ProcessHandle.of(ended.pid()).isEmpty() || ended.find().isPresent()) {
      removeTag(ended.pid());
    }
  }

  private static void removeTag(long pid) {
    try {
      Files.deleteIfExists(tag(pid));
    } catch (IOException e) {
      LOG.debug("The tag of process {} stays", pid, e);
    }
  }

  private static Path tag(long pid) {
    return sharedFolder().resolve("workbench-call-" + pid);
  }
}
