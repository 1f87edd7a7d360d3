/** Task lists such as {@code tasks.md}: reading them, and ticking their boxes. */
@NullMarked
package io.agentworkbench.templates.tasks;

import org.jspecify.annotations.NullMarked;
