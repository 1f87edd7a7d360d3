/** Workflows and slash commands written in Markdown. */
@NullMarked
package io.agentworkbench.templates.markdown;

import org.jspecify.annotations.NullMarked;
