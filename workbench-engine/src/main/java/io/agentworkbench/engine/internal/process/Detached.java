package io.agentworkbench.engine.internal.process;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts programs in sessions of their own: with {@code setsid} or, as macOS has none, with Perl.
 *
 * <p>A terminal sends Ctrl-C to every process of the foreground job. A check that died of it before
 * the engine had heard would be recorded as red for good.
 */
public final class Detached {
  private static final Logger LOG = LoggerFactory.getLogger(Detached.class);

  /** Keeps Perl from warning, in the program's output, of a locale that is not installed. */
  private static final String QUIET = "PERL_BADLANG";

  /**
   * By {@code -t} Perl ignores the user's PERL5OPT and PERL5LIB, and by {@code -X} says nothing of
   * it.
   */
  private static final List<String> BY_PERL =
      List.of(
          "/usr/bin/perl",
          "-tX",
          "-e",
          "delete $ENV{"
              + QUIET
              + "}; require POSIX; POSIX::setsid(); exec {$ARGV[0]} @ARGV; print STDERR qq($ARGV[0]: $!\\n); exit 127",
          "--");

  /** What goes before a command; nothing if the system has neither program. */
  private static final List<String> WRAPPER =
      find("setsid", Path.of(""))
          .map(setsid -> List.of(setsid.toString()))
          .orElseGet(() -> Files.isExecutable(Path.of(BY_PERL.getFirst())) ? BY_PERL : List.of());

  private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

  /** Waits for its input to close, which it does when the JVM is gone. */
  private static final String END =
      "read _; kill -s TERM -- \"$@\"; sleep 1; kill -s KILL -- \"$@\"";

  private static volatile boolean exiting;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(Detached::endAfterExit, "workbench-exit"));
    } catch (IllegalStateException e) {
      exiting = true;
    }
  }

  private Detached() {}

  /** Starts a program that ends soon by itself. The process is the program's own, not a wrapper. */
  public static Process start(ProcessBuilder builder) throws IOException {
    List<String> command = builder.command();
    File folder = builder.directory();
    Optional<Path> program =
        WRAPPER.isEmpty() || command.isEmpty()
            ? Optional.empty()
            : find(command.getFirst(), folder == null ? Path.of("") : folder.toPath());
    if (program.isEmpty()) {
      // If the program is missing, the JDK says so.
      return builder.start();
    }
    List<String> wrapped = new ArrayList<>(command);
    wrapped.set(0, program.get().toString());
    wrapped.addAll(0, WRAPPER);
    if (WRAPPER.equals(BY_PERL)) {
      builder.environment().put(QUIET, "0");
    }
    try {
      return builder.command(wrapped).start();
    } finally {
      builder.command(command);
    }
  }

  /**
   * Starts a program that is ended after the JVM's exit, unless it is {@link #forget forgotten}.
   */
  static Process startWatched(ProcessBuilder builder) throws IOException {
    Process process = start(builder);
    RUNNING.add(process);
    return process;
  }

  static void forget(Process process) {
    RUNNING.remove(process);
  }

  /** Whether the JVM has begun to shut down. */
  public static boolean exiting() {
    return exiting;
  }

  /** Not at once: the host's own shutdown hook may still be suspending its runs. */
  private static void endAfterExit() {
    exiting = true;
    List<String> targets =
        RUNNING.stream()
            .flatMap(
                process ->
                    Stream.concat(
                        Stream.of(WRAPPER.isEmpty() ? process.pid() : -process.pid()),
                        process.descendants().map(ProcessHandle::pid)))
            .map(String::valueOf)
            .toList();
    if (!targets.isEmpty()) {
      List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", END, "sh"));
      command.addAll(targets);
      try {
        startWatched(
            new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD));
      } catch (IOException e) {
        LOG.warn("The processes {} may outlive the JVM", targets, e);
      }
    }
  }

  /** Looks where the JDK would: on the JVM's own PATH, unless the name has a slash. */
  private static Optional<Path> find(String program, Path folder) {
    String path =
        program.contains("/") ? "" : System.getenv().getOrDefault("PATH", "/bin:/usr/bin");
    try {
      return Splitter.on(':')
          .splitToStream(path)
          .map(entry -> folder.resolve(entry).resolve(program).toAbsolutePath())
          .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
          .findFirst();
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
