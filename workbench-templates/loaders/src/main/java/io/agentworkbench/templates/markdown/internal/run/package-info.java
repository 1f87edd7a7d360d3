/** Turns the outline of a Markdown workflow into prompts and steps. */
@NullMarked
package io.agentworkbench.templates.markdown.internal.run;

import org.jspecify.annotations.NullMarked;
