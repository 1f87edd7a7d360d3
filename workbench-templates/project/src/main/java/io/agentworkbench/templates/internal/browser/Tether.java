package io.agentworkbench.templates.internal.browser;

import java.util.List;
import java.util.stream.Stream;

/**
 * Ties a program that never ends by itself to this JVM. Outside the sandbox, nothing else stops a
 * browser or a server when the JVM is killed.
 */
public final class Tether {
  /**
   * The shell becomes the program, so $$ is the program and $PPID the JVM. The engine has each
   * program lead a process group; where it leads none, the signals go to nobody.
   */
  private static final String SCRIPT =
      """
      (
        kill -0 $PPID || exit
        while kill -0 $PPID && kill -0 $$; do sleep 1; done
        trap '' TERM
        kill -s TERM -- -$$ && sleep 1 && kill -s KILL -- -$$
      ) </dev/null >/dev/null 2>&1 &
      exec "$@"
      """;

  private Tether() {}

  /** The command, such that it and what it starts end within seconds of this JVM. */
  public static List<String> of(String... command) {
    return Stream.concat(Stream.of("/bin/sh", "-c", SCRIPT, "sh"), Stream.of(command)).toList();
  }
}
