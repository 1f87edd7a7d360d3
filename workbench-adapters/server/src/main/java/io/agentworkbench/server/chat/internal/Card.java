package io.agentworkbench.server.chat.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.agentworkbench.Reply;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.json.TypedValues;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.chat.Channel.Button;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A question as messages, and the buttons below the last of them. */
record Card(List<String> messages, List<Button> buttons) {
  private static final String APPROVE = "approve";
  private static final String REFUSE = "refuse";
  private static final int MOST_CHOICES = 8;

  static Card of(RunResult<?> run, Question question, int longestText) {
    Letter letter = new Letter(longestText);
    letter.say(
        "Run %s asks for %s:"
            .formatted(run.runId(), question.approval() ? "an approval" : "an answer"));
    letter.quote(question.text());
    question
        .shown()
        .forEach(
            (label, value) -> letter.say("").quote(label + ":").quote(TypedValues.readable(value)));
    if (question.approval()) {
      run.evidence().ifPresent(evidence -> letter.say("Evidence:").quote(evidence));
      // Whoever approves the work must know how it was steered.
      run.notes().forEach(note -> letter.say("Steered by " + note.by() + ":").quote(note.text()));
    } else {
      question
          .schema()
          .flatMap(TypedValues::form)
          .ifPresent(form -> letter.say("It wants:").quote(form));
    }
    question.deadline().ifPresent(end -> letter.say("Open until " + end + "."));
    String shown = Desk.shown(question) + ":" + run.notes().size() + ":";
    List<Button> buttons = new ArrayList<>();
    if (!question.approval()) {
      List<JsonNode> choices = letter.isWhole() ? choices(question) : List.of();
      IntStream.range(0, choices.size())
          .forEach(i -> buttons.add(new Button(label(choices.get(i)), shown + i)));
      return new Card(letter.messages("To answer, reply to this message."), buttons);
    }
    if (letter.isWhole()) {
      buttons.add(new Button("Approve", shown + APPROVE));
    }
    buttons.add(new Button("Refuse", shown + REFUSE));
    return new Card(
        letter.messages(
            (letter.isWhole() ? "" : "It can be approved only there. ")
                + "To ask for changes, reply to this message."),
        buttons);
  }

  /** How many notes the run had when the message with this button was made. */
  static int notesShown(String data) {
    return Integer.parseInt(data.substring(data.indexOf(':') + 1, data.lastIndexOf(':')));
  }

  /** What a button of this question means. */
  static Reply reply(Question question, String data, String by) {
    String action = data.substring(data.lastIndexOf(':') + 1);
    return switch (action) {
      case APPROVE -> Reply.approve(by);
      case REFUSE -> Reply.requestChanges(by, "Refused, with no reason given.");
      default -> Reply.value(by, choices(question).get(Integer.parseInt(action)));
    };
  }

  private static List<JsonNode> choices(Question question) {
    JsonNode schema = question.schema().orElseGet(Json::object);
    if (schema.path("type").asText().equals("boolean")) {
      return List.of(BooleanNode.TRUE, BooleanNode.FALSE);
    }
    List<JsonNode> all = schema.path("enum").valueStream().toList();
    // A label that is cut, or blank, would not say what it stands for.
    return all.size() <= MOST_CHOICES
            && all.stream().allMatch(choice -> label(choice).matches("\\S.{0,29}"))
        ? all
        : List.of();
  }

  private static String label(JsonNode choice) {
    if (choice.isBoolean()) {
      return choice.booleanValue() ? "Yes" : "No";
    }
    return PlainText.visible(Json.text(choice));
  }
}
