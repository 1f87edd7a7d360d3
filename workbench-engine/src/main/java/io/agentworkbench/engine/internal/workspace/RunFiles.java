package io.agentworkbench.engine.internal.workspace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.google.common.io.MoreFiles;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Copies the folder of a run for another store. */
public final class RunFiles {
  private RunFiles() {}

  /** A checkout or worktree of the run that exists. Git and build tools hold its path. */
  public static Optional<Path> rooted(Path runFolder) throws IOException {
    RunFolder run = RunFolder.of(runFolder);
    if (CheckoutNote.read(run).present && Files.exists(run.checkout())) {
      return Optional.of(run.checkout());
    }
    return Checkout.all(run).stream().map(Checkout::folder).filter(Files::exists).findFirst();
  }

  /**
   * Copies durably, and compares each file with its original.
   *
   * @param to asked only if there is something to copy; what it holds under the same names goes
   * @param except entries of {@code from} to leave out
   */
  public static void copy(Path from, Supplier<Path> to, Set<Path> except) throws IOException {
    RunFolder old = RunFolder.of(from);
    List<Path> entries =
        MoreFiles.listFiles(from).stream()
            .filter(entry -> !except.contains(entry))
            .map(entry -> old.path().resolve(entry.getFileName()))
            // Made again when they are needed.
            .filter(entry -> !entry.equals(old.caches()) && !entry.equals(old.copies()))
            .toList();
    if (entries.isEmpty()) {
      return;
    }
    Path target = Disk.real(to.get());

    for (Path entry : entries) {
      Path copy = target.resolve(entry.getFileName());
      Disk.delete(copy);
      copyTree(entry, copy);
    }
    sync(target);
    mendNotes(target.resolve("workspace"), old.path(), target);
  }

  private static void copyTree(Path from, Path to) throws IOException {
    if (Files.isSymbolicLink(from)) {
      Files.createSymbolicLink(to, Files.readSymbolicLink(from));
    } else if (Files.isDirectory(from, NOFOLLOW_LINKS)) {
      Files.createDirectory(to);
      for (Path entry : MoreFiles.listFiles(from)) {
        copyTree(entry, to.resolve(entry.getFileName()));
      }
      sync(to);
      Files.setPosixFilePermissions(to, Files.getPosixFilePermissions(from));
    } else if (Files.isRegularFile(from, NOFOLLOW_LINKS)) {
      Files.copy(from, to, StandardCopyOption.COPY_ATTRIBUTES);
      sync(to);
      if (Files.mismatch(from, to) >= 0) {
        throw new IOException("the copy " + to + " differs from " + from);
      }
    }
  }

  /** They name the place of a checkout that has been removed, where an amendment makes it again. */
  private static void mendNotes(Path folder, Path old, Path now) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (Stream<Path> files = Files.walk(folder, 3)) {
      for (Path note : files.filter(file -> file.toString().endsWith(".json")).toList()) {
        if (Files.isRegularFile(note, NOFOLLOW_LINKS)) {
          String text = Files.readString(note);
          String mended = text.replace(opening(old), opening(now));
          if (!mended.equals(text)) {
            Disk.write(note, mended.getBytes(StandardCharsets.UTF_8));
          }
        }
      }
    }
  }

  /** How the JSON of each path below the folder begins, as the notes are written. */
  private static String opening(Path folder) throws IOException {
    String json = new String(Json.MAPPER.writeValueAsBytes(folder), StandardCharsets.UTF_8);
    return json.substring(0, json.length() - 1) + "/";
  }

  private static void sync(Path path) throws IOException {
    try (var channel = AsynchronousFileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
