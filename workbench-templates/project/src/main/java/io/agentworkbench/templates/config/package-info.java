/** A project's defaults, read from {@code .agents/workbench.yaml}. */
@NullMarked
package io.agentworkbench.templates.config;

import org.jspecify.annotations.NullMarked;
