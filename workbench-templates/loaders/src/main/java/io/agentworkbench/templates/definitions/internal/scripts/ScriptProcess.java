package io.agentworkbench.templates.definitions.internal.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.ActionContext;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.PlainText;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * A running script and its pipes. They are served by threads of their own, since a thread that
 * blocks on a pipe cannot be interrupted.
 */
final class ScriptProcess implements AutoCloseable {
  static final int MAX_LINE_BYTES = 1 << 20;

  private static final int LONGEST_LOG_LINE = 8_192;
  private static final int LINES_IN_A_FAILURE = 10;
  private static final byte[] END = {4};

  /**
   * Java can only pass on descriptors 0 to 2, so a shell moves them to 3 and 4. It marks the end
   * itself, since a child that the script leaves behind would keep the pipes open.
   */
  private static final String WRAPPER =
      "\"$@\" 3<&0 4>&1 1>&2 </dev/null; s=$?; printf '\\n\\004\\n'; printf '\\n\\004\\n' >&2; exit $s";

  private final Process process;
  private final BlockingQueue<Optional<byte[]>> requests = new ArrayBlockingQueue<>(1);
  private final BlockingQueue<byte[]> replies = new LinkedBlockingQueue<>();
  private final Queue<String> lastLines = new ConcurrentLinkedQueue<>();
  private final Thread reader;
  private final Thread writer;
  private final Thread logger;

  private ScriptProcess(Process process, ActionContext log) {
    this.process = process;
    reader = Thread.ofVirtual().name("script-requests").start(this::readRequests);
    writer = Thread.ofVirtual().name("script-replies").start(this::writeReplies);
    logger = Thread.ofVirtual().name("script-log").start(() -> readLog(log));
  }

  static ScriptProcess start(Program program, JsonNode input, ActionContext host)
      throws IOException {
    Path folder =
        Files.createDirectories(
                host.runFolder()
                    .resolve(".scripts")
                    .resolve(UUID.nameUUIDFromBytes(host.step().getBytes(UTF_8)).toString()))
            .toAbsolutePath();
    Path script = Files.writeString(folder.resolve("script" + program.extension()), program.text());
    Path inputFile = Files.write(folder.resolve("input"), input.toString().getBytes(UTF_8));
    try (InputStream client = ScriptProcess.class.getResourceAsStream("workbench.py")) {
      // Python looks for modules beside the script.
      Files.copy(
          requireNonNull(client),
          folder.resolve("workbench.py"),
          StandardCopyOption.REPLACE_EXISTING);
    }
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", WRAPPER, "script"));
    command.addAll(program.interpreter());
    command.add(script.toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(host.runFolder().toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "WORKBENCH_INPUT",
                inputFile.toString(),
                "PYTHONUNBUFFERED",
                "1",
                "PYTHONUTF8",
                "1"));
    return new ScriptProcess(host.launch(builder), host);
  }

  /** The next line on descriptor 4, cut a byte past the limit; empty once the script has ended. */
  Optional<byte[]> nextRequest() throws InterruptedException {
    return requests.take();
  }

  void reply(byte[] line) {
    replies.add(line);
  }

  boolean hasFailed() {
    return !process.isAlive() && process.exitValue() != 0;
  }

  /** Waits for the end, and throws with the last lines of the log unless it is a success. */
  void requireSuccess() throws InterruptedException {
    int exit = process.waitFor();
    logger.join(Duration.ofSeconds(5));
    if (exit != 0) {
      throw new WorkbenchException(
          ("The script exited with " + exit + ".\n" + String.join("\n", lastLines)).strip());
    }
  }

  /** The engine ends the process and its children when the step ends, which closes the pipes. */
  @Override
  public void close() {
    reader.interrupt();
    writer.interrupt();
  }

  private void readRequests() {
    try {
      InputStream in = new BufferedInputStream(process.getInputStream());
      for (byte[] line = line(in, MAX_LINE_BYTES + 1);
          !Arrays.equals(line, END);
          line = line(in, MAX_LINE_BYTES + 1)) {
        requests.put(Optional.of(line));
      }
      requests.put(Optional.empty());
    } catch (InterruptedException stepEnded) {
      Thread.currentThread().interrupt();
    }
  }

  private void writeReplies() {
    try (OutputStream out = process.getOutputStream()) {
      while (true) {
        out.write(replies.take());
        out.write('\n');
        out.flush();
      }
    } catch (IOException | InterruptedException ended) {
      // A script may end without reading its replies; its exit code says how it went.
    }
  }

  private void readLog(ActionContext log) {
    InputStream in = new BufferedInputStream(process.getErrorStream());
    for (byte[] line = line(in, MAX_LINE_BYTES);
        !Arrays.equals(line, END);
        line = line(in, MAX_LINE_BYTES)) {
      // Masked before it is cut, or a part of a secret would be left.
      String text =
          PlainText.head(
              log.mask(new String(line, UTF_8)).stripTrailing(),
              LONGEST_LOG_LINE,
              " [the rest of the line is left out]");
      while (line.length == MAX_LINE_BYTES) {
        line = line(in, MAX_LINE_BYTES);
      }
      if (!text.isEmpty()) {
        log.activity(text);
        log.stderr(text + "\n");
        lastLines.add(text);
        if (lastLines.size() > LINES_IN_A_FAILURE) {
          lastLines.remove();
        }
      }
    }
  }

  /** The next line without its end, or its next {@code max} bytes; {@link #END} if none is left. */
  private static byte[] line(InputStream in, int max) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    try {
      while (line.size() < max) {
        int next = in.read();
        if (next == '\n') {
          break;
        }
        if (next < 0) {
          return line.size() == 0 ? END : line.toByteArray();
        }
        line.write(next);
      }
      return line.toByteArray();
    } catch (IOException closed) {
      return END;
    }
  }
}
