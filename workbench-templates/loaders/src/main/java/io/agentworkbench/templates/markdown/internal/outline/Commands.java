package io.agentworkbench.templates.markdown.internal.outline;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The commands that a step spells out, and whether its author lets them run unasked. */
public final class Commands {

  private static final Pattern TURBO =
      Pattern.compile(
          "\\h*+(?:(?:\\d++[.)]|[-*])\\h++)?//\\h*+turbo(?![\\w:：-])\\h*+(.*)|[^`]*+(?:`[^`]*+`[^`]*+){0,20}(?<=//\\h?turbo)");
  private static final Pattern TURBO_ALL = Pattern.compile("\\h*//\\h*turbo-all");
  private static final Pattern INLINE = Pattern.compile("`([^`]++)`");
  private static final Pattern FORBIDDEN =
      Pattern.compile("(?i)(?:\\b(?:never|do not|don['’]t|avoid|instead of)\\h|不要|不得|禁止|切勿).*");
  private static final Pattern COMMAND = Pattern.compile("(?:\\./)?[a-z][\\w./+-]*+(?:\\h.*)?");
  private static final Pattern TOKEN =
      Pattern.compile("\"[^\"]*+\"?|'[^']*+'?|&&|\\|\\|?|;|\\h#.*");

  private Commands() {}

  static boolean isShell(String language) {
    return language.matches("bash|sh|shell|zsh|fish|console|powershell|pwsh|ps1|cmd|bat");
  }

  /** Whether {@code // turbo-all} stands on a line of its own. */
  public static boolean allUnasked(MarkdownLines lines) {
    return IntStream.range(0, lines.size())
        .mapToObj(lines::prose)
        .anyMatch(TURBO_ALL.asMatchPredicate());
  }

  /** Whether a step carries the marker {@code // turbo}. */
  public static boolean unasked(MarkdownLines lines, Outline.Range step) {
    return step.lines().mapToObj(lines::prose).anyMatch(TURBO.asMatchPredicate());
  }

  /**
   * The commands in a step's code, as prefixes: each ends before its first placeholder or quote.
   */
  public static List<String> in(MarkdownLines lines, Outline.Range step) {
    List<String> written = new ArrayList<>();
    for (int line = step.start(); line < step.end(); line++) {
      INLINE
          .matcher(FORBIDDEN.matcher(lines.prose(line)).replaceFirst(""))
          .results()
          .map(code -> code.group(1))
          .filter(code -> code.contains(" ") || code.startsWith("./"))
          .forEach(written::add);
      if (line > step.start() && lines.prose(line - 1).matches("\\h+//\\h*turbo")) {
        written.add(lines.prose(line));
      }
    }
    for (MarkdownLines.Fence fence : lines.fences()) {
      if (step.contains(fence.start())
          && (fence.language().isEmpty() || isShell(fence.language()))) {
        written.add(
            IntStream.range(fence.start() + 1, fence.end())
                .mapToObj(lines::raw)
                .collect(joining("\n")));
      }
    }
    return written.stream().flatMap(script -> prefixes(script).stream()).distinct().toList();
  }

  private static List<String> prefixes(String script) {
    String joined = script.replace("\\\n", " ").replaceAll("(?s)<<.*", "");
    // A quoted text may span lines that look like commands, so it is blanked before splitting.
    String divided =
        TOKEN
            .matcher(joined)
            .replaceAll(token -> token.group().matches("(?s)[\"'].*") ? "\"" : "\n");
    List<String> prefixes = new ArrayList<>();
    for (String line : divided.lines().toList()) {
      String command = line.strip().replaceFirst("^\\$\\h+", "");
      String prefix = command.replaceFirst("\\h*\\H*[\"<>{\\[$*(].*", "").replaceAll("\\h+", " ");
      // What is left of "rm -rf <folder>" or "sh -c '...'" would allow far more than was written.
      boolean tooWide = !prefix.matches(".* [^-].*") && !prefix.equals(command);
      if (COMMAND.matcher(prefix).matches() && !tooWide) {
        prefixes.add(prefix);
      }
    }
    return prefixes;
  }
}
