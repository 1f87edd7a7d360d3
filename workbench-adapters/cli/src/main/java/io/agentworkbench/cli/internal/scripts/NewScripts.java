package io.agentworkbench.cli.internal.scripts;

import com.google.auto.service.AutoService;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.OptionGroup;
import io.agentworkbench.cli.internal.Setup;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Has script files confirmed that a model may have written. As an option it reaches a resume. */
@AutoService(OptionGroup.class)
public final class NewScripts implements OptionGroup {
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

  public static boolean include(Launchable launchable) {
    return launchable instanceof ScriptLaunch launch && launch.script().needsConfirmation();
  }
}
