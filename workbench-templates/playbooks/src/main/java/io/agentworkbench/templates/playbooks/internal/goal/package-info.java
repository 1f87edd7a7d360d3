/** The goal loop, and the review that it shares with an agent's stop hook. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal.goal;

import org.jspecify.annotations.NullMarked;
