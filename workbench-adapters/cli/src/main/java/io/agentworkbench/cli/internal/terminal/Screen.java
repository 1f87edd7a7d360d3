package io.agentworkbench.cli.internal.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The terminal behind standard error.
 *
 * @param keyboard whether standard input is a terminal too, so that a person can be asked
 */
public record Screen(int rows, int columns, boolean keyboard) {
  /** Java can tell nothing about standard error, so the system's own tools are asked. */
  static Optional<Screen> ofProcess() {
    try {
      Process probe =
          Launcher.here(
              new ProcessBuilder("/bin/sh", "-c", "stty size <&2 2>/dev/null && test -t 0")
                  .inheritIO()
                  .redirectOutput(ProcessBuilder.Redirect.PIPE));
      Matcher size =
          Pattern.compile("(\\d+) (\\d+)")
              .matcher(new String(probe.getInputStream().readAllBytes(), UTF_8));
      boolean keyboard = probe.onExit().join().exitValue() == 0;
      return size.find()
          ? Optional.of(new Screen(or(size.group(1), 24), or(size.group(2), 80), keyboard))
          : Optional.empty();
    } catch (IOException noShell) {
      return Optional.empty();
    }
  }

  /** A terminal that was never given a size reports zero. */
  private static int or(String reported, int usual) {
    return reported.equals("0") ? usual : Integer.parseInt(reported);
  }
}
