/** Skills, roles and project rules, read from the files that coding agents keep them in. */
@NullMarked
package io.agentworkbench.templates.skills;

import org.jspecify.annotations.NullMarked;
