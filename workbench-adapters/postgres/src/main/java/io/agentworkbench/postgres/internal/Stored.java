package io.agentworkbench.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.agentworkbench.internal.json.EventJson;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as text that any column takes, and that gives them back unchanged. */
final class Stored {
  /** Also matches an escaped backslash, so that what follows one is not taken for an escape. */
  private static final Pattern SURROGATE = Pattern.compile("\\\\(?:\\\\|u(D[89A-F][0-9A-F]{2}))");

  private Stored() {}

  /** By way of bytes, for which Jackson escapes surrogates as it does NUL. */
  static String text(Object value) {
    try {
      return new String(EventJson.STORED.writeValueAsBytes(value), UTF_8);
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  static <T> T value(String text, Class<T> type) {
    try {
      return EventJson.STORED.readValue(text.contains("\\uD") ? unescaped(text) : text, type);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** In the name of a field, Jackson reads a lone surrogate but not its escape. */
  private static String unescaped(String json) {
    return SURROGATE
        .matcher(json)
        .replaceAll(
            escape ->
                escape.group(1) == null
                    ? Matcher.quoteReplacement(escape.group())
                    : String.valueOf((char) Integer.parseInt(escape.group(1), 16)));
  }

  /** Stands for texts of any length in an index. */
  static String digest(String... texts) {
    return Hashing.sha256().hashString(text(List.of(texts)), UTF_8).toString().substring(0, 32);
  }
}
