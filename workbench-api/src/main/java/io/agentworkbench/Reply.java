package io.agentworkbench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.internal.json.Json;

/**
 * What a person said to a question.
 *
 * @param value the value asked for or, for an approval, the comment
 * @param by who replied, as the host knows them
 */
public record Reply(Kind kind, JsonNode value, String by) {
  /** {@code VALUE} answers an ask step; the others answer an approval. */
  public enum Kind {
    VALUE,
    APPROVED,
    CHANGES_WANTED,
    CLARIFICATION_WANTED
  }

  public Reply {
    // A host may bind a request's JSON to this record, and parts can then be missing.
    if (by == null || by.isBlank()) {
      throw new IllegalArgumentException("A reply must say who gave it: pass a name as 'by'.");
    }
    if (kind != Kind.VALUE && (value == null || value.isNull())) {
      value = TextNode.valueOf("");
    }
  }

  /** Answers an ask step. The value is sent as JSON, and must fit the question's schema. */
  public static Reply value(String by, Object value) {
    return new Reply(Kind.VALUE, Shape.toJson(value), by);
  }

  /** Gives an approval. */
  public static Reply approve(String by) {
    return new Reply(Kind.APPROVED, TextNode.valueOf(""), by);
  }

  /** Withholds an approval, saying what must change. */
  public static Reply requestChanges(String by, String changes) {
    return new Reply(Kind.CHANGES_WANTED, TextNode.valueOf(changes), by);
  }

  /** Withholds an approval, with a question of the person's own. */
  public static Reply requestClarification(String by, String question) {
    return new Reply(Kind.CLARIFICATION_WANTED, TextNode.valueOf(question), by);
  }

  /** Whether it gives an approval. */
  public boolean approved() {
    return kind == Kind.APPROVED;
  }

  /** The value as text: a string as it is, anything else as JSON. */
  public String text() {
    return Json.text(value);
  }
}
