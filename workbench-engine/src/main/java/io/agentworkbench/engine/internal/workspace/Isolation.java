package io.agentworkbench.engine.internal.workspace;

import java.nio.file.Path;
import java.util.List;

/**
 * Where a call of an isolated run works, and what it must be kept from. All are real paths.
 *
 * @param top the top of the folder that it works in: the private checkout, or a worktree of that
 * @param checkout the top of the private checkout, which holds the git folders of both
 * @param project the top of the user's own tree
 * @param projectGit the user's git folders, which may lie outside that tree
 */
public record Isolation(Path top, Path checkout, Path project, List<Path> projectGit) {}
