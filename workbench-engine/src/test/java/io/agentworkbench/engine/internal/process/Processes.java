package io.agentworkbench.engine.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Questions that tests ask about real processes. */
public final class Processes {
  /** Leaves a process behind in a session of its own, once that has written its id to "orphan". */
  public static final String DAEMON =
      "perl -MPOSIX -e 'setsid; exec @ARGV' sh -c 'echo $$ > orphan; exec sleep 60' >/dev/null 2>&1 &"
          + " until [ -s orphan ]; do sleep 0.01; done";

  private Processes() {}

  /** Whether the process exists and is no zombie. */
  public static boolean running(long pid) {
    try {
      Process ps = new ProcessBuilder("ps", "-o", "stat=", "-p", Long.toString(pid)).start();
      String state = new String(ps.getInputStream().readAllBytes(), UTF_8).strip();
      return !state.isEmpty() && !state.startsWith("Z");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until a process has written its id, and a line break, to the file. */
  public static long awaitPid(Path file) throws IOException, InterruptedException {
    while (!Files.exists(file) || !Files.readString(file).endsWith("\n")) {
      Thread.sleep(5);
    }
    return Long.parseLong(Files.readString(file).strip());
  }

  /** A JVM that runs this class with the class path of the tests. */
  public static ProcessBuilder java(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("-Dslf4j.internal.verbosity=ERROR");
    command.add("-Dworkbench.proc=" + ProcessTable.PROC);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command).redirectErrorStream(true);
  }
}
