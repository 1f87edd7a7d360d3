/** A Telegram bot as the channel of a chat. */
@NullMarked
package io.agentworkbench.telegram;

import org.jspecify.annotations.NullMarked;
