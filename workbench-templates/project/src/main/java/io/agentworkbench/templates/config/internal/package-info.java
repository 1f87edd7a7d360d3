/** What the other modules read of a project's configuration. */
@NullMarked
package io.agentworkbench.templates.config.internal;

import org.jspecify.annotations.NullMarked;
