/** Ready-made workflows beside {@code develop}, and building blocks for your own. */
@NullMarked
package io.agentworkbench.templates.playbooks;

import org.jspecify.annotations.NullMarked;
