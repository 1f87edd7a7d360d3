package io.agentworkbench.internal.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.UUID;

/**
 * Replaces a file so that a crash leaves either its old content or its new one. A link in the
 * file's own place is replaced, not followed.
 */
public final class AtomicFiles {
  /** Makes the draft that takes the file's place, and syncs it. */
  public interface Drafter {
    void make(Path draft) throws IOException;
  }

  private AtomicFiles() {}

  public static void write(Path file, String text) throws IOException {
    write(file, text.getBytes(UTF_8));
  }

  /** A file that exists keeps its permissions and, where this user may give them, its owners. */
  public static void write(Path file, byte[] content) throws IOException {
    replace(
        file,
        ".workbench-" + UUID.randomUUID() + ".tmp",
        draft -> {
          // A stream and not a channel, which an interrupt would close half-way.
          try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
            copyAccess(file, draft);
            out.write(content);
            out.getFD().sync();
          }
        });
  }

  /** Puts a draft of this name, made beside the file, in its place. */
  public static void replace(Path file, String draftName, Drafter drafter) throws IOException {
    Path draft = file.resolveSibling(draftName);
    try {
      drafter.make(draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void copyAccess(Path file, Path draft) throws IOException {
    PosixFileAttributeView access = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    if (access == null || !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
    if (!old.permissions().equals(access.readAttributes().permissions())) {
      access.setPermissions(old.permissions());
    }
    try {
      access.setGroup(old.group());
      access.setOwner(old.owner());
    } catch (FileSystemException notPermitted) {
      // The file is then this user's, like any that they write.
    }
  }
}
