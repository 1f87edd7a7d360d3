package io.agentworkbench.templates.internal.markdown;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The lines of a Markdown text, told apart into prose, fenced code and comments. It is more
 * forgiving than CommonMark in two ways that people rely on: a fence's content need not be indented
 * as far as the fence, and a fence may hold others if it is {@code markdown} or they are set in.
 * Lines count from 0.
 */
public final class MarkdownLines {
  private static final Pattern FENCE =
      Pattern.compile(
          "(\\h*+(?:(?:[-*+]|\\d{1,3}[.)])\\h++)?)(`{3,}+|~{3,}+)\\h*+([^`\\s]*+)[^`]*+");
  private static final Pattern COMMENT_OR_CODE = Pattern.compile("`[^`]*+`|<!--");

  /**
   * A fenced block.
   *
   * @param end the line after its last
   * @param indent the column of its opening fence
   */
  public record Fence(int start, int end, int indent, String language) {}

  private final List<String> raw;
  private final List<String> prose = new ArrayList<>();
  private final List<Fence> fences = new ArrayList<>();
  private final SortedMap<Integer, String> unclosed = new TreeMap<>();

  public MarkdownLines(String text) {
    raw = text.lines().toList();
    boolean inComment = false;
    while (prose.size() < raw.size()) {
      int line = prose.size();
      Matcher fence = FENCE.matcher(raw.get(line));
      if (!inComment && fence.matches()) {
        fence(line, fence);
      } else {
        inComment = uncomment(line, inComment);
      }
    }
  }

  private void fence(int start, Matcher open) {
    String language = open.group(3).toLowerCase(Locale.ROOT);
    boolean nests = language.equals("markdown") || language.equals("md");
    int depth = 1;
    int end = start + 1;
    for (; end < raw.size() && depth > 0; end++) {
      Matcher other = FENCE.matcher(raw.get(end));
      if (other.matches() && other.group(1).isBlank() && other.group(2).startsWith(open.group(2))) {
        boolean setIn = other.group(1).length() > open.group(1).length();
        depth += other.group(3).isEmpty() ? -1 : nests || setIn ? 1 : 0;
      }
    }
    if (depth > 0) {
      unclosed.put(
          start,
          "this code block is never closed, so the rest of the file is code. Add a line of "
              + open.group(2)
              + ".");
    }
    fences.add(new Fence(start, end, open.group(1).length(), language));
    prose.addAll(Collections.nCopies(end - start, ""));
  }

  /** Adds the line with its comments blanked, and says whether one is still open. */
  private boolean uncomment(int line, boolean open) {
    StringBuilder text = new StringBuilder(raw.get(line));
    Matcher next = COMMENT_OR_CODE.matcher(raw.get(line));
    boolean inside = open;
    int at = 0;
    while (inside || next.find(at)) {
      int start = inside ? at : next.start();
      if (!inside && !next.group().equals("<!--")) {
        at = next.end();
        continue;
      }
      int close = text.indexOf("-->", start);
      if (close < 0 && !inside && !text.substring(0, start).isBlank()) {
        // In running text, an opener without its end is only mentioned.
        break;
      }
      at = close < 0 ? text.length() : close + "-->".length();
      for (int i = start; i < at; i++) {
        text.setCharAt(i, ' ');
      }
      if (close < 0) {
        if (!inside) {
          unclosed.put(
              line, "this comment is never closed, so it hides the rest of the file. Add -->.");
        }
        prose.add(text.toString().stripTrailing());
        return true;
      }
      unclosed.clear();
      inside = false;
    }
    prose.add(text.toString().stripTrailing());
    return false;
  }

  public int size() {
    return raw.size();
  }

  /** The line as written. */
  public String raw(int line) {
    return raw.get(line);
  }

  /** The line with code blocks and comments blanked. Its columns are those of the raw line. */
  public String prose(int line) {
    return prose.get(line);
  }

  public List<Fence> fences() {
    return Collections.unmodifiableList(fences);
  }

  /** A message, by line, for a fence or comment that runs to the end of the text. */
  public Map<Integer, String> unclosed() {
    return Collections.unmodifiableMap(unclosed);
  }
}
