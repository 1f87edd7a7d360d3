/** Runs for people who are not at the terminal. Start at {@link io.agentworkbench.server.Desk}. */
@NullMarked
package io.agentworkbench.server;

import org.jspecify.annotations.NullMarked;
