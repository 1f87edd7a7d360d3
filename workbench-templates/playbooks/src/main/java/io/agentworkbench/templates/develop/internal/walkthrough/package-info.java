/** Holds what a walkthrough cites against the repository. */
@NullMarked
package io.agentworkbench.templates.develop.internal.walkthrough;

import org.jspecify.annotations.NullMarked;
