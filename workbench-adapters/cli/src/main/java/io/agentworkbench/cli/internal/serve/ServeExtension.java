package io.agentworkbench.cli.internal.serve;

import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.server.Desk;
import java.io.Closeable;
import java.util.Optional;

/** Something that runs beside the pages, found through {@code @AutoService}. */
public interface ServeExtension {
  /** Starts it if it is configured, and returns at once. It is closed before the runs are. */
  Optional<Closeable> start(Setup setup, Desk desk);
}
