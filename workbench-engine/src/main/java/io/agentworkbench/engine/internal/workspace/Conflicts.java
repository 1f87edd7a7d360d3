package io.agentworkbench.engine.internal.workspace;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.workspace.Delivery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/** Leaves in a private checkout both sides of what could not be merged, for someone to settle. */
final class Conflicts {
  static final String OURS = "the run's change";
  static final String THEIRS = "the user's tree";

  private Conflicts() {}

  /** {@code base} and {@code theirs} are copies, which do not exist where that side has no file. */
  static void leave(ObjectStore store, Path top, String path, Path base, Path theirs, Path scratch)
      throws IOException {
    Optional<String> obstacle = Swap.obstacle(top, path);
    Path ours = Names.resolve(top, obstacle.orElse(path));
    if (obstacle.isEmpty() && isFile(ours) && isFile(theirs)) {
      Path merged = scratch.resolve("a");
      Disk.copy(ours, merged);
      Stat.setPermissions(merged, requireNonNull(Stat.of(ours)).permissions() | 0600);
      Disk.copy(theirs, scratch.resolve("b"));
      Disk.write(scratch.resolve("o"), isFile(base) ? Files.readAllBytes(base) : new byte[0]);
      store.mergeInto(merged, scratch.resolve("o"), scratch.resolve("b"));
      if (hasMarkers(merged)) {
        Disk.copy(merged, ours);
        return;
      }
    }
    Path aside = Names.resolve(top, obstacle.orElse(path) + Delivery.ASIDE);
    Disk.delete(aside);
    if (Disk.exists(ours)) {
      Files.move(ours, aside);
    } else {
      Disk.write(aside, new byte[0]);
    }
    if (Disk.exists(theirs)) {
      Disk.copy(theirs, Names.resolve(top, path));
    }
  }

  static boolean isOpen(Path top, String path) throws IOException {
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (Disk.exists(Names.resolve(top, path.substring(0, end) + Delivery.ASIDE))) {
        return true;
      }
    }
    return hasMarkers(Names.resolve(top, path));
  }

  private static boolean hasMarkers(Path file) throws IOException {
    Set<String> lines = Lines.of(file);
    return lines.contains("<".repeat(7) + " " + OURS)
        || lines.contains(">".repeat(7) + " " + THEIRS);
  }

  private static boolean isFile(Path path) {
    return Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS);
  }
}
