package io.agentworkbench.cli.internal;

import com.google.auto.service.AutoService;
import com.google.common.collect.Comparators;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** Whether the command stays with a run that rests until a time or a signal. */
@AutoService(OptionGroup.class)
public final class WaitOptions implements OptionGroup {
  /** Coming back for the end of a shorter sleep would be more trouble than staying. */
  private static final Duration BRIEF = Duration.ofMinutes(1);

  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration SHORTEST = Duration.ofMillis(50);

  @Option(
      names = "--wait",
      description = "Stay through sleeps of over a minute, and until signals come.")
  boolean wait;

  /**
   * Waits until the run, which the engine or the cluster takes up by itself, needs more than time.
   */
  static RunResult<?> stay(Setup setup, RunResult<?> rested, Supplier<RunResult<?>> next) {
    if (rested.status() != RunStatus.WAITING
        || (rested.waits().isEmpty() && rested.signals().isEmpty())) {
      return rested;
    }
    boolean asked = setup.options(WaitOptions::new).wait;
    // A signal that came as it went to rest may have had it taken up already.
    RunResult<?> run = next.get();
    while (goesOn(run, asked, setup)) {
      try {
        Thread.sleep(pause(run));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      }
      run = next.get();
    }
    return run;
  }

  private static boolean goesOn(RunResult<?> run, boolean asked, Setup setup) {
    // A failure of the run as a whole is then the engine's word that it cannot take the run up.
    if (run.status() != RunStatus.WAITING
        || run.failures().stream().anyMatch(failure -> failure.step().isEmpty())) {
      return run.status() == RunStatus.RUNNING;
    }
    if (!run.questions().isEmpty()) {
      // The engine has asked in the terminal already. For a cluster, the command has yet to.
      return asked
          && !run.waits().isEmpty()
          && !(setup.cluster().isPresent() && setup.shell().hasKeyboard());
    }
    return asked
        || run.waits().isEmpty()
        || left(run).filter(time -> time.compareTo(BRIEF) <= 0).isPresent();
  }

  private static Duration pause(RunResult<?> run) {
    return Comparators.max(SHORTEST, Comparators.min(POLL, left(run).orElse(POLL)));
  }

  private static Optional<Duration> left(RunResult<?> run) {
    return RunText.nextTime(run).map(time -> Duration.between(Instant.now(), time));
  }
}
