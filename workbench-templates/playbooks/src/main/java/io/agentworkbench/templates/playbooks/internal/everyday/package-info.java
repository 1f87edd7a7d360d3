/** The everyday playbooks, and the working notes that they keep. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal.everyday;

import org.jspecify.annotations.NullMarked;
