package io.agentworkbench.templates.markdown.internal.run;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The places that a slash command has for the user's arguments.
 *
 * @param first the number of the first argument in {@code $1}
 */
record ArgumentPlaces(int first) {
  private static final Pattern PLACE =
      Pattern.compile("\\$ARGUMENTS(?:\\[(\\d)\\])?|\\$\\{ARGUMENTS\\}|\\$(\\d)(?!\\d|[.,]\\d)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|\\S+");

  /** Claude Code has counted both from 1 and from 0; a {@code $0} shows which a document means. */
  static ArgumentPlaces of(String document) {
    return new ArgumentPlaces(
        PLACE.matcher(document).results().anyMatch(place -> "0".equals(place.group(2))) ? 0 : 1);
  }

  /** The text with its places filled, if it has any. What is filled in is not looked at again. */
  Optional<String> fill(String text, String arguments) {
    List<String> words =
        WORD.matcher(arguments)
            .results()
            .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
            .toList();
    String filled =
        PLACE
            .matcher(text)
            .replaceAll(
                place -> {
                  if (place.group(1) == null && place.group(2) == null) {
                    return Matcher.quoteReplacement(arguments);
                  }
                  int index =
                      place.group(1) != null
                          ? Integer.parseInt(place.group(1))
                          : Integer.parseInt(place.group(2)) - first;
                  return Matcher.quoteReplacement(
                      index >= 0 && index < words.size() ? words.get(index) : place.group());
                });
    return Optional.of(filled).filter(changed -> !changed.equals(text));
  }
}
