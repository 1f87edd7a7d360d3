package io.agentworkbench.cli.internal;

import java.nio.file.Path;
import java.util.Optional;

/** A service that may put a question before any workflow that {@link Workflows} finds. */
public interface LaunchGuard {
  /** {@code file} is present if the workflow was asked for by its path. */
  Launchable guard(Launchable loaded, Optional<Path> file, Setup setup);
}
