package io.agentworkbench.javascript.internal;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Says in V8's words why {@code JSON.parse} refuses a text. Scripts try it on what an agent wrote,
 * and pass the complaint on in prompts and results.
 */
final class JsonParseErrors {
  private static final Set<String> NOT_TEXT =
      Set.of("undefined", "NaN", "Infinity", "[object Object]");
  private static final Pattern BLANKS = Pattern.compile("[ \t\r\n]*+");
  private static final Pattern CHARACTERS =
      Pattern.compile("(?:[^\"\\\\\\x00-\\x1f]++|\\\\[\"\\\\/bfnrt]|\\\\u\\p{XDigit}{4})*+");
  private static final Pattern SHORT_ESCAPE = Pattern.compile("\\\\u\\p{XDigit}*+");
  private static final Pattern NUMBER = Pattern.compile("[-\\d]");
  private static final Pattern DIGITS = Pattern.compile("\\d++");
  private static final Pattern LEADING_ZERO = Pattern.compile("0(?=\\d)");
  private static final Pattern EXPONENT = Pattern.compile("[eE][-+]?");
  private static final Pattern KEYWORD = Pattern.compile("true|false|null");
  private static final Pattern HALF_KEYWORD = Pattern.compile("t(ru?)?|f(a(ls?)?)?|n(ul?)?");
  private static final int CONTEXT = 10;

  private final String text;
  private int at;

  private JsonParseErrors(String text) {
    this.text = text;
  }

  /** Nothing if the text is JSON. */
  static Optional<String> about(String text) {
    if (NOT_TEXT.contains(text)) {
      return Optional.of('"' + text + "\" is not valid JSON");
    }
    JsonParseErrors reader = new JsonParseErrors(text);
    try {
      reader.value();
      reader.skip(BLANKS);
      reader.require(reader.at == text.length(), "Unexpected non-whitespace character after");
      return Optional.empty();
    } catch (IllegalArgumentException mistake) {
      return Optional.ofNullable(mistake.getMessage());
    }
  }

  private void value() {
    if (token('"')) {
      string();
    } else if (token('{')) {
      object();
    } else if (token('[')) {
      array();
    } else if (sees(NUMBER)) {
      number();
    } else if (!skip(KEYWORD)) {
      skip(HALF_KEYWORD);
      require(!sees(NUMBER), "Unexpected number in");
      require(!text.startsWith("\"", at), "Unexpected string in");
      throw new IllegalArgumentException(
          at == text.length() ? "Unexpected end of JSON input" : unexpectedToken());
    }
  }

  private void object() {
    if (token('}')) {
      return;
    }
    String expected = "Expected property name or '}' in";
    do {
      require(token('"'), expected);
      expected = "Expected double-quoted property name in";
      string();
      require(token(':'), "Expected ':' after property name in");
      value();
    } while (token(','));
    require(token('}'), "Expected ',' or '}' after property value in");
  }

  private void array() {
    if (token(']')) {
      return;
    }
    do {
      value();
    } while (token(','));
    require(token(']'), "Expected ',' or ']' after array element in");
  }

  private void string() {
    skip(CHARACTERS);
    require(!skip(SHORT_ESCAPE), "Bad Unicode escape in");
    require(!take('\\'), "Bad escaped character in");
    require(at < text.length(), "Unterminated string in");
    require(take('"'), "Bad control character in string literal in");
  }

  private void number() {
    take('-');
    require(!skip(LEADING_ZERO), "Unexpected number in");
    require(skip(DIGITS), "No number after minus sign in");
    require(!take('.') || skip(DIGITS), "Unterminated fractional number in");
    require(!skip(EXPONENT) || skip(DIGITS), "Exponent part is missing a number in");
  }

  private String unexpectedToken() {
    String excerpt = '"' + text + '"';
    if (text.length() > 2 * CONTEXT) {
      int end = Math.min(text.length(), at + CONTEXT);
      excerpt =
          (at < CONTEXT ? "\"" : "...\"")
              + text.substring(Math.max(0, at - CONTEXT), end)
              + (end < text.length() ? "\"..." : "\"");
    }
    return "Unexpected token '" + text.charAt(at) + "', " + excerpt + " is not valid JSON";
  }

  private void require(boolean sound, String otherwise) {
    if (!sound) {
      throw new IllegalArgumentException(otherwise + " JSON at position " + at);
    }
  }

  private boolean token(char expected) {
    skip(BLANKS);
    return take(expected);
  }

  private boolean take(char expected) {
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean sees(Pattern form) {
    return form.matcher(text).region(at, text.length()).lookingAt();
  }

  private boolean skip(Pattern form) {
    Matcher match = form.matcher(text).region(at, text.length());
    boolean found = match.lookingAt();
    at = found ? match.end() : at;
    return found;
  }
}
