package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.text.PlainText;
import java.util.HashMap;
import java.util.Map;

/** Shows a run's texts and JSON values, and keeps a page of thousands of them to a usable size. */
final class Values {
  private static final int LONGEST = 200_000;
  private static final int SHORTENED = 1_000;
  private static final int WORTH_SHARING = 400;
  private static final int DEEPEST = 6;
  private static final int MOST_NODES = 400;

  private final Map<String, String> shared = new HashMap<>();
  private final boolean shares;
  private long room;

  /** After {@code room} characters, every further text is cut short. */
  Values(long room, boolean shares) {
    this.shares = shares;
    this.room = room;
  }

  /** A block of text. A long one stands in the page once, and the page's script copies it. */
  Html text(String text) {
    String id = shared.get(text);
    if (id != null) {
      return tag("pre", Html.link(id, "The same text stands elsewhere on this page."))
          .with("data-same", id);
    }
    Html block = tag("pre");
    if (shares && text.length() >= WORTH_SHARING && room > 0) {
      id = "text-" + shared.size();
      shared.put(text, id);
      block.with("id", id);
    }
    int limit = room > 0 ? LONGEST : SHORTENED;
    room -= Math.min(text.length(), limit);
    if (text.length() <= limit) {
      return block.add(text.stripTrailing());
    }
    int head = PlainText.boundary(text, limit / 2);
    int tail = PlainText.boundary(text, text.length() - limit / 2);
    return block.add(
        text.substring(0, head),
        tag("mark", PlainText.count(tail - head, "character") + " left out; the journal has them"),
        text.substring(tail));
  }

  /** A value as nested lists with its strings unescaped or, if it is large, as JSON. */
  Html json(JsonNode value) {
    if (value.isTextual()) {
      return text(value.asText());
    }
    return room <= 0 || size(value, 0) > MOST_NODES
        ? text(value.toPrettyString())
        : tag("div.value", node(value));
  }

  private Object node(JsonNode value) {
    if (value.isObject() && !value.isEmpty()) {
      Html fields = tag("dl");
      value.properties().forEach(field -> fields.term(field.getKey(), node(field.getValue())));
      return fields;
    }
    if (value.isArray() && !value.isEmpty()) {
      return tag("ol", value.valueStream().map(item -> tag("li", node(item))));
    }
    if (!value.isTextual() || value.asText().isEmpty()) {
      return tag("code", value.toString());
    }
    if (value.asText().length() >= WORTH_SHARING) {
      return text(value.asText());
    }
    room -= value.asText().length();
    return tag("span.prose", value.asText());
  }

  private static int size(JsonNode value, int depth) {
    int size = depth > DEEPEST ? MOST_NODES : 1;
    for (var children = value.elements(); children.hasNext() && size <= MOST_NODES; ) {
      size += size(children.next(), depth + 1);
    }
    return size;
  }
}
