package io.agentworkbench.templates.develop.internal.state;

import java.util.List;

/**
 * The workspace just before the task's first write.
 *
 * @param dirty the paths that hold uncommitted work, edits made since the run began included
 * @param ignored existing files that git ignores, whose changes no diff would show
 * @param references the reference images of a visual task that exist
 */
public record Start(
    String tree, List<String> dirty, List<String> ignored, List<String> references) {}
