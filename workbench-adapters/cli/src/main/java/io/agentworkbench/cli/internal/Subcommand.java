package io.agentworkbench.cli.internal;

import io.agentworkbench.WorkbenchException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * A command, annotated with picocli's {@code @Command} and {@code @AutoService(Subcommand.class)}.
 * It inherits {@code --state}, {@code --dir}, {@code --json} and {@code --help}, as do its own
 * {@code subcommands}, which implement this too. Options of type {@link Path} arrive absolute, and
 * those of type {@link Duration} are typed as {@code 90s}, {@code 1h30m} or {@code 7d}.
 */
public interface Subcommand {
  /**
   * Does the work and returns an {@link Exit} code.
   *
   * @throws WorkbenchException for a user's mistake, which is printed and gives exit code 2
   */
  int run(Setup setup) throws IOException, InterruptedException;

  /**
   * Whether a process that a run started may give this command, as it has been typed. Only one that
   * can change no run, goal or setting says so.
   */
  default boolean openToRuns(Setup setup) {
    return false;
  }

  /** A command that only looks, and so is open to runs however it is typed. */
  interface ReadOnly extends Subcommand {
    @Override
    default boolean openToRuns(Setup setup) {
      return true;
    }
  }

  /** A command that takes the options of every {@link OptionGroup}, as {@code run} does. */
  interface WithRunOptions extends Subcommand {}

  /** One to which those options can matter, but whose help does not list them. */
  interface WithUnlistedRunOptions extends WithRunOptions {}
}
