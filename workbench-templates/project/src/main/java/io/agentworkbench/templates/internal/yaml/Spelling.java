package io.agentworkbench.templates.internal.yaml;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.internal.text.PlainText;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Suggests what a misspelt name was meant to be. */
public final class Spelling {
  private static final int MAX_LISTED = 20;
  private static final int MAX_LENGTH = 60;

  private Spelling() {}

  /** The candidate that is a slip of the fingers away from the name, if there is one. */
  public static Optional<String> to(String name, Collection<String> candidates) {
    if (name.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    String typed = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    int tolerance = Math.max(1, name.length() / 3);
    Function<String, Integer> away = other -> distance(typed, other.toLowerCase(Locale.ROOT));
    return candidates.stream()
        .filter(other -> Math.abs(other.length() - name.length()) <= tolerance)
        .filter(other -> away.apply(other) <= tolerance)
        .min(Comparator.comparing(away).thenComparing(Comparator.naturalOrder()));
  }

  /** A sentence with the nearest candidate or, if none is near, with all of them. */
  public static String hint(String name, Collection<String> candidates) {
    if (candidates.isEmpty()) {
      return "There is none to choose from.";
    }
    return to(name, candidates)
        .map(near -> "Did you mean '" + near + "'?")
        .orElseGet(
            () ->
                "Use one of: "
                    + candidates.stream().sorted().limit(MAX_LISTED).collect(joining(", "))
                    + (candidates.size() > MAX_LISTED ? ", ..." : "."));
  }

  /** The start of a text in quotes, short enough for a message. */
  public static String quote(String text) {
    String line = text.strip().lines().findFirst().orElse("");
    return "'" + PlainText.head(line, MAX_LENGTH, "...") + "'";
  }

  /** Edits between two words, where swapping neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
