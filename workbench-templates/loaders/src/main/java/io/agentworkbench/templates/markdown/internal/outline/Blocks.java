package io.agentworkbench.templates.markdown.internal.outline;

import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.internal.markdown.Prose;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Heading;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * Splits a document into blocks. CommonMark does the parsing, on a copy in which each line has been
 * respelled the way CommonMark needs it: {@code 10.5 Build}, {@code // turbo 7. Test} and {@code
 * 1、} become list items, and {@code **Step 1: Plan**} a heading. Only line numbers are taken from
 * it.
 */
final class Blocks {
  private static final int MAX_TITLE = 200;
  private static final int MAX_INDENT = 60;
  private static final int LINE_HEADING = 7;
  private static final Parser PARSER =
      Parser.builder()
          // In this order, which decides whether dashes below a line make a heading or a rule.
          .enabledBlockTypes(
              new LinkedHashSet<>(
                  List.of(BlockQuote.class, Heading.class, ThematicBreak.class, ListBlock.class)))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .build();
  private static final Pattern MARKER = Pattern.compile("^(\\h*+)//\\h*+turbo(?:-all)?\\b\\h*+");
  private static final Pattern ITEM =
      Pattern.compile(
          "(\\h*+)(?:\\d{1,3}(?:\\.\\d{1,3}){0,3}[a-z]?(?:\\\\?[.)](?=\\h|$|[*`\\p{Lu}\\p{Lo}])|、)|\\(\\d{1,2}\\)).*");
  private static final Pattern FRACTION =
      Pattern.compile("(\\h*+)\\d{1,3}(?:\\.\\d{1,3}){1,3}\\h+\\H.*");
  private static final Pattern BOLD_NUMBER =
      Pattern.compile("\\h?\\*\\*\\d{1,3}(?:\\.\\d{1,3})?[a-z]?[.):、]?(?:\\h|\\*\\*|\\p{Lo}).*");

  private static final Pattern HEADING =
      Pattern.compile("(\\h{0,3})(#{2,6}+|#(?=\\h|\\p{Lo}))\\h*+(.*)");
  private final MarkdownLines lines;

  private final boolean hashHeadings;

  private final List<String> copy = new ArrayList<>();
  private final Map<Integer, Block.Kind> kinds = new HashMap<>();
  private final Map<Integer, Integer> levels = new HashMap<>();

  /** Whether the lines so far end within a list, and how far that list is set in as a whole. */
  private boolean inList;

  private int margin;

  private Blocks(MarkdownLines lines) {
    this.lines = lines;
    hashHeadings = IntStream.range(0, lines.size()).anyMatch(it -> lines.prose(it).startsWith("#"));
  }

  static List<Block> of(MarkdownLines lines) {
    return new Blocks(lines).parse();
  }

  private List<Block> parse() {
    for (int line = 0; line < lines.size(); line++) {
      copy.add(unindent(respell(line)));
    }
    for (MarkdownLines.Fence fence : lines.fences()) {
      String before = lines.raw(fence.start()).substring(0, fence.indent());
      kinds.put(fence.start(), before.matches("\\h*\\d.*") ? Block.Kind.ITEM : Block.Kind.CODE);
      copy.set(fence.start(), before.replaceFirst("\\H.*", "- ") + "___");
    }
    List<Block> blocks = new ArrayList<>();
    Node document = PARSER.parse(String.join("\n", copy));
    for (Node node = document.getFirstChild(); node != null; node = node.getNext()) {
      if (node instanceof ListBlock) {
        for (Node item = node.getFirstChild(); item != null; item = item.getNext()) {
          blocks.add(block(item, Block.Kind.BULLET, 0));
        }
      } else {
        blocks.add(
            switch (node) {
              case Heading heading -> block(node, Block.Kind.HEADING, heading.getLevel());
              case ThematicBreak rule -> block(node, Block.Kind.RULE, 0);
              case BlockQuote quote -> block(node, Block.Kind.QUOTE, 0);
              default -> block(node, Block.Kind.PARAGRAPH, 0);
            });
      }
    }
    return blocks;
  }

  private String respell(int line) {
    String text =
        Normalizer.normalize(
            lines.prose(line).replace("\u3000", "  ").replace("\t", "    "), Normalizer.Form.NFKC);
    text = MARKER.matcher(text).replaceFirst("$1");
    Matcher heading = HEADING.matcher(text);
    // A sentence may happen to wrap just before "1.5 times" or "Step 1".
    boolean wrapped = !copy.isEmpty() && copy.getLast().equals("x") && !text.startsWith("**");
    if (text.isBlank()) {
      return "";
    } else if (heading.matches()) {
      return heading.group(1) + heading.group(2) + " x";
    } else if (ITEM.matcher(text).matches() || (FRACTION.matcher(text).matches() && !wrapped)) {
      kinds.put(line, Block.Kind.ITEM);
      return indent(text) + "- x";
    } else if (text.matches("\\h*+[-*+•]\\h.*") && !text.matches("[-*\\h]+")) {
      return indent(text) + "- x";
    } else if (!wrapped && actsAsHeading(text)) {
      levels.put(line, LINE_HEADING + (Titles.label(text).kind() == Titles.Kind.PHASE ? 0 : 1));
      return "# x";
    } else if (text.matches("\\h*(?:-{3,}|={3,}|\\*{3,}|_{3,})")) {
      // Where headings start with #, dashes below a line of text are meant as a rule.
      return hashHeadings ? indent(text) + "___" : text;
    }
    if (text.matches("</?[\\w-]++>")) {
      // Prompts use such a tag like a heading, so it is no part of the item above.
      return "___";
    }
    return indent(text) + (text.strip().startsWith(">") ? "> x" : "x");
  }

  /** A list that is set in by four columns would be code to CommonMark. */
  private String unindent(String text) {
    int indent = indent(text).length();
    if (!text.isEmpty() && (!inList || indent < margin + 2)) {
      inList = text.strip().equals("- x");
      margin = inList ? indent : 0;
    }
    return text.substring(Math.min(indent, margin));
  }

  private static boolean actsAsHeading(String text) {
    return text.matches("\\h?[^\\h|>].*")
        && (Titles.opensWithLabel(text) || BOLD_NUMBER.matcher(text).matches());
  }

  /** Deeper nesting changes nothing about the top level, and would only cost time. */
  private static String indent(String text) {
    return text.substring(0, Math.min(MAX_INDENT, text.length() - text.stripLeading().length()));
  }

  private Block block(Node node, Block.Kind parsed, int level) {
    int line = node.getSourceSpans().getFirst().getLineIndex();
    Block.Kind kind = kinds.getOrDefault(line, parsed);
    String text = MARKER.matcher(lines.prose(line)).replaceFirst("").strip();
    text = PlainText.head(text, MAX_TITLE, "");
    String title =
        Prose.plain(text.replaceAll("^(?:#+|[-*+•]\\h+(?:\\[.\\])?)|\\h#+$|//\\h*turbo\\b.*", ""));
    boolean marked =
        kind == Block.Kind.ITEM || kind == Block.Kind.HEADING || kind == Block.Kind.BULLET;
    return new Block(
        kind, marked ? markerAbove(line) : line, line, levels.getOrDefault(line, level), title);
  }

  /**
   * A marker on a line of its own belongs to the step below, unless it clings to the text above.
   */
  private int markerAbove(int line) {
    int above = line - 1;
    while (above >= 0 && lines.raw(above).isBlank()) {
      above--;
    }
    if (above < 0 || !lines.prose(above).matches("\\h*//\\h*turbo")) {
      return line;
    }
    boolean indented = indent(lines.prose(above)).length() > indent(copy.get(line)).length();
    boolean clings =
        above < line - 1
            && above > 0
            && !lines.raw(above - 1).isBlank()
            && !copy.get(above - 1).startsWith("#");
    return indented || clings ? line : above;
  }
}
