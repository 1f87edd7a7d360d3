/** How workflows read and write lessons. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal.lessons;

import org.jspecify.annotations.NullMarked;
