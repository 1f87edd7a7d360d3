package io.agentworkbench.testing.internal;

import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.spi.CallContext;
import java.nio.file.Path;
import java.util.List;

/** A request to run a program. */
public record Invocation(List<String> arguments, Path folder, CallContext context) {
  /** Whether the name is that of its step, or the first words of its command line. */
  public boolean matches(String name) {
    return StepPaths.matches(context.step(), name) || (line() + " ").startsWith(name + " ");
  }

  String line() {
    return String.join(" ", arguments);
  }
}
