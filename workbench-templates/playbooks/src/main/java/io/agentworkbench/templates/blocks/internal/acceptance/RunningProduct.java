package io.agentworkbench.templates.blocks.internal.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import io.agentworkbench.ActionContext;
import io.agentworkbench.CommandResult;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.internal.Installs;
import io.agentworkbench.templates.internal.browser.BrowserSupport;
import io.agentworkbench.templates.internal.browser.Surface;
import io.agentworkbench.templates.internal.browser.Tether;
import io.agentworkbench.workspace.CleanCopy;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A product in a clean copy, and the surface that shows it. The context ends its processes. */
final class RunningProduct implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int OUTPUT_BYTES = 4_000;

  /** What it prints stays out of the journal, since it may hold a password that was typed. */
  private static final String LOGGED = "exec sh -c \"$1\" >>.workbench-product.log 2>&1";

  /** The product has ended, or could not be built. */
  static final class Ended extends IOException {
    private static final long serialVersionUID = 1;

    /** Whether that is the product's own fault. */
    final boolean crashed;

    Ended(String message, boolean crashed) {
      super(message);
      this.crashed = crashed;
    }
  }

  private final Recipe recipe;
  private final ActionContext context;
  private final CleanCopy copy;
  private final List<String> variables = new ArrayList<>();

  /** Opened before the product runs, which could put a link to any file in its place. */
  private final RandomAccessFile log;

  private @Nullable Surface surface;
  private @Nullable FutureTask<CommandResult> process;
  private @Nullable Thread watcher;
  private @Nullable IOException hopeless;
  private @Nullable Port port;

  RunningProduct(Recipe recipe, ActionContext context) throws IOException {
    this.recipe = recipe;
    this.context = context;
    copy = context.cleanCopy();
    log = new RandomAccessFile(Files.createFile(fresh(".workbench-product.log")).toFile(), "r");
  }

  private Path fresh(String name) throws IOException {
    Path file = copy.root().resolve(name);
    Files.deleteIfExists(file);
    return file;
  }

  /** Starts it, unless it is running. What has failed to start once is not waited for again. */
  void start() throws IOException, InterruptedException {
    if (hopeless != null) {
      throw hopeless;
    }
    try {
      if (surface == null) {
        install();
        surface = openSurface();
      }
      if (process == null || process.isDone()) {
        launch();
      }
      awaitReady();
    } catch (IOException e) {
      hopeless = e;
      throw e;
    }
  }

  private void install() throws IOException, InterruptedException {
    requireSuccess(copy.setUp());
    var change = new Diff(context.workspace().digest(), context.workspace().changes());
    for (String line : Installs.after(copy.root(), change)) {
      requireSuccess(Optional.of(copy.check(List.of("sh", "-c", line))));
    }
  }

  private static void requireSuccess(Optional<CommandResult> result) throws Ended {
    if (result.isPresent() && !result.get().succeeded()) {
      String output = result.get().output();
      throw new Ended(
          "`%s` failed: %s"
              .formatted(
                  result.get().arguments().getLast(),
                  output.substring(Math.max(0, output.length() - OUTPUT_BYTES))),
          true);
    }
  }

  private Surface openSurface() throws IOException, InterruptedException {
    if (!recipe.server()) {
      Path cookie = fresh(".workbench-xauthority");
      Surface.Display display = BrowserSupport.load().display(cookie, context);
      // With these, a program would show itself on the user's own desktop.
      variables.addAll(List.of("-u", "WAYLAND_DISPLAY", "-u", "XDG_SESSION_TYPE"));
      variables.addAll(
          List.of(
              "DBUS_SESSION_BUS_ADDRESS=disabled:",
              "DISPLAY=" + display.name(),
              "XAUTHORITY=" + cookie));
      return display;
    }
    port = Port.claim();
    variables.add("PORT=" + port());
    return BrowserSupport.load()
        .browse(
            recipe.browser(), URI.create("http://localhost:" + port()), recipe.allowed(), context);
  }

  /** The server's; 0 if there is none. */
  int port() {
    return port == null ? 0 : port.number();
  }

  private void launch() throws IOException, InterruptedException {
    if (recipe.server() && !Port.fallsSilent(port())) {
      throw new IOException(
          "Something else already answers on port " + port() + ", which was meant for the server.");
    }
    List<String> command =
        Stream.of(List.of("env"), variables, Tether.of("sh", "-c", LOGGED, "sh", recipe.command()))
            .flatMap(List::stream)
            .toList();
    process = new FutureTask<>(() -> copy.check(command));
    watcher = Thread.startVirtualThread(process);
  }

  private void awaitReady() throws IOException, InterruptedException {
    long began = System.nanoTime();
    while (!(surface() instanceof Surface.Display display
        ? display.hasWindow()
        : Port.answers(port()))) {
      if (Duration.ofNanos(System.nanoTime() - began).compareTo(recipe.startTimeout()) > 0) {
        throw new IOException(
            (recipe.server()
                    ? "The server did not answer in time. It must listen on $PORT"
                    : "The program showed no window in time. It must use $DISPLAY")
                + ", and sandbox.network must be open; raise startTimeout if it is slow."
                + printed());
      }
      Thread.sleep(PAUSE);
    }
  }

  /** Only while the product runs: once it has ended, whatever answers is something else. */
  Surface surface() throws IOException, InterruptedException {
    if (surface == null || process == null) {
      throw new IOException("The product is not running.");
    }
    if (!process.isDone()) {
      return surface;
    }
    try {
      int code = process.get().exitCode();
      throw new Ended(
          "The product has ended with exit code %s.%s%s"
              .formatted(
                  code, code == 0 ? " Its command must stay in the foreground." : "", printed()),
          code != 0);
    } catch (ExecutionException e) {
      throw new IOException("The product could not be started: " + e.getCause(), e);
    }
  }

  private String printed() throws IOException {
    long length = log.length();
    byte[] end = new byte[(int) Math.min(length, OUTPUT_BYTES)];
    log.seek(length - end.length);
    log.readFully(end);
    String text = new String(end, UTF_8);
    // Part of a line may hold part of a secret, which no mask would know.
    text = (end.length < length ? text.substring(text.indexOf('\n') + 1) : text).strip();
    return text.isEmpty() ? "" : " It printed:\n" + text;
  }

  @Override
  public void close() throws IOException {
    try (copy;
        log) {
      if (watcher != null) {
        watcher.interrupt();
        Uninterruptibles.joinUninterruptibly(watcher);
      }
      if (surface != null) {
        surface.close();
      }
    } finally {
      if (port != null) {
        port.close();
      }
    }
  }
}
