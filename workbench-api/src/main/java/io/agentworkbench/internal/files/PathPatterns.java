package io.agentworkbench.internal.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A set of workspace paths, in the syntax that {@link io.agentworkbench.AgentStep} describes. */
public final class PathPatterns {
  private static final Pattern TOKEN = Pattern.compile("\\\\(.)|\\*\\*/|\\*\\*|.", Pattern.DOTALL);

  private final List<Pattern> included = new ArrayList<>();
  private final List<Pattern> gitState = new ArrayList<>();
  private final List<Pattern> excluded = new ArrayList<>();

  private PathPatterns() {}

  /** The paths that these patterns cover; none, if the list is empty. */
  public static PathPatterns of(List<String> patterns) {
    PathPatterns set = new PathPatterns();
    for (String pattern : patterns) {
      if (pattern.startsWith("!")) {
        set.excluded.add(compile(pattern.substring(1)));
      } else if (!pattern.isEmpty()) {
        (isGitState(pattern) ? set.gitState : set.included).add(compile(pattern));
      }
    }
    return set;
  }

  /** The pattern that stands for exactly this path, whatever characters it holds. */
  public static String literal(String path) {
    return path.replaceAll("[\\\\*?!]", "\\\\$0");
  }

  /** The same patterns without those that an exclusion takes back whole, for someone to read. */
  public static List<String> effective(List<String> patterns) {
    List<Pattern> excluded = of(patterns).excluded;
    return patterns.stream()
        .filter(
            pattern ->
                pattern.startsWith("!")
                    || !matches(
                        excluded,
                        pattern.replaceFirst("^(\\.?/)+", "").replaceAll("\\\\(.)", "$1")))
        .toList();
  }

  /** Whether it covers this path, which is relative to the workspace and has slashes. */
  public boolean contains(String path) {
    return matches(isGitState(path) ? gitState : included, path) && !matches(excluded, path);
  }

  private static boolean isGitState(String path) {
    return path.equals(".git") || path.startsWith(".git/");
  }

  private static boolean matches(List<Pattern> patterns, String path) {
    return patterns.stream().anyMatch(pattern -> pattern.matcher(path).matches());
  }

  private static Pattern compile(String pattern) {
    String glob = pattern.replaceFirst("^(\\.?/)+", "").replaceFirst("/+$", "");
    if (glob.equals(".") || pattern.equals("./")) {
      glob = "**";
    }
    StringBuilder regex = new StringBuilder();
    Matcher token = TOKEN.matcher(glob);
    while (token.find()) {
      regex.append(
          switch (token.group()) {
            case "**/" -> "(?:.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Pattern.quote(Objects.requireNonNullElse(token.group(1), token.group()));
          });
    }
    return Pattern.compile(regex + "(?:/.*)?", Pattern.DOTALL);
  }
}
