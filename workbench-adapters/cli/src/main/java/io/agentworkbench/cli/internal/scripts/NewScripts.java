package io.agentworkbench.cli.internal.scripts;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.LaunchGuard;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.OptionGroup;
import io.agentworkbench.cli.internal.Setup;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Has workflow files confirmed that a model may have written. As an option it reaches a resume. */
@AutoService({OptionGroup.class, LaunchGuard.class})
public final class NewScripts implements OptionGroup, LaunchGuard {
  private static final String NAME = "--confirm-scripts-since";

  @Option(names = NAME, hidden = true)
  @Nullable Instant since;

  /** The same call, in which scripts from this time on are new, unless it names a time itself. */
  public static Setup since(Instant time, Setup setup) {
    return setup.withDefaults(NAME + "=" + time);
  }

  public static boolean areConfirmedIn(Setup setup) {
    return setup.options(NewScripts::new).since != null;
  }

  /** Puts the approval before a new workflow, unless it brings its own, as a script does. */
  @Override
  public Launchable guard(Launchable loaded, Optional<Path> file, Setup setup) {
    Instant time = setup.options(NewScripts::new).since;
    return time == null || loaded.needsConfirmation()
        ? loaded
        : NewDefinition.ifWrittenSince(time, loaded, file);
  }
}
