/** The chat and the webhook of {@code serve}. */
@NullMarked
package io.agentworkbench.cli.internal.chat;

import org.jspecify.annotations.NullMarked;
