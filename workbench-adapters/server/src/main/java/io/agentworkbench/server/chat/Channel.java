package io.agentworkbench.server.chat;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A messenger, in which each user has a private conversation with the {@link Chat}. One thread
 * receives while another sends. The messages of exceptions are logged, so they hold no secret.
 */
public interface Channel {
  /** A lower-case word, such as "telegram". It begins the ids of runs and the names of users. */
  String name();

  /** How many {@code char}s a message holds; at least 500. */
  int longestText();

  /**
   * Waits a while for what users have done, and gives it in order. Calling this confirms what the
   * last call gave. What has not been confirmed must come again after a restart.
   */
  List<Incoming> receive() throws IOException, InterruptedException;

  /**
   * Shows a text as it is, never as markup. It waits out the messenger's rate limit.
   *
   * @return an id that no other message to this user has
   */
  String send(String user, String text, List<Button> buttons)
      throws IOException, InterruptedException;

  /** Tells the messenger that a press has been dealt with, if it wants to know. */
  default void acknowledge(Press press) throws IOException, InterruptedException {}

  /**
   * A button below a message.
   *
   * @param data what a press brings back: at most 32 characters of ASCII
   */
  record Button(String label, String data) {}

  /** Something that a user did in their private conversation. */
  sealed interface Incoming {
    /** The same whenever this comes again, and never that of anything else. */
    String id();

    /** Who did it, by an id that the messenger vouches for and nobody else can take. */
    String user();
  }

  /**
   * Words that the user wrote.
   *
   * @param replyTo the id of the message that they reply to
   */
  record Text(String id, String user, String text, Optional<String> replyTo) implements Incoming {}

  /** A press of a button below the message with this id. The data may be forged. */
  record Press(String id, String user, String message, String data) implements Incoming {}

  /**
   * A message that is not to be acted on.
   *
   * @param what such as "a forwarded message"
   */
  record Unusable(String id, String user, String what) implements Incoming {}
}
