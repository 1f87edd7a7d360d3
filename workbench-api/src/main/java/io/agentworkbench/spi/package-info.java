/**
 * What you can plug in. Pass an instance to the engine's builder. A runtime can also be found by
 * name, through {@link io.agentworkbench.spi.AgentRuntime.Provider}. Implementations must be
 * thread-safe. The interfaces that you implement grow only by default methods.
 */
@NullMarked
package io.agentworkbench.spi;

import org.jspecify.annotations.NullMarked;
