package io.agentworkbench.templates.internal.yaml;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.WorkbenchException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A mapping, a list, a scalar or nothing, with its place in a file. An accessor that meets the
 * wrong kind of value records a problem and returns nothing, so that one pass finds every mistake:
 * read all values, then call {@link #throwIfProblems()} on any node of the tree. Not thread-safe.
 */
public final class YamlNode {
  private static final int MAX_PROBLEMS_SHOWN = 30;
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9][0-9]{0,99})(\\.[0-9]{1,99})?([eE][-+]?[0-9]{1,3})?");
  private static final Pattern DURATION = Pattern.compile("([0-9]{1,9}) *(ms|s|m|h|d|)");

  private static final Pattern NUMBER_SIGN = Pattern.compile("(?<=\\S) #[^\\s#]");

  private record Problem(int line, String message) {}

  /** What the nodes of one tree share. */
  static final class Source {
    private final String file;
    private final Set<Problem> problems = new LinkedHashSet<>();

    private final Map<Integer, String> beforeHash = new HashMap<>();

    Source(String file, String text, int lineOffset) {
      this.file = file;
      List<String> lines = text.lines().toList();
      for (int i = 0; i < lines.size(); i++) {
        Matcher hash = NUMBER_SIGN.matcher(lines.get(i));
        if (hash.find()) {
          beforeHash.put(lineOffset + i + 1, lines.get(i).substring(0, hash.start()));
        }
      }
    }

    String file() {
      return file;
    }
  }

  private sealed interface Content {}

  private record Absent() implements Content {}

  private record Scalar(String text, boolean typed, int lastLine) implements Content {}

  private record Items(List<YamlNode> items) implements Content {}

  private record Entries(Map<String, YamlNode> entries) implements Content {}

  private final Source source;
  private final String name;
  private final int line;
  private final Content content;

  private YamlNode(Source source, String name, int line, Content content) {
    this.source = source;
    this.name = name;
    this.line = line;
    this.content = content;
  }

  static YamlNode absent(Source source, String name, int line) {
    return new YamlNode(source, name, line, new Absent());
  }

  static YamlNode scalar(
      Source source, String name, int line, int lastLine, String text, boolean typed) {
    return new YamlNode(source, name, line, new Scalar(text, typed, lastLine));
  }

  static YamlNode list(Source source, String name, int line, List<YamlNode> items) {
    return new YamlNode(source, name, line, new Items(List.copyOf(items)));
  }

  static YamlNode mapping(Source source, String name, int line, Map<String, YamlNode> entries) {
    return new YamlNode(source, name, line, new Entries(Collections.unmodifiableMap(entries)));
  }

  public String file() {
    return source.file;
  }

  /** The line of the node's key or list item, from 1. A missing key has its mapping's line. */
  public int line() {
    return line;
  }

  /** {@code file:line}. */
  public String where() {
    return source.file + ":" + line;
  }

  /** False for a missing key, an empty value and null. */
  public boolean isPresent() {
    return !(content instanceof Absent);
  }

  public boolean isMapping() {
    return content instanceof Entries;
  }

  public boolean isList() {
    return content instanceof Items;
  }

  public boolean isScalar() {
    return content instanceof Scalar;
  }

  /** Whether this is a text such as {@code Fix issue #12}, whose end YAML takes for a comment. */
  public boolean isCutAtHash() {
    if (!(content instanceof Scalar scalar) || scalar.text().isEmpty()) {
      return false;
    }
    String before = source.beforeHash.get(scalar.lastLine());
    return before != null
        && (before.endsWith(scalar.text()) || scalar.text().endsWith(before.strip()));
  }

  /** Whether this is a mapping with that key, even if its value is empty. */
  public boolean has(String key) {
    return content instanceof Entries mapping && mapping.entries().containsKey(key);
  }

  /** The value of a key, which may not be {@linkplain #isPresent() present}. */
  public YamlNode get(String key) {
    YamlNode value = entries().get(key);
    return value != null ? value : absent(source, key, line);
  }

  /** As {@link #get}, and it is a problem if there is no value. */
  public YamlNode require(String key) {
    YamlNode value = get(key);
    if (!value.isPresent() && (isMapping() || !isPresent())) {
      value.problem("'" + key + (has(key) ? "' needs a value." : "' is missing. Add it."));
    }
    return value;
  }

  /** The keys and values in the order written; none if the node is not present. */
  public Map<String, YamlNode> entries() {
    if (content instanceof Entries mapping) {
      return mapping.entries();
    }
    expected("keys with values ('key: value')");
    return Map.of();
  }

  /** The items of a list; none if the node is not present. */
  public List<YamlNode> items() {
    if (content instanceof Items list) {
      return list.items();
    }
    expected("a list ('- item')");
    return List.of();
  }

  /** The items of a list; any other value is a list of one. */
  public List<YamlNode> oneOrMany() {
    return isList() || !isPresent() ? items() : List.of(this);
  }

  /** What the text names. A {@link WorkbenchException} from the lookup becomes a problem here. */
  public <T> Optional<T> lookUp(Function<String, T> lookup) {
    try {
      return text().map(lookup);
    } catch (WorkbenchException e) {
      problem(String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  /** A scalar exactly as written, so that {@code 1.10} and {@code no} stay what they are. */
  public Optional<String> text() {
    if (content instanceof Scalar scalar) {
      return Optional.of(scalar.text());
    }
    expected("text (quote it if it contains ': ' or starts with [ or {)");
    return Optional.empty();
  }

  /** The texts of a list; a single scalar is a list of one. */
  public List<String> texts() {
    return (isScalar() ? List.of(this) : items())
        .stream().flatMap(item -> item.text().stream()).toList();
  }

  /** The text, if it is one of the choices. */
  public Optional<String> oneOf(Collection<String> choices) {
    Optional<String> text = text();
    if (text.isPresent() && !choices.contains(text.get())) {
      problem(label() + " cannot be '" + text.get() + "'. " + Spelling.hint(text.get(), choices));
      return Optional.empty();
    }
    return text;
  }

  /** True or false, also written yes, no, on or off. */
  public Optional<Boolean> bool() {
    return convert(
        "true or false",
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true", "yes", "on" -> Optional.of(true);
              case "false", "no", "off" -> Optional.of(false);
              default -> Optional.empty();
            });
  }

  public Optional<BigDecimal> number() {
    return convert("a number", YamlNode::number);
  }

  /** A whole number within the bounds, which are inclusive. */
  public Optional<Integer> integer(int min, int max) {
    return convert(
        "a whole number from " + min + (max == Integer.MAX_VALUE ? " up" : " to " + max),
        text ->
            Optional.of(text)
                .filter(digits -> digits.matches("-?[0-9]{1,18}"))
                .map(Long::parseLong)
                .filter(value -> value >= min && value <= max)
                .map(Long::intValue));
  }

  /** A positive time such as {@code 90s}, {@code 10m} or {@code 2h}; a bare number is seconds. */
  public Optional<Duration> duration() {
    return convert("a time such as 90s, 10m, 2h or 7d", YamlNode::duration);
  }

  /** Records a problem, with the nearest known key, for each key that is not among these. */
  public YamlNode allowKeys(Collection<String> known) {
    entries()
        .forEach(
            (key, value) -> {
              if (!known.contains(key)) {
                value.problem("unknown key '" + key + "'. " + Spelling.hint(key, known));
              }
            });
    return this;
  }

  public YamlNode allowKeys(String... known) {
    return allowKeys(List.of(known));
  }

  /** The node as JSON. Only what JSON would write as a number is one: {@code 007} stays text. */
  public JsonNode json() {
    JsonNodeFactory json = JsonNodeFactory.instance;
    return switch (content) {
      case Absent absent -> json.nullNode();
      case Scalar scalar -> json(scalar);
      case Items list ->
          json.arrayNode().addAll(list.items().stream().map(YamlNode::json).toList());
      case Entries mapping -> {
        ObjectNode object = json.objectNode();
        mapping.entries().forEach((key, value) -> object.set(key, value.json()));
        yield object;
      }
    };
  }

  /** Records a problem at this node. The message gives the cause and the remedy. */
  public void problem(String message) {
    source.problems.add(new Problem(line, message));
  }

  /** The problems of the whole tree so far, by line, each as {@code file:line: message}. */
  public List<String> problems() {
    return source.problems.stream()
        .sorted(Comparator.comparingInt(Problem::line))
        .map(problem -> source.file + ":" + problem.line() + ": " + problem.message())
        .toList();
  }

  /** Throws a {@link WorkbenchException} that lists the problems of the tree, if there are any. */
  public void throwIfProblems() {
    List<String> problems = problems();
    if (!problems.isEmpty()) {
      int more = problems.size() - MAX_PROBLEMS_SHOWN;
      throw new WorkbenchException(
          problems.stream().limit(MAX_PROBLEMS_SHOWN).collect(joining("\n"))
              + (more > 0 ? "\n... and " + more + " more." : ""));
    }
  }

  /** Throws a {@link DefinitionException} for that workflow, if the tree has problems. */
  public void throwIfProblems(String workflow) {
    if (!source.problems.isEmpty()) {
      throw new DefinitionException(
          workflow,
          source.problems.stream()
              .sorted(Comparator.comparingInt(Problem::line))
              .limit(MAX_PROBLEMS_SHOWN)
              .map(
                  found ->
                      new DefinitionException.Problem(
                          "", source.file + ":" + found.line(), found.message()))
              .toList());
    }
  }

  private <T> Optional<T> convert(String expected, Function<String, Optional<T>> parse) {
    Optional<T> value =
        content instanceof Scalar scalar ? parse.apply(scalar.text().strip()) : Optional.empty();
    if (value.isEmpty()) {
      expected(expected);
    }
    return value;
  }

  private void expected(String expected) {
    String found =
        switch (content) {
          case Absent absent -> "";
          case Scalar scalar -> Spelling.quote(scalar.text());
          case Items list -> "a list";
          case Entries mapping -> "keys with values";
        };
    if (isPresent()) {
      problem(label() + " must be " + expected + ", not " + found + ".");
    }
  }

  private String label() {
    return name.isEmpty() ? "the file" : "'" + name + "'";
  }

  private static JsonNode json(Scalar scalar) {
    JsonNodeFactory json = JsonNodeFactory.instance;
    String text = scalar.text();
    if (scalar.typed() && text.matches("(?i)true|false")) {
      return json.booleanNode(Boolean.parseBoolean(text));
    }
    if (scalar.typed() && text.matches("0|-?[1-9][0-9]{0,8}")) {
      return json.numberNode(Integer.parseInt(text));
    }
    return scalar.typed() && NUMBER.matcher(text).matches()
        ? json.numberNode(new BigDecimal(text))
        : json.textNode(text);
  }

  private static Optional<BigDecimal> number(String text) {
    return Optional.of(text).filter(NUMBER.asMatchPredicate()).map(BigDecimal::new);
  }

  private static Optional<Duration> duration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Duration unit =
        switch (parts.group(2)) {
          case "ms" -> Duration.ofMillis(1);
          case "m" -> Duration.ofMinutes(1);
          case "h" -> Duration.ofHours(1);
          case "d" -> Duration.ofDays(1);
          default -> Duration.ofSeconds(1);
        };
    return Optional.of(unit.multipliedBy(Long.parseLong(parts.group(1))))
        .filter(Duration::isPositive);
  }
}
