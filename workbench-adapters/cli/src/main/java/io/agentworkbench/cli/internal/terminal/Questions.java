package io.agentworkbench.cli.internal.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.json.TypedValues;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.Question;
import java.util.List;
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
              List<String> lines = TypedValues.readable(value).lines().toList();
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

  /** Text where the question wants text; otherwise JSON, with yes and no for a truth value. */
  public static JsonNode value(Question question, String typed) {
    return TypedValues.read(question.schema(), typed);
  }

  /** A sentence on the form of the reply, unless any text will do. */
  static Optional<String> wanted(Question question) {
    return question
        .schema()
        .filter(any -> !question.approval())
        .flatMap(TypedValues::form)
        .map(form -> "Reply with " + form + ".");
  }
}
