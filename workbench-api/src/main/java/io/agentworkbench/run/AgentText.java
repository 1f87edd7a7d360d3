package io.agentworkbench.run;

/**
 * A piece of what an agent is writing. It is not journalled, and no critic has judged it.
 *
 * @param call the call's path, as in {@link Event.CallStarted#call}
 * @param offset how many chars of this delivery came before. At 0 the step begins a new text, as
 *     after a broken stream or a critic's rejection, so drop what you have shown of the last.
 */
public record AgentText(String runId, String step, String call, long offset, String text) {}
