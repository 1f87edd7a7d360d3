/** The steps behind the building blocks. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal.interview;

import org.jspecify.annotations.NullMarked;
