package io.agentworkbench.spi;

import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What a process may reach.
 *
 * @param paths absolute paths of this machine, each folder before what is in it. The deepest entry
 *     that covers a file decides, and a file that none covers may be read.
 * @param links paths that lead to other paths for this process, as those of the user's tree lead
 *     into a private checkout
 * @param network whether it may connect to anything but its own servers
 */
public record Bounds(SortedMap<Path, Access> paths, Map<Path, Path> links, boolean network) {
  /** What a process may do with a file, or with a folder and all in it. */
  public enum Access {
    /** Read it. */
    READ,
    /** Read and write it. */
    WRITE,
    /** Find an empty folder of its own there, which goes when it ends. */
    TEMPORARY,
    /** Neither read nor write it. */
    HIDDEN
  }

  /** Copies the maps. */
  public Bounds {
    paths = Collections.unmodifiableSortedMap(new TreeMap<>(paths));
    links = Map.copyOf(links);
  }
}
