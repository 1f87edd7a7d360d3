/** The steps of the init and spec workflows. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal.spec;

import org.jspecify.annotations.NullMarked;
