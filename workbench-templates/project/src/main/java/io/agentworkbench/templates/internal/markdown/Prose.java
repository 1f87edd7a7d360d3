package io.agentworkbench.templates.internal.markdown;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Small readings of prose that tasks and steps share. */
public final class Prose {
  private static final int MAX_SLUG = 40;
  private static final Pattern CODE_OR_WORD =
      Pattern.compile("`([^`]*+)`|[A-Za-z0-9_./\\[\\]{}<>*$@:~\\\\-]++");
  private static final Pattern PATH =
      Pattern.compile("[\\p{L}\\p{N}_.][\\p{L}\\p{N}_./@+\\[\\]()-]*+");
  private static final Pattern FILE =
      Pattern.compile(
          "(?:.*/)?(?:Dockerfile|Makefile|\\.env[\\w.]*|\\.git(?:ignore|attributes)|[^/]+\\.(?:"
              + "md|mdx|txt|rst|adoc|json|jsonl|ya?ml|toml|xml|ini|cfg|conf|properties|csv|tsv|lock|mod|nix|tf"
              + "|html|css|scss|svg|png|pdf|[cm]?[jt]sx?|vue|svelte|py|java|kts?|gradle|go|rs|rb|php|cs|swift"
              + "|dart|scala|c|h|cc|cpp|hpp|exs?|lua|sh|ps1|sql|proto|prisma|graphql))");
  private static final Pattern PRODUCT = Pattern.compile("[A-Z][A-Za-z0-9]*\\.js");

  /** A path in a text, from its opening to its closing backtick if it has them. */
  public record Cited(String path, int start, int end) {}

  private Prose() {}

  /** The first words of a title, in any script, as a part of an id; empty if it has none. */
  public static String slug(String title) {
    String slug =
        java.text.Normalizer.normalize(title, java.text.Normalizer.Form.NFC)
            .toLowerCase(Locale.ROOT)
            .replaceAll("[\\uFE00-\\uFE0F\\u20E3]", "")
            .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", " ")
            .strip()
            .replace(' ', '-');
    if (slug.codePointCount(0, slug.length()) <= MAX_SLUG) {
      return slug;
    }
    int cut = slug.offsetByCodePoints(0, MAX_SLUG);
    int word = slug.lastIndexOf('-', cut);
    return slug.substring(0, word > cut / 2 ? word : cut);
  }

  /** The relative paths of files, and of folders that end in a slash, that a text names. */
  public static List<Cited> paths(String text) {
    List<Cited> paths = new ArrayList<>();
    for (Matcher word = CODE_OR_WORD.matcher(text); word.find(); ) {
      boolean code = word.group(1) != null;
      String path =
          code ? word.group(1) : word.group().replaceAll("^\\*{1,2}(?=\\w)|[.:*]{1,5}$", "");
      path = path.replaceFirst("^\\./", "").replaceFirst(":[\\d-]+$", "");
      boolean named = FILE.matcher(path).matches() || (path.length() > 1 && path.endsWith("/"));
      if (named
          && PATH.matcher(path).matches()
          && !path.contains("..")
          && !PRODUCT.matcher(path).matches()) {
        paths.add(new Cited(path, word.start(), word.end()));
      }
    }
    return paths;
  }

  /** A line without the marks of emphasis and code. */
  public static String plain(String line) {
    return line.replaceAll("\\*\\*|__|`", "").replaceAll("\\h+", " ").strip();
  }
}
