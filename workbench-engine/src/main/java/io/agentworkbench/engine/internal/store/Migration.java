package io.agentworkbench.engine.internal.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Brings a journal of format 1 to format 2. Every record of the one is a record of the other, so
 * only the header changes. That keeps an older release, which would skip the fields that it does
 * not know, from going on with the run.
 */
final class Migration {
  private static final Pattern VERSION = Pattern.compile("\"version\"\\s*:\\s*1");

  private Migration() {}

  /** One byte is written, so a crash leaves either version. */
  static void raise(Path journal) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(journal.toFile(), "rw")) {
      Matcher version = VERSION.matcher(requireNonNull(file.readLine()));
      if (!version.find()) {
        throw new IOException("its header has been changed");
      }
      file.seek(version.end() - 1);
      file.write('2');
      file.getFD().sync();
    }
  }
}
