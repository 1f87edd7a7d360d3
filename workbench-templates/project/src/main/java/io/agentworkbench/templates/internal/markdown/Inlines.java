package io.agentworkbench.templates.internal.markdown;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** What the Markdown parser makes of running text. */
public final class Inlines {
  private static final Parser PARSER =
      Parser.builder()
          .enabledBlockTypes(Set.of())
          .includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES)
          .build();

  private Inlines() {}

  /** A line with its escapes and entities resolved, and with its code and marks as they are. */
  public static String unescaped(String line) {
    if (line.indexOf('\\') < 0 && line.indexOf('&') < 0) {
      return line;
    }
    StringBuilder text = new StringBuilder(line);
    for (Text part : find(PARSER.parse(line), Text.class).reversed()) {
      for (SourceSpan span : part.getSourceSpans()) {
        int start = span.getInputIndex();
        text.replace(start, start + span.getLength(), part.getLiteral().replaceAll("\\R", " "));
      }
    }
    return text.toString();
  }

  /** The nodes of one type, outer before inner, however deep they lie. */
  public static <T extends Node> List<T> find(Node root, Class<T> type) {
    List<T> found = new ArrayList<>();
    Deque<Node> rest = new ArrayDeque<>(List.of(root));
    while (!rest.isEmpty()) {
      Node node = rest.pop();
      if (type.isInstance(node)) {
        found.add(type.cast(node));
      }
      for (Node child = node.getLastChild(); child != null; child = child.getPrevious()) {
        rest.push(child);
      }
    }
    return found;
  }
}
