package io.agentworkbench.server.chat.internal;

import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.run.RunSummary;
import java.nio.file.Path;

/** A place for tasks. */
public record Project(String name, String workflow, RunOptions options) {
  static final String LABEL = "chat.project";

  /** Not by the name alone, which may since have been given to another folder. */
  boolean holds(RunSummary run) {
    return name.equals(run.labels().get(LABEL))
        && (options.workspace().isEmpty()
            || options
                .workspace()
                .map(ConfinedPaths::real)
                .equals(run.workspace().map(Path::of).map(ConfinedPaths::real)));
  }
}
