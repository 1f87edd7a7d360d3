package io.agentworkbench.engine.internal.workspace;

import com.google.common.util.concurrent.Striped;
import io.agentworkbench.engine.internal.process.Bubblewrap;
import io.agentworkbench.internal.files.ConfinedPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Large dependency folders that a private checkout or a clean copy has no copy of yet. In the
 * sandbox each shows the user's folder with the run's own changes laid over it. Outside it is
 * empty, until it is filled.
 *
 * <p>In the sandbox, except on Temporal, a dependency folder of 2,000 files or 50 MiB starts as an
 * overlay if bubblewrap can mount one. It shows the user's folder as it is now, and cannot itself
 * be removed. It is filled when the run rests, opens a worktree, writes in parallel or starts an
 * unconfined process there.
 */
public final class Overlays {
  private static final Pattern DEPENDENCIES =
      Pattern.compile("node_modules|bower_components|vendor|Pods|deps|\\.yarn");
  private static final long FEWEST_FILES = 2_000;
  private static final long FEWEST_BYTES = 50L << 20;
  private static final Striped<Lock> LOCKS = Striped.lazyWeakLock(1_024);

  private record Overlay(Path original, Path changes, Path target) {
    Bubblewrap.Overlay mount() {
      return new Bubblewrap.Overlay(List.of(original), Optional.of(changes), target);
    }
  }

  /** Has a folder for each overlay. Symbolic links in it note the paths. */
  private final Path home;

  public Overlays(Path runFolder) {
    home = ConfinedPaths.real(runFolder).resolve("overlays");
  }

  /**
   * Takes on an ignored folder of the user's tree, if that is worth it and works on these disks.
   */
  boolean add(Path project, Path top, String path) throws IOException {
    Path original = Names.resolve(project, path);
    boolean dependencies =
        DEPENDENCIES.matcher(original.getFileName().toString()).matches()
            || Supplies.isPython(original);
    if (!dependencies
        || !Disk.isFolder(original)
        || home.startsWith(original)
        || !suits(original, project)) {
      return false;
    }
    Path folder = Files.createDirectories(home.resolve(Disk.hash(Names.encode(path))));
    Path target = Files.createDirectories(Names.resolve(top, path));
    if (!Bubblewrap.canMount(
        List.of(
            new Overlay(original, Files.createDirectory(folder.resolve("changes")), target)
                .mount()))) {
      Files.delete(target);
      return false;
    }
    Files.createSymbolicLink(folder.resolve("project"), project);
    Files.createSymbolicLink(folder.resolve("top"), top);
    Files.createSymbolicLink(folder.resolve("target"), target);
    return true;
  }

  /**
   * It must be large, and link no package from beside the tree, which only a copy can be led to.
   */
  private static boolean suits(Path folder, Path project) throws IOException {
    try (Stream<Path> packages = Files.walk(folder, 2);
        Stream<Path> all = Files.walk(folder)) {
      for (Path link : packages.filter(Files::isSymbolicLink).toList()) {
        Path target = Files.readSymbolicLink(link);
        if (!target.isAbsolute() && !link.resolveSibling(target).normalize().startsWith(project)) {
          return false;
        }
      }
      List<Path> first = all.limit(FEWEST_FILES).toList();
      return first.size() == FEWEST_FILES
          || first.stream().mapToLong(file -> file.toFile().length()).sum() >= FEWEST_BYTES;
    } catch (UncheckedIOException unreadable) {
      return false;
    }
  }

  /** Those to mount for a process that works in this folder. */
  public List<Bubblewrap.Overlay> in(Path top) throws IOException {
    return Disk.locked(
        LOCKS.get(home),
        () -> {
          List<Bubblewrap.Overlay> overlays = new ArrayList<>();
          for (Path folder : unfilled()) {
            Overlay overlay = read(folder);
            if (!Disk.isFolder(overlay.original()) || !intact(overlay)) {
              fill(folder);
            } else if (overlay.target().startsWith(top)) {
              overlays.add(overlay.mount());
            }
          }
          return overlays;
        });
  }

  /**
   * Turns them all into copies, for whoever is outside the sandbox. A crash leaves it to do again.
   */
  public void fill() throws IOException {
    Disk.locked(
        LOCKS.get(home),
        () -> {
          for (Path folder : unfilled()) {
            fill(folder);
          }
          return home;
        });
  }

  void discard() throws IOException {
    Disk.delete(home);
  }

  private static void fill(Path folder) throws IOException {
    Overlay overlay = read(folder);
    if (intact(overlay)) {
      for (Path begun : Disk.list(overlay.target())) {
        Disk.delete(begun);
      }
      Relocation relocation = new Relocation(noted(folder, "project"), noted(folder, "top"));
      try (Copier copier = new Copier()) {
        merge(overlay.original(), true, overlay.changes(), overlay.target(), copier, relocation);
        copier.await();
      }
    }
    Files.delete(folder.resolve("target"));
  }

  /** Linux marks what was removed with a device file, and a folder that was replaced as opaque. */
  private static void merge(
      Path original, boolean shown, Path changes, Path to, Copier copier, Relocation relocation)
      throws IOException {
    copier.folder(to);
    boolean shows =
        shown
            && Disk.isFolder(original)
            && !Files.getFileAttributeView(changes, UserDefinedFileAttributeView.class)
                .list()
                .contains("overlay.opaque");
    for (Path entry : Disk.list(changes)) {
      Path name = entry.getFileName();
      if (Disk.isFolder(entry)) {
        merge(original.resolve(name), shows, entry, to.resolve(name), copier, relocation);
      } else {
        copier.all(
            entry,
            to.resolve(name),
            any -> true,
            (from, copy) -> relocation.mendSupply(original.resolve(name), copy));
      }
    }
    for (Path entry : shows ? Disk.list(original) : List.<Path>of()) {
      if (!Disk.exists(changes.resolve(entry.getFileName()))) {
        copier.all(
            entry, to.resolve(entry.getFileName()), Supplies::isNoGitLink, relocation::mendSupply);
      }
    }
  }

  /** An agent may have moved the folder above it, and left a link there. */
  private static boolean intact(Overlay overlay) {
    return Disk.isFolder(overlay.target())
        && ConfinedPaths.real(overlay.target()).equals(overlay.target());
  }

  private List<Path> unfilled() throws IOException {
    return Disk.list(home).stream()
        .filter(folder -> Files.isSymbolicLink(folder.resolve("target")))
        .toList();
  }

  private static Overlay read(Path folder) throws IOException {
    Path target = noted(folder, "target");
    Path original = noted(folder, "project").resolve(noted(folder, "top").relativize(target));
    return new Overlay(original, folder.resolve("changes"), target);
  }

  private static Path noted(Path folder, String name) throws IOException {
    return Files.readSymbolicLink(folder.resolve(name));
  }
}
