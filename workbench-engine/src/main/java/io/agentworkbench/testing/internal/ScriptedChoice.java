package io.agentworkbench.testing.internal;

/**
 * One scripted call, and which of its choices it took.
 *
 * @param beat how many moves the timeline had made when the call arrived
 */
public record ScriptedChoice(
    ScriptedChoice.Point point, long beat, int choice, int choices, String label) {
  /** A step's nth call of one kind, which is the same call in every run that comes by it. */
  public record Point(String step, String kind, int number) {}
}
