package io.agentworkbench.engine.internal.process;

import io.agentworkbench.internal.process.Detached;
import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the processes of calls that are still running when the JVM exits. */
public final class JvmExit {
  private static final Logger LOG = LoggerFactory.getLogger(JvmExit.class);
  private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

  /** Waits for its input to close, which it does when the JVM is gone. */
  private static final String END =
      "read _; kill -s TERM -- \"$@\"; sleep 1; kill -s KILL -- \"$@\"";

  private static volatile boolean begun;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(JvmExit::endAfterExit, "workbench-exit"));
    } catch (IllegalStateException e) {
      begun = true;
    }
  }

  private JvmExit() {}

  static void watch(Process process) {
    RUNNING.add(process);
  }

  static void forget(Process process) {
    RUNNING.remove(process);
  }

  /** Whether the JVM has begun to shut down. */
  public static boolean begun() {
    return begun;
  }

  /** Not at once: the host's own shutdown hook may still be suspending its runs. */
  private static void endAfterExit() {
    begun = true;
    List<String> targets =
        RUNNING.stream()
            .flatMap(
                process ->
                    Stream.concat(
                        Stream.of(Detached.makesGroups() ? -process.pid() : process.pid()),
                        process.descendants().map(ProcessHandle::pid)))
            .map(String::valueOf)
            .toList();
    if (!targets.isEmpty()) {
      List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", END, "sh"));
      command.addAll(targets);
      try {
        watch(
            Launcher.here(
                new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)));
      } catch (IOException e) {
        LOG.warn("The processes {} may outlive the JVM", targets, e);
      }
    }
  }
}
