package io.agentworkbench.spi;

import io.agentworkbench.CommandResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs the programs of command steps, checks and critics. Replace it to script them in tests. */
@FunctionalInterface
public interface CommandRunner {
  /**
   * Runs one program to its end. Start it with {@link CallContext#launch}, which gives a check
   * {@code CI=true}. The engine masks secrets in the result.
   *
   * @throws IOException if it cannot be started
   */
  CommandResult run(List<String> arguments, Path folder, CallContext context)
      throws IOException, InterruptedException;
}
