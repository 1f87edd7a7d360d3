/**
 * Walks the step graph and holds every rule about what runs next. It reaches the world only through
 * two ports, {@link io.agentworkbench.engine.internal.interpreter.Scheduler} and {@link
 * io.agentworkbench.engine.internal.interpreter.Effects}, and touches no thread, lock, clock,
 * random source or file itself.
 *
 * <p>A waiting agent holds the stack frames between its fork and its runtime, so the methods on
 * that path leave preparation and error handling to methods that have returned by then.
 */
@NullMarked
package io.agentworkbench.engine.internal.interpreter;

import org.jspecify.annotations.NullMarked;
