package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A file as a git tree lists it. */
record Blob(String mode, String id) {
  static final String PLAIN = "100644";
  static final String LINK = "120000";

  static String modeOf(Stat stat) {
    return stat.isExecutable() ? "100755" : PLAIN;
  }

  static Blob of(String mode, byte[] content) {
    return new Blob(mode, hasher(content.length).putBytes(content).hash().toString());
  }

  static Blob of(Path file, Stat stat) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(in, stat, OutputStream.nullOutputStream());
    }
  }

  /** Passes on exactly as many bytes as the file had. */
  static Blob read(InputStream in, Stat stat, OutputStream out) throws IOException {
    Hasher hasher = hasher(stat.size());
    byte[] buffer = new byte[(int) Math.min(stat.size(), 64 << 10)];
    for (long left = stat.size(); left > 0; left -= buffer.length) {
      int length = (int) Math.min(left, buffer.length);
      // A short read means that someone is rewriting the file. The next scan reads it again.
      Arrays.fill(buffer, in.readNBytes(buffer, 0, length), length, (byte) 0);
      hasher.putBytes(buffer, 0, length);
      out.write(buffer, 0, length);
    }
    return new Blob(modeOf(stat), hasher.hash().toString());
  }

  @SuppressWarnings("deprecation") // Git names its objects so.
  private static Hasher hasher(long size) {
    return Hashing.sha1().newHasher().putBytes(("blob " + size + "\0").getBytes(UTF_8));
  }
}
