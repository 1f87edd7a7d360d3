package io.agentworkbench.internal.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Starts programs in sessions of their own: with {@code setsid} or, as macOS has none, with Perl.
 *
 * <p>A terminal sends Ctrl-C to every process of the foreground job. A check that died of it before
 * the engine had heard would be recorded as red for good.
 */
public final class Detached {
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

  /** With these a process could act as Workbench: in a person's chat, or in the run store. */
  public static final List<String> WITHHELD =
      List.of("WORKBENCH_TELEGRAM_TOKEN", "WORKBENCH_WEBHOOK_URL", "WORKBENCH_STORE_PASSWORD");

  private Detached() {}

  /** The process is the program's own, not a wrapper. */
  public static Process start(ProcessBuilder builder) throws IOException {
    WITHHELD.forEach(builder.environment()::remove);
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

  /** Whether each program leads a process group, by which all that it starts can be signalled. */
  public static boolean makesGroups() {
    return !WRAPPER.isEmpty();
  }

  /** Looks where the JDK would: on the JVM's own PATH, unless the name has a slash. */
  public static Optional<Path> find(String program, Path folder) {
    String path =
        program.contains("/") ? "" : System.getenv().getOrDefault("PATH", "/bin:/usr/bin");
    try {
      return Stream.of(path.split(":", -1))
          .map(entry -> folder.resolve(entry).resolve(program).toAbsolutePath())
          .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
          .findFirst();
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
