/** What the playbooks have in common. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal;

import org.jspecify.annotations.NullMarked;
