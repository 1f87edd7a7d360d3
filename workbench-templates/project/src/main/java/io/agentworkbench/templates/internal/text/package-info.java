/** Prompts and document templates, and text that stays text in Markdown. */
@NullMarked
package io.agentworkbench.templates.internal.text;

import org.jspecify.annotations.NullMarked;
