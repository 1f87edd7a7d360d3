/** The steps of the swarm workflow. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal.swarm;

import org.jspecify.annotations.NullMarked;
