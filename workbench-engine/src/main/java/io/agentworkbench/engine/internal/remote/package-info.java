/**
 * The engine's side of a {@link io.agentworkbench.engine.Backend}: a run is driven in one place,
 * and its calls are carried out by workers elsewhere.
 */
@NullMarked
package io.agentworkbench.engine.internal.remote;

import org.jspecify.annotations.NullMarked;
