/** Decides which lines of a Markdown workflow are its steps, and which are their background. */
@NullMarked
package io.agentworkbench.templates.markdown.internal.outline;

import org.jspecify.annotations.NullMarked;
