package io.agentworkbench.engine.internal.store;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Bytes with a checksum, for files that are never synced and so may be torn by a power cut. */
final class Sealed {
  /** The file is not as it was written. */
  static final class BrokenException extends IOException {
    private static final long serialVersionUID = 1;

    BrokenException() {
      super("a file of the index is damaged");
    }
  }

  private Sealed() {}

  static byte[] seal(byte[] content) {
    return Bytes.concat(content, sum(content, content.length));
  }

  /** That of the content, with which the bytes begin. */
  static int length(byte[] sealed) throws BrokenException {
    int length = sealed.length - Integer.BYTES;
    if (length < 0
        || !Arrays.equals(sealed, length, sealed.length, sum(sealed, length), 0, Integer.BYTES)) {
      throw new BrokenException();
    }
    return length;
  }

  private static byte[] sum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return Ints.toByteArray((int) crc.getValue());
  }
}
