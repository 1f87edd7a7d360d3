package io.agentworkbench.templates.markdown.internal.run;

import io.agentworkbench.templates.internal.markdown.Inlines;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * The places that a slash command has for the user's arguments. In code, {@code $1} is the shell's
 * or awk's, and no place.
 *
 * @param names those that the front matter gives to the arguments, in order
 * @param fromOne whether {@code $1} is the first argument
 */
record ArgumentPlaces(List<String> names, boolean fromOne) {
  private static final Parser PARSER =
      Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES).build();
  private static final Pattern PLACE =
      Pattern.compile(
          "((?<!\\\\)\\\\)?\\$(?:ARGUMENTS\\[(\\d{1,3})\\]|(ARGUMENTS|\\{ARGUMENTS\\})|(\\d{1,2})(?!\\w|[.,]\\d)|([A-Za-z_]\\w*+(?:-\\w++)*+))");
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|(?<!\\S)'[^']*+'|\\S)++");

  /** Claude Code counts from 0. It once counted from 1, and such a file shows no newer form. */
  static ArgumentPlaces of(String document, List<String> names) {
    BitSet code = code(document);
    List<MatchResult> places =
        PLACE.matcher(document).results().filter(place -> place.group(1) == null).toList();
    List<String> numbers =
        places.stream().filter(it -> !code.get(it.start())).map(MatchResult::group).toList();
    return new ArgumentPlaces(
        names,
        (numbers.contains("$1") || numbers.contains("$2"))
            && !numbers.contains("$0")
            && names.isEmpty()
            && places.stream().allMatch(place -> place.group(2) == null));
  }

  /** The text with its places filled, if it has any. What is filled in is not looked at again. */
  Optional<String> fill(String text, String arguments) {
    BitSet code = code(text);
    String filled =
        PLACE
            .matcher(text)
            .replaceAll(
                place ->
                    Matcher.quoteReplacement(value(place, code.get(place.start()), arguments)));
    return Optional.of(filled).filter(changed -> !changed.equals(text));
  }

  private String value(MatchResult place, boolean inCode, String arguments) {
    boolean named = place.group(5) != null;
    boolean escaped = place.group(1) != null;
    if ((named && !names.contains(place.group(5)))
        || (inCode && (escaped || place.group(4) != null))) {
      return place.group();
    } else if (escaped) {
      return place.group().substring(1);
    } else if (place.group(3) != null) {
      return arguments;
    }
    int index =
        named
            ? names.indexOf(place.group(5))
            : place.group(2) != null
                ? Integer.parseInt(place.group(2))
                : Integer.parseInt(place.group(4)) - (fromOne ? 1 : 0);
    List<String> words = WORD.matcher(arguments).results().map(MatchResult::group).toList();
    if (index < 0 || index >= words.size()) {
      return named ? "" : place.group();
    }
    return words.get(index).replaceAll("\"([^\"]*)\"|^'([^']*)'", "$1$2");
  }

  private static BitSet code(String text) {
    BitSet code = new BitSet();
    MarkdownLines lines = new MarkdownLines(text);
    StringBuilder prose = new StringBuilder();
    for (int line = 0; line < lines.size(); line++) {
      int start = prose.length();
      prose
          .append(lines.prose(line))
          .repeat(' ', lines.raw(line).length() - lines.prose(line).length());
      code.set(start, prose.length(), lines.prose(line).isEmpty());
      prose.append('\n');
    }
    Node document = PARSER.parse(prose.toString());
    Stream.of(Code.class, IndentedCodeBlock.class)
        .<Node>flatMap(type -> Inlines.find(document, type).stream())
        .flatMap(node -> node.getSourceSpans().stream())
        .forEach(span -> code.set(span.getInputIndex(), span.getInputIndex() + span.getLength()));
    return code;
  }
}
