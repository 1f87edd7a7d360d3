/**
 * The parts of a workflow that changes code: the {@link io.agentworkbench.templates.blocks.Change},
 * its checks, its review, and the loop that repairs it.
 */
@NullMarked
package io.agentworkbench.templates.blocks;

import org.jspecify.annotations.NullMarked;
