package io.agentworkbench.cli.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.spi.CallContext;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What the command sees of its process. Commands use this and never {@code System}, so that tests
 * can run them in process. Whatever is printed here is UTF-8, and {@linkplain PlainText#visible
 * safe}.
 */
public final class Shell {
  private final Path folder;
  private final Map<String, String> environment;
  private final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final Supplier<Optional<Screen>> screen;
  private final Supplier<Boolean> startedByRun;
  private final CompletableFuture<Void> interruption = new CompletableFuture<>();
  private volatile boolean interruptible;

  public Shell(
      Path folder,
      Map<String, String> environment,
      InputStream in,
      OutputStream out,
      OutputStream err,
      Supplier<Optional<Screen>> screen) {
    this(folder, environment, in, out, err, screen, () -> false);
  }

  private Shell(
      Path folder,
      Map<String, String> environment,
      InputStream in,
      OutputStream out,
      OutputStream err,
      Supplier<Optional<Screen>> screen,
      Supplier<Boolean> startedByRun) {
    this.startedByRun = Suppliers.memoize(startedByRun::get);
    this.folder = folder;
    this.environment = Map.copyOf(environment);
    this.in = in;
    this.out = out;
    this.err = new PrintStream(err, true, UTF_8);
    this.screen = Suppliers.memoize(screen::get);
  }

  public static Shell ofProcess() {
    return new Shell(
        Path.of("").toAbsolutePath(),
        System.getenv(),
        System.in,
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        Screen::ofProcess,
        Workbench::startedByRun);
  }

  /** The current folder. */
  public Path folder() {
    return folder;
  }

  /** A path as the user typed it, made absolute. */
  public Path resolve(String path) {
    return folder.resolve(path).normalize();
  }

  /** An environment variable, unless it is empty. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  public Path home() {
    return Path.of(variable("HOME").orElseGet(() -> System.getProperty("user.home")));
  }

  /** Who replies to questions. */
  public String user() {
    return variable("USER").orElseGet(() -> System.getProperty("user.name"));
  }

  /** Whether this process descends from an agent, check or script that an engine started. */
  public boolean insideRun() {
    return variable(CallContext.CALL_VARIABLE).isPresent() || startedByRun.get();
  }

  /** Whether a person is at a terminal, and can be asked. */
  public boolean hasKeyboard() {
    return screen().filter(Screen::keyboard).isPresent();
  }

  /** Whether that keyboard is this process's own, so that its mode can be set. */
  @SuppressWarnings("ReferenceEquality") // Only the very stream is.
  boolean ownsTerminal() {
    return in == System.in && hasKeyboard();
  }

  public Optional<Screen> screen() {
    return screen.get();
  }

  /**
   * Prints a result, and a line break, on standard output.
   *
   * @return false if nobody reads it any more, as after {@code | head}
   * @throws UncheckedIOException if it is lost otherwise, as on a full disk
   */
  public boolean print(String text) {
    return printed(() -> out.write((PlainText.visible(text) + "\n").getBytes(UTF_8)));
  }

  /** Prints JSON on one line, piece by piece, since a run's output can fill much of the heap. */
  public void print(JsonNode json) {
    printed(() -> Json.MAPPER.writeValue(new Pieces(), json));
  }

  private void write(String text) throws IOException {
    out.write(PlainText.visible(text).getBytes(UTF_8));
  }

  private interface Printing {
    void run() throws IOException;
  }

  /** One line of standard output, which closing ends. */
  private final class Pieces extends Writer {
    private static final int SIZE = 64 << 10;
    private final StringBuilder piece = new StringBuilder();

    @Override
    public void write(char[] chars, int offset, int length) throws IOException {
      piece.append(chars, offset, length);
      if (piece.length() >= SIZE && !Character.isHighSurrogate(piece.charAt(piece.length() - 1))) {
        Shell.this.write(piece.toString());
        piece.setLength(0);
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
      Shell.this.write(piece + "\n");
    }
  }

  private static boolean printed(Printing printing) {
    try {
      printing.run();
      return true;
    } catch (IOException e) {
      // Java has no other sign of a closed pipe.
      if ("Broken pipe".equals(e.getMessage())) {
        return false;
      }
      throw new UncheckedIOException(new IOException("standard output: " + e.getMessage()));
    }
  }

  /** Prints progress or advice, and a line break, on standard error. */
  public void note(String text) {
    err.print(PlainText.visible(text) + "\n");
  }

  public InputStream in() {
    return in;
  }

  /** Standard output unfiltered, for a protocol. */
  public OutputStream out() {
    return out;
  }

  /** Standard error unfiltered, for drawing. */
  public PrintStream err() {
    return err;
  }

  /**
   * Completes at Ctrl-C or a request to terminate. Once this has been asked for, the process no
   * longer just ends then: it waits for the command to return.
   */
  public CompletableFuture<Void> interruption() {
    interruptible = true;
    return interruption;
  }

  /** Delivers Ctrl-C, and tells whether the command takes care of it. */
  public boolean interrupt() {
    interruption.completeAsync(() -> null, Thread::startVirtualThread);
    return interruptible;
  }
}
