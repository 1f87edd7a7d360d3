/** The rules of the workflow, each a pure function of what is known about the task. */
@NullMarked
package io.agentworkbench.templates.develop.internal.policy;

import org.jspecify.annotations.NullMarked;
