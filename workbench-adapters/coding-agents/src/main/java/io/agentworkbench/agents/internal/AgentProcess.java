package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Talks to one running process. Its pipes are polled on the calling thread: a blocking read would
 * ignore interruption, and would hang for as long as a grandchild kept the pipe open. Ending the
 * process is left to the engine, which launched it.
 */
final class AgentProcess implements AutoCloseable {
  static final int MAX_OUTPUT_BYTES = 64 << 20;
  private static final int MAX_STDERR = 16 << 10;
  private static final long LONGEST_PAUSE_MILLIS = 50;

  private final Process process;
  private final Consumer<String> diagnostics;
  private final Pipe stdout;
  private final Pipe stderr;
  private final Queue<String> lines = new ArrayDeque<>();
  private final StringBuilder stderrEnd = new StringBuilder();
  // A write blocks until the process reads, which it may never do.
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("workbench-agent-input").daemon().factory());
  private Chore chore = () -> {};
  private Consumer<String> watcher = line -> {};
  private boolean inputEnded;
  private long pauseMillis = 1;
  private boolean ended;

  AgentProcess(Process process, Consumer<String> diagnostics) {
    this.process = process;
    this.diagnostics = diagnostics;
    this.stdout = new Pipe(process.getInputStream());
    this.stderr = new Pipe(process.getErrorStream());
  }

  /** Brief work for the thread that reads. */
  interface Chore {
    void run() throws IOException;
  }

  /** Has this done many times a second while the output is awaited. */
  void meanwhile(Chore work) {
    chore = work;
  }

  /** Also gives each line of diagnostics to this reader, as it comes. */
  void watchDiagnostics(Consumer<String> reader) {
    watcher = reader;
  }

  boolean takesInput() {
    return !inputEnded;
  }

  void send(String text) {
    write(
        input -> {
          input.write(text.getBytes(UTF_8));
          input.flush();
        });
  }

  void endInput() {
    inputEnded = true;
    write(OutputStream::close);
  }

  /** The next line of standard output, or nothing once the process has ended. */
  Optional<String> nextLine() throws IOException, InterruptedException {
    while (lines.isEmpty() && !ended) {
      poll();
    }
    return Optional.ofNullable(lines.poll());
  }

  /** The next JSON object of standard output. Other lines are kept as diagnostics. */
  Optional<JsonNode> nextEvent() throws IOException, InterruptedException {
    for (Optional<String> line = nextLine(); line.isPresent(); line = nextLine()) {
      Optional<JsonNode> event = ProgramJson.parse(line.get()).filter(JsonNode::isObject);
      if (event.isPresent()) {
        return event;
      }
      diagnostic(line.get());
    }
    return Optional.empty();
  }

  /** Gives each further event to the reader as it comes, until the process has ended. */
  Exit events(Consumer<JsonNode> reader) throws IOException, InterruptedException {
    for (Optional<JsonNode> event = nextEvent(); event.isPresent(); event = nextEvent()) {
      reader.accept(event.get());
    }
    return exit();
  }

  /** Sends the whole input, and reads until the process has ended. */
  Program.Output output(String input) throws IOException, InterruptedException {
    send(input);
    endInput();
    String text = rest();
    return new Program.Output(exit(), text);
  }

  /** All further standard output. */
  String rest() throws IOException, InterruptedException {
    StringJoiner text = new StringJoiner("\n", "", "\n").setEmptyValue("");
    for (Optional<String> line = nextLine(); line.isPresent(); line = nextLine()) {
      refuseOver(text.add(line.get()).length());
    }
    return text.toString();
  }

  /** Waits that long at most for the process to end, and tells whether it has. */
  boolean awaitEnd(Duration limit) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!ended && System.nanoTime() - start < limit.toNanos()) {
      poll();
    }
    return ended;
  }

  /** Valid once the output has been read to its end. */
  Exit exit() {
    return new Exit(process.exitValue(), stderrEnd.toString());
  }

  @Override
  public void close() {
    endInput();
    writer.shutdown();
  }

  private void poll() throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    chore.run();
    // Asked first, so that what a process wrote just before its end is still read.
    boolean over = !process.isAlive();
    int read = stdout.drain(lines::add) + stderr.drain(this::diagnostic);
    refuseOver(stdout.partial.size());
    if (stderr.partial.size() > MAX_STDERR) {
      stderr.flush(this::diagnostic);
    }
    if (read > 0) {
      pauseMillis = 1;
    } else if (over) {
      stdout.flush(lines::add);
      stderr.flush(this::diagnostic);
      ended = true;
    } else {
      process.waitFor(pauseMillis, TimeUnit.MILLISECONDS);
      pauseMillis = Math.min(pauseMillis * 2, LONGEST_PAUSE_MILLIS);
    }
  }

  private void diagnostic(String line) {
    diagnostics.accept(line + "\n");
    watcher.accept(line);
    stderrEnd.append(line).append('\n');
    if (stderrEnd.length() > 2 * MAX_STDERR) {
      stderrEnd.delete(0, stderrEnd.length() - MAX_STDERR);
    }
  }

  private static void refuseOver(int size) throws IOException {
    if (size > MAX_OUTPUT_BYTES) {
      throw new IOException(
          "it printed a message of over " + (MAX_OUTPUT_BYTES >> 20) + " MB; have it write a file");
    }
  }

  private void write(Write write) {

    writer.execute(
        () -> {
          try {
            write.to(process.getOutputStream());
          } catch (IOException e) {
            // The process has stopped reading. Its output and exit code tell why.
          }
        });
  }

  private interface Write {
    void to(OutputStream input) throws IOException;
  }

  /** Splits a stream at LF alone, since JSON strings may hold the other line separators. */
  private static final class Pipe {
    private final InputStream stream;
    private ByteArrayOutputStream partial = new ByteArrayOutputStream();

    Pipe(InputStream stream) {
      this.stream = stream;
    }

    int drain(Consumer<String> lines) throws IOException {
      byte[] bytes = stream.readNBytes(stream.available());
      int start = 0;
      for (int i = 0; i < bytes.length; i++) {
        if (bytes[i] == '\n') {
          partial.write(bytes, start, i - start);
          flush(lines);
          start = i + 1;
        }
      }
      partial.write(bytes, start, bytes.length - start);
      return bytes.length;
    }

    void flush(Consumer<String> lines) {
      if (partial.size() > 0) {
        lines.accept(partial.toString(UTF_8));
        // Resetting it would keep the room of the longest line.
        partial = new ByteArrayOutputStream();
      }
    }
  }
}
