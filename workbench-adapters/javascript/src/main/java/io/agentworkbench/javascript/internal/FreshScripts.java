package io.agentworkbench.javascript.internal;

import static io.agentworkbench.internal.files.FileTimes.modified;

import io.agentworkbench.ActionContext;
import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;

/**
 * Tells whether a script was written during the run, and so perhaps by an agent. What a resumed run
 * must know is kept as empty files in the run's folder.
 */
final class FreshScripts {
  private static final String BEGAN = "scripts-began";

  private final ActionContext host;
  // Compared with the times of files, so it is the system's clock and not the engine's.
  private final Instant sessionBegan = Instant.now();

  FreshScripts(Source caller, ActionContext host) {
    this.host = host;
    if (caller.body().contains("workflow")) {
      mark(BEGAN);
    }
  }

  boolean isFresh(Path file, Source source, Settings settings) {
    String called = "called-" + Source.digest(file.toString());
    String fresh = "written-during-run-" + source.digest();
    // Between two sessions users mend the script that failed, and a question would cost its calls.
    Instant since = has(BEGAN) && !has(called) ? modified(marker(BEGAN)) : sessionBegan;
    if (!modified(file).isBefore(since) || settings.needsConfirmation(file)) {
      mark(fresh);
    }
    mark(called);
    return has(fresh);
  }

  private Path marker(String name) {
    return host.runFolder().resolve(name);
  }

  private boolean has(String name) {
    return Files.exists(marker(name));
  }

  /** Leaves the time of an earlier mark as it is. */
  private void mark(String name) {
    try {
      Files.write(marker(name), new byte[0], StandardOpenOption.CREATE);
    } catch (IOException e) {
      throw new WorkbenchException("Cannot write to the run's folder: " + e, e);
    }
  }
}
