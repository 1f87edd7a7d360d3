package io.agentworkbench.javascript.internal;

import static io.agentworkbench.internal.files.FileTimes.modified;

import com.google.common.base.Splitter;
import io.agentworkbench.ActionContext;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.AtomicFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Tells whether a script was written during the run, and so perhaps by an agent. What a resumed run
 * must know is kept as small files in the run's folder.
 */
final class FreshScripts {
  private static final String BEGAN = "scripts-began";
  private static final String CALLED = "called-";
  private static final String EDITED = "edited-";

  private final ActionContext host;
  private final String atWork;

  // Compared with the times of files, so it is the system's clock and not the engine's.
  private final Instant sessionBegan = Instant.now();

  // Kept here as well, since a preview of the run takes the marker for a crash's and removes it.
  private final Optional<Instant> atWorkSince;

  FreshScripts(Source caller, ActionContext host) {
    this.host = host;
    atWork = "script-at-work-" + Source.digest(host.step());
    atWorkSince = caller.body().contains("workflow") ? Optional.of(begin()) : Optional.empty();
  }

  private Instant begin() {
    if (has(atWork)) {
      // The last session crashed, so nobody can tell who has edited a script since it began.
      noteEdits(modified(marker(atWork)));
    }
    mark(BEGAN);
    mark(atWork);
    return modified(marker(atWork));
  }

  boolean isFresh(Path file, Source source, Settings settings) {
    String called = CALLED + Source.digest(file.toString());
    String fresh = "written-during-run-" + source.digest();
    // Between two sessions users mend the script that failed, and a question would cost its calls.
    Instant since = has(BEGAN) && !has(called) ? modified(marker(BEGAN)) : sessionBegan;
    if (!modified(file).isBefore(since)
        || has(EDITED + called)
        || settings.needsConfirmation(file)) {
      mark(fresh);
    }
    try {
      AtomicFiles.write(marker(called), modified(file) + " " + file);
      Files.deleteIfExists(marker(EDITED + called));
    } catch (IOException e) {
      throw unwritable(e);
    }
    return has(fresh);
  }

  /** Notes which scripts were edited after their call, while the caller was still at work. */
  void endSession() {
    atWorkSince.ifPresent(this::noteEdits);
  }

  private void noteEdits(Instant since) {
    try (DirectoryStream<Path> all = Files.newDirectoryStream(host.runFolder(), CALLED + "*")) {
      for (Path called : all) {
        List<String> timeAndFile = Splitter.on(' ').limit(2).splitToList(Files.readString(called));
        Path file = Path.of(timeAndFile.getLast());
        if (Files.isRegularFile(file)
            && !modified(file).isBefore(since)
            && !modified(file).toString().equals(timeAndFile.getFirst())) {
          mark(EDITED + called.getFileName());
        }
      }
      Files.deleteIfExists(marker(atWork));
    } catch (IOException e) {
      throw unwritable(e);
    }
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
      throw unwritable(e);
    }
  }

  private static WorkbenchException unwritable(IOException cause) {
    return new WorkbenchException("Cannot write to the run's folder: " + cause, cause);
  }
}
