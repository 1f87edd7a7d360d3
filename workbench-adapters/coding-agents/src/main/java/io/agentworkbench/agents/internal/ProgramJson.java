package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.CharSource;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.Stream;

/** The JSON that programs read and print. */
final class ProgramJson {
  private ProgramJson() {}

  /** The one value that the text holds, if it is JSON. */
  static Optional<JsonNode> parse(String text) {
    try {
      return Optional.of(
              Json.MAPPER.readTree(CharSource.wrap(text).asByteSource(UTF_8).openStream()))
          .filter(n -> !n.isMissingNode());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** JSON that survives any locale, as an argument or on the input of a careless reader. */
  static String ascii(JsonNode value) {
    try {
      return Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The node's string, unless it is something else or blank. */
  static Optional<String> text(JsonNode node) {
    return Optional.ofNullable(node.textValue()).filter(text -> !text.isBlank());
  }

  /** A tool call in one line: the tool, and the argument that says most about it. */
  static String toolCall(String tool, JsonNode arguments) {
    return Stream.of("command", "file_path", "path", "pattern", "url")
        .flatMap(key -> text(arguments.path(key)).stream())
        .findFirst()
        .map(subject -> tool + " " + subject.replaceAll("\\s+", " "))
        .orElse(tool);
  }
}
