/** Reads plugins and their intents, and matches messages to those. */
@NullMarked
package io.agentworkbench.templates.definitions.internal.plugins;

import org.jspecify.annotations.NullMarked;
