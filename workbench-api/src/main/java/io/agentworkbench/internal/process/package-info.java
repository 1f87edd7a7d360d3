/** Starts processes on this machine. */
@NullMarked
package io.agentworkbench.internal.process;

import org.jspecify.annotations.NullMarked;
