/** What the desk is made of. */
@NullMarked
package io.agentworkbench.server.internal;

import org.jspecify.annotations.NullMarked;
