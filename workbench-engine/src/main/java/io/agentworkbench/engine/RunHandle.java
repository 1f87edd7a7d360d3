package io.agentworkbench.engine;

import io.agentworkbench.run.RunResult;

/**
 * A run that was started or resumed, up to the point where it next ends or rests.
 *
 * <p>Only Workbench implements this interface.
 */
public interface RunHandle<O> {
  /** The id by which any engine on the same store finds the run. */
  String runId();

  /**
   * Blocks until the run ends or rests. If the caller is interrupted, the run is suspended and the
   * thread's interrupt flag stays set.
   */
  RunResult<O> await();

  /**
   * The run as it stands, without waiting. Once it has ended or rested this no longer changes;
   * {@link Workbench#result} follows it further.
   */
  RunResult<O> result();

  /** Asks the run to stop, and returns at once. Its agents and commands are ended. */
  void cancel();

  /** Gives the run's agents a note, as {@link WorkbenchClient#steer} does. */
  int steer(String by, String text);
}
