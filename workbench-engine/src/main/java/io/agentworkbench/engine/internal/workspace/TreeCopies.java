package io.agentworkbench.engine.internal.workspace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The clean copies of one run. A folder whose copy is closed serves for the next. Thread-safe. */
public final class TreeCopies {
  /** A folder for one copy at a time, and what it has kept. */
  record Place(Path home, KeptFiles kept) {}

  private final Deque<Place> free = new ConcurrentLinkedDeque<>();
  private final boolean reusing;

  /** Without {@code reusing}, nothing is left for {@link #clear} to remove. */
  public TreeCopies(boolean reusing) {
    this.reusing = reusing;
  }

  /**
   * Makes a copy of the tree as it is now.
   *
   * @param name the same again after a crash, so that what that left is replaced
   * @param withOverlays whether its programs run in bubblewrap
   */
  public TreeCopy make(GitWorkspace workspace, String name, boolean withOverlays)
      throws IOException {
    Place place = free.poll();
    if (place == null) {
      place =
          new Place(
              workspace.run().copies().resolve(Disk.hash(Names.encode(name))), new KeptFiles());
      Disk.delete(place.home);
    }
    return new TreeCopy(workspace, place, withOverlays);
  }

  public void close(TreeCopy copy) throws IOException {
    if (!copy.close()) {
      return;
    }
    if (reusing) {
      copy.empty(false);
      free.push(copy.place());
    } else {
      Disk.delete(copy.place().home);
    }
  }

  /** For when no copy is open. It also removes what a crash has left. */
  public void clear(Path runFolder) throws IOException {
    free.clear();
    Disk.delete(new RunFolder(runFolder).copies());
  }
}
