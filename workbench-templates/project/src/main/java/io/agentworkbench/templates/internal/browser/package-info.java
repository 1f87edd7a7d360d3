/** What {@code workbench-browser} does for the workflows that look at pages. */
@NullMarked
package io.agentworkbench.templates.internal.browser;

import org.jspecify.annotations.NullMarked;
