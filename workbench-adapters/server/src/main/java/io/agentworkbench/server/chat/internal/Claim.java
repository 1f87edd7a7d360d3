package io.agentworkbench.server.chat.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.agentworkbench.run.ConflictException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The sole right to a file, until it is closed or its process ends. */
final class Claim implements Closeable {
  /** Closing any channel of a file ends this process's lock on it, so no second one is opened. */
  private static final Map<Path, Claim> HELD = new HashMap<>();

  private final Path lock;
  private final FileChannel channel;

  private Claim(Path lock, FileChannel channel) {
    this.lock = lock;
    this.channel = channel;
  }

  static Claim of(Path file) throws IOException {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    Path lock = folder.toRealPath().resolve(file.getFileName() + ".lock");
    synchronized (HELD) {
      if (!HELD.containsKey(lock)) {
        Claim claim = new Claim(lock, FileChannel.open(lock, CREATE, WRITE));
        if (claim.channel.tryLock() != null) {
          HELD.put(lock, claim);
          return claim;
        }
        claim.channel.close();
      }
    }
    throw new ConflictException(
        "Another server uses " + file + ". Stop that one first, if this one is to take over.");
  }

  @Override
  public void close() {
    synchronized (HELD) {
      HELD.remove(lock, this);
      try {
        channel.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
