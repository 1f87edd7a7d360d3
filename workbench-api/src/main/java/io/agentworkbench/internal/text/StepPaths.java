package io.agentworkbench.internal.text;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The syntax of step paths, such as {@code tasks[T1]/fix#2/review}.
 *
 * <p>A slash leads into a step's scope. Brackets hold a pipeline's item, a fork or a script's call,
 * which may overlap with its siblings. {@code #} gives a loop's round or a branch's case, and
 * {@code @} a call of the step. Where an id or key holds one of these characters, it is
 * percent-encoded.
 */
public final class StepPaths {
  private static final String RESERVED = "/[]#@%";
  private static final Pattern INSTANCE = Pattern.compile("[\\[#@][^/]*");
  private static final Pattern ESCAPE = Pattern.compile("%([0-7][0-9A-F])");

  private StepPaths() {}

  /** An id or key as it stands in a path. */
  public static String escape(String id) {
    StringBuilder escaped = new StringBuilder(id.length());
    for (int i = 0; i < id.length(); i++) {
      char c = id.charAt(i);
      if (c < ' ' || RESERVED.indexOf(c) >= 0) {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.length() == id.length() ? id : escaped.toString();
  }

  /** The path with its escapes decoded, for display. */
  public static String display(String path) {
    return ESCAPE
        .matcher(path)
        .replaceAll(
            hex ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(hex.group(1), 16))));
  }

  /** The path without items, rounds and calls: {@code tasks/fix/review}. */
  public static String plain(String path) {
    return INSTANCE.matcher(path).replaceAll("");
  }

  /** The path of the step that this one is in, if any: {@code tasks[T1]/fix}. */
  public static Optional<String> parent(String path) {
    int slash = path.lastIndexOf('/');
    if (slash < 0) {
      return Optional.empty();
    }
    int start = path.lastIndexOf('/', slash - 1) + 1;
    return Optional.of(path.substring(0, start) + plain(path.substring(start, slash)));
  }

  /** Whether {@code path} is {@code step} itself or lies inside it. */
  public static boolean within(String path, String step) {
    return path.startsWith(step)
        && (path.length() == step.length() || "/[#@".indexOf(path.charAt(step.length())) >= 0);
  }

  /**
   * Whether a user's {@code name} means this step: its id, its path, or the end of its path, with
   * or without any of its items and rounds.
   */
  public static boolean matches(String path, String name) {
    int slash = path.lastIndexOf('/');
    String last = path.substring(slash + 1);
    // The name is not split, since a key in it may hold a slash.
    return Stream.of(last, display(last), display(plain(last)))
        .distinct()
        .anyMatch(
            form ->
                name.equals(form)
                    || (slash >= 0
                        && name.endsWith("/" + form)
                        && matches(
                            path.substring(0, slash),
                            name.substring(0, name.length() - form.length() - 1))));
  }

  /** Whether two steps are in different items or forks of one step, so that neither comes first. */
  public static boolean concurrent(String first, String second) {
    int shared = 0;
    while (shared < Math.min(first.length(), second.length())
        && first.charAt(shared) == second.charAt(shared)) {
      shared++;
    }
    return first.lastIndexOf('[', shared - 1) > first.lastIndexOf(']', shared - 1);
  }
}
