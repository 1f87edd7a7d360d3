/** What a chat is made of, whatever its channel. */
@NullMarked
package io.agentworkbench.server.chat.internal;

import org.jspecify.annotations.NullMarked;
