/** Builds the engine from beans and properties. Not API. */
@NullMarked
package io.agentworkbench.spring.internal;

import org.jspecify.annotations.NullMarked;
