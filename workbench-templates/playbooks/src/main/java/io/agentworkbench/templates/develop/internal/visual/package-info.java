/** Captures pages in a browser and compares them with their references. */
@NullMarked
package io.agentworkbench.templates.develop.internal.visual;

import org.jspecify.annotations.NullMarked;
