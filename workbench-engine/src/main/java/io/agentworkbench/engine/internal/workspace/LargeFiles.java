package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The large files that a private checkout began with. The checkout and the user's tree both have
 * them, so the object store holds only a short stand-in, and gets the file when the checkout goes.
 */
final class LargeFiles {
  private static final long LARGEST_BINARY = 8 << 20;

  /** Up to here git shows the lines that have changed, which takes the file itself. */
  private static final long LARGEST_TEXT = 32 << 20;

  private record Note(Path checkout, Path project, Map<String, String> ids) {}

  private final Path home;

  LargeFiles(Path home) {
    this.home = home;
  }

  static boolean mayBe(Stat stat) {
    return stat.isFile() && stat.size() > LARGEST_BINARY;
  }

  /** Takes on a file of a new checkout, unless it is a text that a diff would show. */
  void add(Path checkout, Path project, String path, Stat stat, String id) throws IOException {
    byte[] start = MoreFiles.asByteSource(Names.resolve(checkout, path)).slice(0, 8_000).read();
    if (stat.size() > LARGEST_TEXT || Bytes.contains(start, (byte) 0)) {
      Map<String, String> ids = new TreeMap<>(ids());
      ids.put(path, id);
      Disk.writeJson(noteFile(), new Note(checkout, project, ids));
    }
  }

  /** What is stored in place of this content at this path, if anything is. */
  Optional<byte[]> standIn(String path, String id) throws IOException {
    return id.equals(ids().get(path)) ? Optional.of(standIn(id)) : Optional.empty();
  }

  private static byte[] standIn(String id) {
    return ("\0large file " + id).getBytes(UTF_8);
  }

  boolean has(String path) throws IOException {
    return ids().containsKey(path);
  }

  /**
   * Replaces the stand-ins among files that were just extracted. One whose content both the user
   * and the run have since replaced is removed.
   */
  void fillIn(Path folder, Collection<String> paths) throws IOException {
    for (Map.Entry<String, String> large : ids().entrySet()) {
      Path file = Names.resolve(folder, large.getKey());
      Stat stat = paths.contains(large.getKey()) ? Stat.of(file) : null;
      byte[] standIn = standIn(large.getValue());
      if (stat != null
          && stat.isFile()
          && stat.size() == standIn.length
          && Arrays.equals(Files.readAllBytes(file), standIn)
          && fetch(large.getKey(), large.getValue(), file)) {
        Stat.setPermissions(file, stat.permissions());
      }
    }
  }

  /** Copies those of these files that the checkout is about to lose. */
  void keep(Predicate<String> paths) throws IOException {
    for (Map.Entry<String, String> large : Maps.filterKeys(ids(), paths::test).entrySet()) {
      Path draft = home.resolve("draft");
      if (!Disk.exists(home.resolve(large.getValue()))
          && fetch(large.getKey(), large.getValue(), draft)) {
        take(draft, large.getValue());
      }
    }
  }

  /** Takes them out of a checkout that is about to be removed. */
  void takeFromCheckout() throws IOException {
    for (Map.Entry<String, String> large : ids().entrySet()) {
      Path top = note().checkout;
      Path file = Names.resolve(top, large.getKey());
      if (!Disk.exists(home.resolve(large.getValue()))
          && Swap.obstacle(top, large.getKey()).isEmpty()
          && holds(file, large.getValue())) {
        take(file, large.getValue());
      }
    }
  }

  private void take(Path file, String id) throws IOException {
    Disk.sync(file);
    Files.move(file, home.resolve(id));
    Disk.sync(home);
  }

  private boolean fetch(String path, String id, Path to) throws IOException {
    Note note = note();
    for (Path source :
        List.of(
            home.resolve(id),
            Names.resolve(note.checkout, path),
            Names.resolve(note.project, path))) {
      Stat stat = Stat.of(source);
      if (stat != null && mayBe(stat) && Files.isReadable(source)) {
        Disk.copy(source, to);
        // The copy, since the source may be written meanwhile.
        if (holds(to, id)) {
          return true;
        }
      }
    }
    Files.deleteIfExists(to);
    return false;
  }

  private static boolean holds(Path file, String id) throws IOException {
    Stat stat = Stat.of(file);
    return stat != null
        && mayBe(stat)
        && Files.isReadable(file)
        && Blob.of(file, stat).id().equals(id);
  }

  private Map<String, String> ids() throws IOException {
    return Files.exists(noteFile()) ? note().ids : Map.of();
  }

  private Note note() throws IOException {
    return Disk.readJson(noteFile(), Note.class);
  }

  private Path noteFile() {
    return home.resolve("index.json");
  }
}
