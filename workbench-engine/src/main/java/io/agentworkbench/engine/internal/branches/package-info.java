/** What happens to branches once they exist: pushes, pull requests and stacks. */
@NullMarked
package io.agentworkbench.engine.internal.branches;

import org.jspecify.annotations.NullMarked;
