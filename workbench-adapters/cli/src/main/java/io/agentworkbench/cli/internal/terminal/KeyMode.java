package io.agentworkbench.cli.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Has this process's terminal pass on each key at once and unseen. Otherwise the progress, which is
 * redrawn in place, would wipe what a person types.
 */
final class KeyMode {
  /** The program at the other end of a pipe, such as a pager, may want the keyboard itself. */
  private static final String ENTER =
      "test ! -p /dev/fd/1 && stty -g >&2 && stty -icanon -echo min 1 time 0";

  private Optional<String> usual = Optional.empty();

  /** Gives whether the terminal is now in this mode. */
  boolean enter() {
    if (usual.isEmpty() && inForeground()) {
      usual = run("/bin/sh", "-c", ENTER);
    }
    return usual.isPresent();
  }

  void leave() {
    // A job that has been sent to the background has lost the terminal to its shell.
    usual
        .filter(any -> inForeground())
        .ifPresent(settings -> run("/bin/sh", "-c", "stty \"$0\"", settings));
    usual = Optional.empty();
  }

  /** A job in the background that reads from its terminal is stopped. */
  boolean inForeground() {
    try {
      String stat = Files.readString(Path.of("/proc/self/stat"));
      // After the name: state, parent, group, session, terminal, and the terminal's group.
      List<String> fields = Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
      return fields.get(2).equals(fields.get(5));
    } catch (IOException noProc) {
      return run(
              "/bin/sh",
              "-c",
              "ps -o stat= -p \"$0\" >&2",
              String.valueOf(ProcessHandle.current().pid()))
          .filter(state -> state.contains("+"))
          .isPresent();
    }
  }

  /** What a program that succeeds has written to standard error. */
  private static Optional<String> run(String... command) {
    try {
      Process process =
          Launcher.here(
              new ProcessBuilder(command).inheritIO().redirectError(ProcessBuilder.Redirect.PIPE));
      String said = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
      return process.onExit().join().exitValue() == 0 ? Optional.of(said) : Optional.empty();
    } catch (IOException noShell) {
      return Optional.empty();
    }
  }
}
