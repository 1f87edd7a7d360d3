package io.agentworkbench.mcp.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Question;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Questions as elicitation forms, and filled forms as replies. No field has a default, so that
 * submitting a form untouched grants nothing.
 */
final class QuestionForms {
  private static final String DECISION = "decision";
  private static final String COMMENT = "comment";
  private static final String ANSWER = "answer";
  private static final String APPROVE = "Approve";
  private static final String CHANGES = "Ask for changes";
  private static final String CLARIFICATION = "Ask for clarification";
  private static final String ALLOW = "Allow";
  private static final int MAX_SHOWN = 20_000;
  private static final Set<String> FIELD_TYPES = Set.of("string", "boolean", "integer", "number");

  /** What is about to run, where the part left out could be the one that matters. */
  private static final Set<String> SHOWN_WHOLE = Set.of("plan", "script", "args", "input");

  private QuestionForms() {}

  /** {@code problem} says what was wrong with the last reply, or is empty. */
  static ElicitFormRequest of(Question question, String problem) {
    StringJoiner message = new StringJoiner("\n");
    if (!problem.isEmpty()) {
      message.add(problem).add("");
    }
    message.add(question.text());
    question
        .shown()
        .forEach(
            (label, value) -> {
              String text = value.isTextual() ? value.asText() : value.toPrettyString();
              message.add("").add(label + ":");
              (SHOWN_WHOLE.contains(label) ? text : McpJson.clip(text, MAX_SHOWN))
                  .lines()
                  .forEach(line -> message.add("| " + line));
            });
    message
        .add("")
        .add(
            "Question %s of run %s, from %s."
                .formatted(question.id(), question.runId(), StepPaths.display(question.step())));
    question.deadline().ifPresent(deadline -> message.add("Open until " + deadline + "."));

    ObjectNode fields = Json.object();
    if (question.approval()) {
      fields.set(DECISION, choice(APPROVE, CHANGES, CLARIFICATION));
      fields.putObject(COMMENT).put("type", "string").put("title", "Comment");
    } else {
      fields.set(ANSWER, field(question.schema().orElseThrow()).put("title", "Answer"));
    }
    return form(message.toString(), fields);
  }

  static ElicitFormRequest consent(String request) {
    return form(request, Json.object().set(DECISION, choice("Refuse", ALLOW)));
  }

  static boolean consented(JsonNode filled) {
    return filled.path(DECISION).asText().equals(ALLOW);
  }

  /**
   * Reads a submitted form.
   *
   * @throws WorkbenchException saying what to mend, in words for the person
   */
  static Reply reply(Question question, JsonNode filled, String by) {
    if (!question.approval()) {
      return new Reply(Reply.Kind.VALUE, value(question.schema().orElseThrow(), filled), by);
    }
    Reply.Kind kind =
        switch (filled.path(DECISION).asText()) {
          case APPROVE -> Reply.Kind.APPROVED;
          case CHANGES -> Reply.Kind.CHANGES_WANTED;
          case CLARIFICATION -> Reply.Kind.CLARIFICATION_WANTED;
          default -> throw new WorkbenchException("Choose a decision.");
        };
    String comment = filled.path(COMMENT).asText("");
    if (kind != Reply.Kind.APPROVED && comment.isBlank()) {
      throw new WorkbenchException("Say in the comment what you want.");
    }
    return new Reply(kind, TextNode.valueOf(comment), by);
  }

  private static JsonNode value(JsonNode schema, JsonNode filled) {
    if (!filled.hasNonNull(ANSWER)) {
      throw new WorkbenchException("Fill in the answer.");
    }
    JsonNode value = filled.path(ANSWER);
    if (!fitsAField(schema) && value.isTextual() && McpJson.misfit(schema, value).isPresent()) {
      try {
        value =
            McpJson.JSON
                .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(value.asText());
      } catch (JsonProcessingException e) {
        throw new WorkbenchException("That is not JSON: " + e.getOriginalMessage(), e);
      }
    }
    Optional<String> problem = McpJson.misfit(schema, value);
    if (problem.isPresent()) {
      throw new WorkbenchException("That answer does not fit. " + problem.get());
    }
    return value;
  }

  /** A form's fields are flat, so anything else is typed as JSON. */
  private static ObjectNode field(JsonNode schema) {
    if (!fitsAField(schema)) {
      return Json.object().put("type", "string").put("description", "JSON that fits " + schema);
    }
    ObjectNode field = schema.deepCopy();
    return field.retain(
        "type", "description", "enum", "minimum", "maximum", "minLength", "maxLength");
  }

  private static boolean fitsAField(JsonNode schema) {
    String type = schema.path("type").asText();
    return FIELD_TYPES.contains(type) && (type.equals("string") || !schema.has("enum"));
  }

  private static ObjectNode choice(String... options) {
    ObjectNode field = Json.object().put("type", "string").put("title", "Decision");
    Stream.of(options).forEach(field.putArray("enum")::add);
    return field;
  }

  /** The first field is the required one. */
  private static ElicitFormRequest form(String message, ObjectNode fields) {
    ObjectNode schema = Json.object().put("type", "object").set("properties", fields);
    schema.putArray("required").add(fields.fieldNames().next());
    // With escapes and direction marks, an agent's text could redraw the dialog.
    return ElicitFormRequest.builder(PlainText.visible(message), Json.map(schema)).build();
  }
}
