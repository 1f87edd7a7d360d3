package io.agentworkbench.server.chat.internal;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A message, taken apart.
 *
 * @param command without its slash; empty for plain words
 */
record Order(String command, String rest) {
  private static final Pattern COMMAND = Pattern.compile("(?sU)/(\\w+)(?:@\\w+)?(?:\\s+(.*))?");
  private static final Pattern SPACE = Pattern.compile("(?U)\\s+");

  static Order of(String text) {
    Matcher found = COMMAND.matcher(text.strip());
    if (!found.matches()) {
      return new Order("", text.strip());
    }
    return new Order(
        found.group(1).toLowerCase(Locale.ROOT), found.group(2) == null ? "" : found.group(2));
  }

  String firstWord() {
    return SPACE.split(rest, 2)[0];
  }

  String afterFirstWord() {
    String[] words = SPACE.split(rest, 2);
    return words.length > 1 ? words[1] : "";
  }
}
