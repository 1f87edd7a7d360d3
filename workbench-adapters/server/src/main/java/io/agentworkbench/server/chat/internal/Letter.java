package io.agentworkbench.server.chat.internal;

import io.agentworkbench.internal.text.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A text in as many messages as it needs, up to a limit. Others' words stand behind a bar in every
 * line, so that they cannot pass for the chat's own.
 */
final class Letter {
  static final int MOST_MESSAGES = 8;

  /** Room in the last message for what {@link #messages} closes with. */
  private static final int CLOSING = 300;

  private static final String BAR = "│ ";
  private static final Pattern BREAK = Pattern.compile("\\R");

  private final int room;
  private final List<StringBuilder> parts = new ArrayList<>(List.of(new StringBuilder()));
  private boolean whole = true;

  Letter(int longestText) {
    room = longestText - CLOSING;
  }

  /** Adds a line of the chat's own. */
  Letter say(String line) {
    add("", BREAK.matcher(line).replaceAll(" "));
    return this;
  }

  /** Adds words of a user, an agent or a workflow. */
  Letter quote(String text) {
    BREAK.splitAsStream(text).takeWhile(any -> whole).forEach(line -> add(BAR, line));
    return this;
  }

  /** Whether nothing has been left out. */
  boolean isWhole() {
    return whole;
  }

  List<String> messages(String closing) {
    List<String> messages = new ArrayList<>(parts.stream().map(StringBuilder::toString).toList());
    String cut =
        whole ? "" : "… The rest is too long for a chat: see the browser or `workbench show`.\n";
    messages.add(messages.removeLast() + cut + closing);
    return messages.stream().map(String::stripTrailing).toList();
  }

  private void add(String prefix, String raw) {
    String line = PlainText.visible(raw);
    int from = 0;
    while (whole) {
      int to = PlainText.boundary(line, from + room - prefix.length() - 1);
      String piece = prefix + line.substring(from, to) + "\n";
      if (parts.getLast().length() + piece.length() > room) {
        if (parts.size() == MOST_MESSAGES) {
          whole = false;
          return;
        }
        parts.add(new StringBuilder());
      }
      parts.getLast().append(piece);
      if (to == line.length()) {
        return;
      }
      from = to;
    }
  }
}
