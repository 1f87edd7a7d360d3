package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Diff;
import java.util.List;

/**
 * What the engine measured, with no writer active.
 *
 * @param diff the task's own changes
 * @param unattributed paths outside the task that running the checks changed
 */
public record Evidence(CheckRun checks, Diff diff, List<String> unattributed) {}
