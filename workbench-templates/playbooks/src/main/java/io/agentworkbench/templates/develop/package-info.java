/**
 * The development workflow: from a goal and a git repository to a verdict with its evidence. Start
 * at {@link io.agentworkbench.templates.develop.Develop}.
 */
@NullMarked
package io.agentworkbench.templates.develop;

import org.jspecify.annotations.NullMarked;
