/** What is known about a task so far. Every value is immutable, and is rebuilt on resume. */
@NullMarked
package io.agentworkbench.templates.develop.internal.state;

import org.jspecify.annotations.NullMarked;
