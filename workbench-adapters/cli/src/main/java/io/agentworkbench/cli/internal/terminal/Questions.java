package io.agentworkbench.cli.internal.terminal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.Question;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** Puts a question into words, and what a person typed into a value. */
public final class Questions {
  private Questions() {}

  /** The question with its data, each piece cut after {@code maxLines}. */
  public static String describe(Question question, List<Note> notes, int maxLines) {
    return describe(
        question, Text.step(question.step()), notes.stream().map(Note::text).toList(), maxLines);
  }

  static String describe(Question question, String step, List<String> notes, int maxLines) {
    StringJoiner text = new StringJoiner("\n");
    text.add(
        "%s %s, from %s:"
            .formatted(question.approval() ? "Approval" : "Question", question.id(), step));
    question
        .shown()
        .forEach(
            (label, value) -> {
              List<String> lines = readable(value).lines().toList();
              text.add("  " + Text.line(label, 100) + ":");
              lines.stream().limit(maxLines).forEach(line -> text.add("  | " + line));
              if (lines.size() > maxLines) {
                text.add(
                    "  ... and " + PlainText.count(lines.size() - (long) maxLines, "more line"));
              }
            });
    // Whoever approves the work must know how it was steered.
    if (question.approval() && !notes.isEmpty()) {
      text.add("  steering notes:");
      notes.forEach(note -> text.add("  | - " + Text.line(note, 500)));
    }
    text.add(Text.indent(question.text(), 2));
    wanted(question).ifPresent(hint -> text.add("  " + hint));
    question
        .deadline()
        .ifPresent(deadline -> text.add("  Open until " + Text.time(deadline) + "."));
    return text.toString();
  }

  /** A list of texts as a list, and other data as JSON. */
  private static String readable(JsonNode value) {
    return value.isArray() && !value.isEmpty() && value.valueStream().allMatch(JsonNode::isTextual)
        ? value
            .valueStream()
            .map(item -> "- " + item.textValue().lines().collect(joining("\n  ")))
            .collect(joining("\n"))
        : Json.text(value);
  }

  /** Text where the question wants text; otherwise JSON, with yes and no for a truth value. */
  public static JsonNode value(Question question, String typed) {
    return value(question.schema(), typed);
  }

  /** The same for any value with this schema. */
  public static JsonNode value(Optional<JsonNode> wanted, String typed) {
    JsonNode text = TextNode.valueOf(typed);
    JsonNode schema = wanted.orElse(null);
    if (schema == null || allows(schema, "string") || contains(schema.path("enum"), text)) {
      return text;
    }
    String word = typed.strip().toLowerCase(Locale.ROOT);
    if (allows(schema, "boolean") && word.matches("y|yes|true|是|n|no|false|否")) {
      return JsonNodeFactory.instance.booleanNode(word.matches("y|yes|true|是"));
    }
    try {
      return Json.read(typed);
    } catch (JsonProcessingException notJson) {
      return text;
    }
  }

  /** A sentence on the form of the reply, unless any text will do. */
  static Optional<String> wanted(Question question) {
    return question
        .schema()
        .filter(any -> !question.approval())
        .flatMap(Questions::wanted)
        .map(form -> "Reply with " + form + ".");
  }

  private static Optional<String> wanted(JsonNode schema) {
    if (schema.path("enum").isArray()) {
      return Optional.of(
          "one of: " + schema.path("enum").valueStream().map(Json::text).collect(joining(", ")));
    }
    if (allows(schema, "boolean")) {
      return Optional.of("yes or no");
    }
    if (allows(schema, "integer") || allows(schema, "number")) {
      return Optional.of("a number");
    }
    return allows(schema, "string") || schema.isEmpty()
        ? Optional.empty()
        : Optional.of("JSON that fits " + schema);
  }

  private static boolean allows(JsonNode schema, String type) {
    JsonNode name = TextNode.valueOf(type);
    return schema.path("type").equals(name) || contains(schema.path("type"), name);
  }

  private static boolean contains(JsonNode array, JsonNode value) {
    return array.valueStream().anyMatch(value::equals);
  }
}
