package io.agentworkbench.engine.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.primitives.Bytes;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.RunEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a journal, and tells a torn end from damage. It never writes. */
final class JournalReader {
  private static final int SCAN_BYTES = 32 * 1024;

  private final RunFolder run;
  private final Blobs blobs;
  private final LineCursor cursor;
  private final Map<String, JsonNode> loaded = new HashMap<>();

  /**
   * What a journal holds.
   *
   * @param length the bytes up to the end of the last whole record
   * @param terminated whether that record has its newline
   */
  record Contents(List<RunEvent> events, long length, boolean terminated, int version) {}

  private JournalReader(RunFolder run, Blobs blobs, LineCursor cursor) {
    this.run = run;
    this.blobs = blobs;
    this.cursor = cursor;
  }

  static Contents read(RunFolder run, Blobs blobs, long after) {
    if (Files.notExists(run.required().journal())) {
      throw new WorkbenchException(
          "The journal of run '%s' is missing: %s. Put it back from a backup, or delete the run."
                  .formatted(run.id(), run.journal())
              + " The run's other files have not been touched.");
    }
    try (LineCursor cursor = new LineCursor(run.journal())) {
      return new JournalReader(run, blobs, cursor).records(after);
    } catch (IOException e) {
      throw Disk.failure("read run '" + run.id() + "'", run.journal(), e);
    }
  }

  private Contents records(long after) throws IOException {
    int version = version();
    List<RunEvent> events = new ArrayList<>();
    long sequence = after > 0 ? skipTowards(after) : 0;
    long length = cursor.position();
    for (byte[] line = cursor.line(); line != null; line = cursor.line()) {
      sequence++;
      if (sequence > after) {
        if (Lines.intact(line)) {
          events.add(event(line, sequence));
        } else if (torn(line)) {
          break;
        } else {
          throw damage(sequence, "it does not match its checksum");
        }
      }
      length = cursor.position();
      if (!cursor.terminated()) {
        // Whatever a live writer has added meanwhile is the rest of this line.
        return new Contents(Collections.unmodifiableList(events), length, false, version);
      }
    }
    return new Contents(Collections.unmodifiableList(events), length, true, version);
  }

  /**
   * A crash cuts the last line short, a power cut may leave zeros in it, and an editor may add a
   * blank one.
   */
  private boolean torn(byte[] line) throws IOException {
    if (!cursor.terminated()) {
      return true;
    }
    return (Bytes.contains(line, (byte) 0) || new String(line, UTF_8).isBlank()) && cursor.atEnd();
  }

  private int version() throws IOException {
    byte[] line = cursor.line();
    JsonNode header = NullNode.instance;
    try {
      if (line != null && cursor.terminated()) {
        header = Lines.parse(line);
      }
    } catch (IOException e) {
      // Reported below, like any other first line that is no header.
    }
    int version = header.path("version").asInt();
    if (!header.path("format").asText().equals(Lines.FORMAT) || version < 1) {
      throw new WorkbenchException(
          "The journal of run '%s' is damaged at line 1 of %s: it is not a journal's header."
                  .formatted(run.id(), run.journal())
              + " Nothing has been changed. Restore the file from a backup, or delete the run.");
    }
    if (version > Lines.VERSION) {
      throw newer(
          "has format version %d, and this release reads %d".formatted(version, Lines.VERSION));
    }
    return version;
  }

  /**
   * Bisects the file, so that following a run costs the same however long it is.
   *
   * @return the sequence number of the record that ends at the cursor, at most {@code after}
   */
  private long skipTowards(long after) throws IOException {
    long sequence = 0;
    long low = cursor.position();
    long high = cursor.length();
    while (high - low > SCAN_BYTES) {
      long middle = (low + high) >>> 1;
      cursor.seek(middle);
      cursor.line();
      byte[] line = cursor.terminated() ? cursor.line() : null;
      long found =
          line != null && cursor.terminated() && Lines.intact(line)
              ? Lines.parse(line).path("seq").asLong()
              : -1;
      if (found > 0 && found <= after) {
        sequence = found;
        low = cursor.position();
      } else {
        high = middle;
      }
    }
    cursor.seek(low);
    return sequence;
  }

  private RunEvent event(byte[] line, long sequence) throws IOException {
    RunEvent event;
    try {
      event = RunEvent.fromJson(run.id(), blobs.unpack(Lines.parse(line), loaded));
    } catch (Blobs.LostException e) {
      throw damage(sequence, String.valueOf(e.getMessage()));
    } catch (IllegalArgumentException e) {
      throw newer(
          "has at line %d a record that is unknown here (%s)"
              .formatted(sequence + 1, e.getMessage()));
    }
    if (event.sequence() != sequence) {
      throw damage(
          sequence,
          "it holds record %d in place of record %d".formatted(event.sequence(), sequence));
    }
    return event;
  }

  private WorkbenchException damage(long sequence, String problem) {
    return new WorkbenchException(
        ("The journal of run '%s' is damaged at line %d of %s: %s. Nothing has been changed."
                + " Restore the run's folder from a backup, or remove that line and all after it"
                + " to resume from there, which repeats the work that they record.")
            .formatted(run.id(), sequence + 1, run.journal(), problem));
  }

  private WorkbenchException newer(String finding) {
    return new WorkbenchException(
        "Run '%s' was written by a newer Workbench: %s %s. Nothing has been changed. Upgrade to use it."
            .formatted(run.id(), run.journal(), finding));
  }
}
