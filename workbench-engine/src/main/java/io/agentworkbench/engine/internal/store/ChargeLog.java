package io.agentworkbench.engine.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import io.agentworkbench.spi.Charge;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The charges of a file store, one to a line. Any process appends, each line in one write. Lines
 * are synced only before a journal that could give them again is deleted.
 */
final class ChargeLog {
  private final Path file;
  private final ReentrantLock reading = new ReentrantLock();
  private ChargeBook book = new ChargeBook();

  /** The last whole line that the book has, by which a file that was replaced is told. */
  private byte[] last = {};

  private long lastStart;

  ChargeLog(Path file) {
    this.file = file;
  }

  Path file() {
    return file;
  }

  void append(List<Charge> charges) throws IOException {
    if (!Files.exists(file)) {
      Disk.touch(file);
    }
    try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
      for (Charge charge : charges) {
        // The first newline ends a line that a full disk or a power cut has left open.
        out.write(Bytes.concat(new byte[] {'\n'}, Lines.sealed(Lines.writeValue(charge))));
      }
    }
  }

  /** Appends those that it lacks. */
  void complete(List<Charge> charges) throws IOException {
    if (!charges.isEmpty()) {
      ChargeBook known = book();
      List<Charge> missing = charges.stream().filter(charge -> !known.has(charge)).toList();
      if (!missing.isEmpty()) {
        append(missing);
      }
    }
  }

  /** The same, durably. */
  void keep(List<Charge> charges) throws IOException {
    if (!charges.isEmpty()) {
      Path folder = Disk.makeFolder(requireNonNull(file.getParent()));
      complete(charges);
      Disk.syncFile(file);
      Disk.syncFolder(folder);
    }
  }

  /** All that any process has appended. Only the first call reads the whole file. */
  ChargeBook book() throws IOException {
    reading.lock();
    try {
      if (Files.notExists(file)) {
        forget();
      } else {
        catchUp();
      }
      return book;
    } finally {
      reading.unlock();
    }
  }

  private void catchUp() throws IOException {
    try (LineCursor cursor = new LineCursor(file)) {
      cursor.seek(lastStart);
      if (last.length > 0 && !Arrays.equals(last, cursor.line())) {
        forget();
        cursor.seek(0);
      }
      long start = cursor.position();
      for (byte[] line = cursor.line(); line != null && cursor.terminated(); line = cursor.line()) {
        if (Lines.intact(line)) {
          book.add(Lines.read(Lines.unsealed(line), Charge.class));
          last = line;
          lastStart = start;
        }
        start = cursor.position();
      }
    }
  }

  private void forget() {
    book = new ChargeBook();
    last = new byte[0];
    lastStart = 0;
  }
}
