package io.agentworkbench.workspace;

import java.util.Optional;

/**
 * A branch that a run has made in the user's repository.
 *
 * @param commit the last one that the run verified on it
 * @param pullRequest its address, once it is open
 */
public record DeliveredBranch(String name, String commit, Optional<String> pullRequest) {}
