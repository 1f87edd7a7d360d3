/**
 * Runs from a chat, and notifications by webhook. Start at {@link
 * io.agentworkbench.server.chat.Chat}.
 */
@NullMarked
package io.agentworkbench.server.chat;

import org.jspecify.annotations.NullMarked;
