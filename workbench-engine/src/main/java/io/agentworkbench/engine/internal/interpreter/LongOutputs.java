package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.CommandResult;
import io.agentworkbench.engine.internal.ledger.Texts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Shortens what commands have printed, for an agent or a person to read. Other long values are the
 * author's choice and stay whole. A workflow's functions may have taken an output out of its
 * result, or put it into a sentence, so it is known again by how it begins.
 */
final class LongOutputs {
  /** Release 0.1.0 stored no more than this, so its runs keep their prompts and fingerprints. */
  private static final int LONGEST = 256 * 1024;

  private static final int BEGINNING = 256;
  private static final List<String> STREAMS = List.of("stdout", "stderr");

  private final Set<String> beginnings = ConcurrentHashMap.newKeySet();

  void note(CommandResult result) {
    Stream.of(result.output(), result.stdout(), result.stderr())
        .filter(text -> text.length() > LONGEST)
        .map(String::strip)
        .forEach(text -> beginnings.add(text.substring(0, Math.min(text.length(), BEGINNING))));
  }

  String shown(String text) {
    return text.length() > LONGEST && beginnings.stream().anyMatch(text::contains)
        ? Texts.clip(text, LONGEST)
        : text;
  }

  /** The same node if there is nothing to shorten. A whole result shows its output only once. */
  @SuppressWarnings("ReferenceEquality") // Tells that a part needs no copy.
  JsonNode shown(JsonNode value) {
    if (value instanceof ObjectNode object) {
      if (isResult(object)) {
        return object
            .deepCopy()
            .remove(STREAMS)
            .put("output", Texts.clip(object.path("output").asText(), LONGEST));
      }
      ObjectNode copy = object;
      for (Map.Entry<String, JsonNode> field : object.properties()) {
        JsonNode part = shown(field.getValue());
        if (part != field.getValue()) {
          copy = copy == object ? object.deepCopy() : copy;
          copy.set(field.getKey(), part);
        }
      }
      return copy;
    }
    if (value instanceof ArrayNode array) {
      ArrayNode copy = array;
      for (int i = 0; i < array.size(); i++) {
        JsonNode part = shown(array.get(i));
        if (part != array.get(i)) {
          copy = copy == array ? array.deepCopy() : copy;
          copy.set(i, part);
        }
      }
      return copy;
    }
    return value.isTextual() && value.textValue().length() > LONGEST
        ? TextNode.valueOf(shown(value.textValue()))
        : value;
  }

  private static boolean isResult(ObjectNode object) {
    return object.size() == 5
        && object.has("exitCode")
        && object.has("arguments")
        && object.path("output").isTextual()
        && STREAMS.stream().allMatch(object::has);
  }
}
