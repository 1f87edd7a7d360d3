/** What the readers of Markdown files share: front matter, block structure and cited names. */
@NullMarked
package io.agentworkbench.templates.internal.markdown;

import org.jspecify.annotations.NullMarked;
