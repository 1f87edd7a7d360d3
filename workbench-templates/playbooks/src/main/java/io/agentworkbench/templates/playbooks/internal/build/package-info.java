/** The steps of the build workflow. */
@NullMarked
package io.agentworkbench.templates.playbooks.internal.build;

import org.jspecify.annotations.NullMarked;
