package io.agentworkbench.server.internal.pages;

import static io.agentworkbench.templates.report.internal.Html.tag;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.server.internal.pages.Field.Kind;
import io.agentworkbench.templates.report.internal.Formats;
import io.agentworkbench.templates.report.internal.Html;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fields for a JSON Schema, and the value of what was typed into them. What has no field of its
 * own is typed as JSON. Whether the value fits, the engine decides.
 */
final class SchemaForm {
  private static final int MOST_RADIOS = 6;

  private final Field top;

  /** The label is that of the only field, if the schema is not of an object. */
  SchemaForm(JsonNode schema, String label) {
    top = Field.of(schema, label);
  }

  /** What must be given comes first, and the rest is folded away. */
  List<Html> html() {
    if (top.kind() != Kind.GROUP) {
      return List.of(html(top, true));
    }
    List<Html> first = new ArrayList<>();
    List<Html> rest = new ArrayList<>();
    top.members()
        .forEach(
            (key, field) ->
                (field.wanted() || key.equals("goal") ? first : rest).add(html(field, true)));
    if (first.isEmpty() || rest.size() < 3) {
      first.addAll(rest);
    } else {
      first.add(Html.fold("More options", rest));
    }
    return first;
  }

  private static Html html(Field field, boolean inNeededGroup) {
    boolean required = inNeededGroup && field.needsTyping();
    String hint =
        field.schema().path("description").asText()
            + (field.kind() == Kind.LINES ? " One on each line." : "")
            + (field.kind() == Kind.JSON ? " As JSON." : "");
    List<Html> caption = List.of(tag("b", field.label()), tag("small", hint.strip()));
    return switch (field.kind()) {
      case GROUP ->
          tag("fieldset.field.members", tag("legend", caption))
              .add(field.members().values().stream().map(member -> html(member, required)));
      case CHOICE -> choice(field, caption, required);
      case SWITCH ->
          tag(
              "label.field",
              control("input", field, false).with("type", "checkbox").with("value", "true"),
              caption);
      case NUMBER ->
          tag(
              "label.field",
              caption,
              control("input", field, required)
                  .with("type", "number")
                  .with("step", field.isWhole() ? "1" : "any"));
      case TEXT, LINES, JSON, ANYTHING -> {
        boolean main = field.name().equals("v") || field.label().equals("Goal");
        yield tag(
            "label.field",
            caption,
            control("textarea", field, required).with("rows", main ? "4" : "1"));
      }
    };
  }

  private static Html control(String tag, Field field, boolean required) {
    Html control = tag(tag).with("name", field.name()).flag("required", required);
    JsonNode usual = field.schema().path("default");
    return usual.isTextual() || usual.isNumber()
        ? control.with("placeholder", usual.asText())
        : control;
  }

  private static Html choice(Field field, List<Html> caption, boolean required) {
    List<String> texts =
        field.choices().stream()
            .map(it -> it.isBoolean() ? (it.asBoolean() ? "Yes" : "No") : Json.text(it))
            .toList();
    Stream<Integer> all = IntStream.range(0, texts.size()).boxed();
    if (!required || texts.size() > MOST_RADIOS) {
      Html select =
          control("select", field, required)
              .add(tag("option").with("value", ""))
              .add(all.map(i -> tag("option", texts.get(i)).with("value", "" + i)));
      return tag("label.field", caption, select);
    }
    return tag("fieldset.field", tag("legend", caption))
        .add(
            all.map(
                i ->
                    tag(
                        "label.choice",
                        control("input", field, true).with("type", "radio").with("value", "" + i),
                        texts.get(i))));
  }

  /** The value of a filled form. */
  JsonNode value(Map<String, String> filled) {
    return value(top, filled).orElseGet(NullNode::getInstance);
  }

  private static Optional<JsonNode> value(Field field, Map<String, String> filled) {
    String typed = filled.getOrDefault(field.name(), "").replace("\r\n", "\n").strip();
    boolean empty =
        filled.entrySet().stream()
            .filter(it -> (it.getKey() + ".").startsWith(field.name() + "."))
            .allMatch(it -> it.getValue().isBlank());
    if (empty && (!field.wanted() || field.nullable())) {
      return field.wanted() ? Optional.of(NullNode.getInstance()) : Optional.empty();
    }
    if (empty && field.needsTyping() && field.kind() != Kind.GROUP) {
      throw mistake(field, "is empty. Fill it in.");
    }
    return Optional.of(
        switch (field.kind()) {
          case GROUP -> {
            ObjectNode object = Json.object();
            field
                .members()
                .forEach(
                    (key, member) -> value(member, filled).ifPresent(it -> object.set(key, it)));
            yield object;
          }
          case CHOICE -> {
            if (!typed.matches("\\d{1,6}") || Integer.parseInt(typed) >= field.choices().size()) {
              throw mistake(field, "has no such choice. Reload the page.");
            }
            yield field.choices().get(Integer.parseInt(typed));
          }
          case SWITCH -> BooleanNode.TRUE;
          case TEXT -> new TextNode(typed);
          case LINES ->
              Json.tree(typed.lines().filter(line -> !line.isBlank()).map(String::strip).toList());
          // A browser sends ".5" and "007" as they were typed.
          case NUMBER ->
              json(typed.replaceFirst("^(-?)0*(?=\\d)", "$1").replaceFirst("^(-?)\\.", "$10."))
                  .filter(JsonNode::isNumber)
                  .orElseThrow(() -> mistake(field, "is not a number."));
          case JSON -> {
            String wanted = Formats.gist(field.schema().toString(), 400);
            yield json(typed).orElseThrow(() -> mistake(field, "is not JSON. It wants " + wanted));
          }
          case ANYTHING ->
              json(typed).filter(JsonNode::isContainerNode).orElse(new TextNode(typed));
        });
  }

  private static WorkbenchException mistake(Field field, String what) {
    return new WorkbenchException("'" + field.label() + "' " + what);
  }

  private static Optional<JsonNode> json(String typed) {
    try {
      return Optional.of(Json.read(typed));
    } catch (JsonProcessingException notJson) {
      return Optional.empty();
    }
  }
}
