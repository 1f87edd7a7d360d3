package io.agentworkbench.engine.internal.schema;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the one value that an answer in text holds. A draft, a quotation or an example looks just
 * like the answer, so wherever there is doubt the agent is asked again.
 */
final class TextAnswer {
  private static final String EXACTLY_ONE = "The answer must be exactly one JSON value. ";
  private static final Pattern FENCE =
      Pattern.compile("(?ms)^[ \\t]*```[ \\t]*(?i:json)?[ \\t]*\\R(.*?)^[ \\t]*```");
  private static final Pattern KEY =
      Pattern.compile("[{,]\\s*+[\"']?([^\\s\"':,{}]++)[\"']?\\s*+:");
  private static final Pattern REASONING_END =
      Pattern.compile("(?i)</(?:think|thinking|thought|reasoning|scratchpad)>");
  private static final Pattern TAG = Pattern.compile("</?[A-Za-z_]++>|```\\w*+");
  private static final Pattern LIST_OF_TEXTS = Pattern.compile("\\[\\s*+[\"']");
  private static final String MARKUP = "[\\h*`\"'#>_]*+";
  private static final Pattern STATED_NUMBER =
      Pattern.compile("[:：]" + MARKUP + "(-?\\d++(?:\\.\\d++)?)(?![\\w:])");
  private static final CharMatcher DRESSING = CharMatcher.anyOf("`*").or(CharMatcher.whitespace());

  /** A value, and where in the text it ends. */
  private record Found(JsonNode value, int end) {}

  private final String text;
  private final char[] characters;
  private final List<Found> found = new ArrayList<>();

  /** The keys of what was meant as JSON and is not. */
  private final Set<String> brokenKeys = new HashSet<>();

  private boolean brokenList;

  private TextAnswer(String text) {
    this.text = text;
    characters = text.toCharArray();
  }

  /**
   * The value that was meant, which may yet break the schema.
   *
   * @param searchesProse false takes only the one code block, as a replayed run of 0.1.0 did
   * @throws IllegalArgumentException with what to tell the agent
   */
  static JsonNode value(String answer, Schemas.Compiled schema, BooleanSupplier searchesProse) {
    String text = answer.replace("\uFEFF", "").strip();
    try {
      return Json.parse(text);
    } catch (IllegalArgumentException notJson) {
      if (!searchesProse.getAsBoolean()) {
        List<String> blocks = FENCE.matcher(text).results().map(block -> block.group(1)).toList();
        if (blocks.size() != 1 && !schema.json().has("enum")) {
          throw notJson;
        }
        return blocks.size() == 1 ? Json.parse(blocks.getFirst()) : TextNode.valueOf(text);
      }
      TextAnswer search = new TextAnswer(text);
      search.scan(schema);
      return search.choose(schema, notJson);
    }
  }

  private JsonNode choose(Schemas.Compiled schema, IllegalArgumentException notJson) {
    Map<Boolean, List<Found>> byFit =
        found.stream().collect(Collectors.partitioningBy(it -> schema.errors(it.value).isEmpty()));
    List<Found> fitting = requireNonNull(byFit.get(true));
    if (fitting.isEmpty()) {
      return found.stream()
          .map(Found::value)
          .filter(JsonNode::isContainerNode)
          .max(Comparator.comparingInt(value -> value.toString().length()))
          .orElseThrow(
              () -> new IllegalArgumentException(EXACTLY_ONE + notJson.getMessage(), notJson));
    }
    Found last = fitting.getLast();
    if (fitting.stream().anyMatch(other -> !other.value.equals(last.value))
        || hasRival(last.value, requireNonNull(byFit.get(false)))
        || contradicts(text.substring(last.end), last.value, schema.json())) {
      throw new IllegalArgumentException(
          EXACTLY_ONE + "This one holds several that differ. Give only your final answer.");
    }
    Matcher reasoning = REASONING_END.matcher(text);
    if (reasoning.find(last.end) && reasoning.end() < text.length()) {
      throw new IllegalArgumentException(
          EXACTLY_ONE + "This one has a value only in its reasoning. Give your final answer.");
    }
    return last.value;
  }

  /** A draft that fits must not beat a final answer with a slip in it. */
  private boolean hasRival(JsonNode value, List<Found> unfit) {
    Set<String> keys = keys(value);
    return !Collections.disjoint(keys, brokenKeys)
        || (value.isArray() && brokenList)
        || (value.path(0).isValueNode()
            && unfit.stream()
                .anyMatch(
                    other -> other.value.path(0).getNodeType() == value.path(0).getNodeType()))
        || unfit.stream().anyMatch(other -> !Collections.disjoint(keys, keys(other.value)))
        || (value.isEmpty()
            && value.isContainerNode()
            && (!brokenKeys.isEmpty()
                || unfit.stream()
                    .anyMatch(other -> other.value.getNodeType() == value.getNodeType())));
  }

  /** Whether the text after a value states another, too loosely for that to be taken itself. */
  private static boolean contradicts(String rest, JsonNode value, JsonNode schema) {
    if (value.isNumber()) {
      return STATED_NUMBER
          .matcher(rest)
          .results()
          .anyMatch(number -> Double.parseDouble(number.group(1)) != value.doubleValue());
    }
    if (value.isObject()) {
      return value
          .propertyStream()
          .anyMatch(
              field ->
                  statesOther(
                      rest,
                      "^"
                          + MARKUP
                          + Pattern.quote(field.getKey())
                          + MARKUP
                          + "[:：]"
                          + MARKUP
                          + "%s\\b",
                      field.getValue(),
                      schema.path("properties").path(field.getKey())));
    }
    return statesOther(rest, "[:：]" + MARKUP + "%s\\b", value, schema)
        || statesOther(rest, "^" + MARKUP + "%s" + MARKUP + "(?:[.,!(–—]|-\\h|$)", value, schema);
  }

  /** Whether a choice other than {@code value} stands where {@code form} has its last "%s". */
  private static boolean statesOther(String rest, String form, JsonNode value, JsonNode schema) {
    Stream<String> choices =
        value.isBoolean()
            ? Stream.of("true", "false")
            : schema.path("enum").valueStream().map(JsonNode::asText);
    int gap = form.lastIndexOf("%s");
    return choices
        .filter(
            choice ->
                !choice.isEmpty()
                    && !value.asText().regionMatches(true, 0, choice, 0, choice.length()))
        .map(
            choice ->
                "(?imU)" + form.substring(0, gap) + Pattern.quote(choice) + form.substring(gap + 2))
        .anyMatch(statement -> Pattern.compile(statement).matcher(rest).find());
  }

  private static Set<String> keys(JsonNode value) {
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .flatMap(JsonNode::propertyStream)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private void scan(Schemas.Compiled schema) {
    int prose = 0;
    for (int at = 0; at < characters.length; ) {
      // A bracket straight after a name is an index, as in items[0].
      if (characters[at] == '{'
          || (characters[at] == '[' && (at == 0 || !isName(characters[at - 1])))) {
        int before = found.size();
        int end = container(at);
        if (found.size() > before) {
          scalars(prose, at, schema);
          prose = end;
        }
        at = end;
      } else {
        at++;
      }
    }
    scalars(prose, characters.length, schema);
    found.sort(Comparator.comparingInt(Found::end));
  }

  private static boolean isName(char c) {
    return c < 128 && (Character.isLetterOrDigit(c) || c == '_');
  }

  /**
   * Reads the object or array that starts here, and gives where to go on. What is inside it is no
   * value of its own.
   */
  private int container(int start) {
    try (JsonParser parser =
        Json.MAPPER.createParser(characters, start, characters.length - start)) {
      parser.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
      try {
        JsonNode value =
            Json.MAPPER
                .reader()
                .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(parser);
        int end = start + (int) parser.currentLocation().getCharOffset();
        if (!value.isEmpty() || standsOut(start, end)) {
          found.add(new Found(value, end));
        }
        return end;
      } catch (JsonProcessingException broken) {
        brokenList |= LIST_OF_TEXTS.matcher(text).region(start, characters.length).lookingAt();
        Matcher key = KEY.matcher(text).region(start, characters.length);
        int read = start + (int) parser.currentLocation().getCharOffset();
        boolean meant =
            key.lookingAt()
                || parser.getParsingContext().getNestingDepth() > 1
                || parser.getParsingContext().getEntryCount() > 1;
        int end =
            meant
                ? Math.clamp(closing(start), Math.min(read, characters.length), characters.length)
                : start + 1;
        key.region(start, end).results().forEach(match -> brokenKeys.add(match.group(1)));
        return Math.max(end, start + 1);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Where the brackets that open here are all closed, or else the paragraph ends. */
  private int closing(int start) {
    int depth = 0;
    for (int at = start; at < characters.length; at++) {
      char c = characters[at];
      depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
      if (depth == 0
          || text.startsWith("\n\n", at)
          || text.startsWith("\n\r\n", at)
          || text.startsWith("\n```", at)) {
        return at + 1;
      }
    }
    return characters.length;
  }

  /** In running text, [] is far more often a check box or a bit of code than "nothing found". */
  private boolean standsOut(int start, int end) {
    int before = start;
    while (before > 0 && " \t`*".indexOf(characters[before - 1]) >= 0) {
      before--;
    }
    char mark = before == 0 ? '\n' : characters[before - 1];
    return mark == ':'
        || mark == '：'
        || ((mark == '\n' || mark == '>')
            && (end == characters.length || "\r\n`*<".indexOf(characters[end]) >= 0));
  }

  /**
   * A word or a number counts only on a line of its own or after a colon: "does not pass" is not
   * "pass".
   */
  private void scalars(int start, int end, Schemas.Compiled schema) {
    String type = schema.json().path("type").asText();
    if (type.equals("object") || type.equals("array")) {
      return;
    }
    int at = start;
    for (String line : Splitter.on('\n').split(text.substring(start, end))) {
      for (String part : Splitter.on(TAG).split(line)) {
        at = text.indexOf(part, at) + part.length();
        int partEnd = at;
        String afterColon = part.substring(CharMatcher.anyOf(":：").lastIndexIn(part) + 1);
        scalar(part, schema)
            .filter(value -> schema.errors(value).isEmpty())
            .or(() -> scalar(afterColon, schema))
            .ifPresent(value -> found.add(new Found(value, partEnd)));
      }
    }
  }

  private static Optional<JsonNode> scalar(String part, Schemas.Compiled schema) {
    String word = DRESSING.trimFrom(CharMatcher.anyOf(".。").trimTrailingFrom(part.strip()));
    try {
      return word.isEmpty()
          ? Optional.empty()
          : Optional.of(Json.parse(word)).filter(JsonNode::isValueNode);
    } catch (IllegalArgumentException bare) {
      return schema.json().has("enum") ? Optional.of(TextNode.valueOf(word)) : Optional.empty();
    }
  }
}
