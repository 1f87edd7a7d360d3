/** Starts a product, gives an agent the tools to use it, and holds its word to what they saw. */
@NullMarked
package io.agentworkbench.templates.blocks.internal.acceptance;

import org.jspecify.annotations.NullMarked;
