package io.agentworkbench.spi;

import io.agentworkbench.internal.process.Detached;
import java.io.IOException;

/**
 * Starts the processes of calls: agent programs, commands, checks and whatever an action launches.
 * A host supplies one to run them in containers. Workbench's own use of git stays on this machine.
 *
 * <p>One that starts containers must mount the JDK and the folder of the server for Java tools,
 * which are among its {@code Bounds}.
 */
@FunctionalInterface
public interface Launcher {
  /**
   * Starts a process and holds it to its bounds. It must get the builder's folder, variables and
   * streams. When the call ends, the engine ends the returned process and its descendants on this
   * machine; whatever runs elsewhere must end with them.
   *
   * @throws IOException if it cannot be started, or not within these bounds
   */
  Process start(ProcessBuilder process, Bounds bounds) throws IOException;

  /**
   * Starts a process on this machine, unconfined, and where the terminal's Ctrl-C does not reach
   * it. Every process of Workbench begins here. Inside a call use {@link CallContext#launch}, which
   * also ends the process.
   */
  static Process here(ProcessBuilder process) throws IOException {
    return Detached.start(process);
  }
}
