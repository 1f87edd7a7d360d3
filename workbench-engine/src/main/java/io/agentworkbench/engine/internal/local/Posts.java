package io.agentworkbench.engine.internal.local;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.interpreter.ReplyRules;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The messages by which anyone reaches a run without holding it: replies, notes, and a request to
 * cancel.
 */
final class Posts {
  static final String CANCEL = "cancel";

  private static final String NOTE = "note-";
  private static final String GIVEN = "given";

  private Posts() {}

  /** Stores a note under the first free number from its own on, and gives that. */
  static int note(Engine engine, String runId, Event.NoteAdded note) {
    for (int number = note.number(); ; number++) {
      Event.NoteAdded numbered = new Event.NoteAdded(number, note.by(), note.text());
      if (engine.store().post(runId, NOTE + number, Json.tree(numbered).toString())) {
        return number;
      }
    }
  }

  /** The notes that have been posted, in order. */
  static List<Event.NoteAdded> notes(Map<String, String> posts) {
    return posts.entrySet().stream()
        .filter(post -> post.getKey().startsWith(NOTE))
        .map(post -> Shape.of(Event.NoteAdded.class).fromJson(Json.parse(post.getValue())))
        .sorted(Comparator.comparingInt(Event.NoteAdded::number))
        .toList();
  }

  /** Stores a reply, if it fits the question and is the first. */
  static void reply(Engine engine, Question question, Reply reply) {
    ReplyRules.requireFit(question, reply, engine.clock().now());
    ObjectNode post = Json.object().put(GIVEN, engine.clock().now().toString());
    post.setAll((ObjectNode) Json.tree(reply));
    if (!engine.store().post(question.runId(), key(question), post.toString())) {
      throw ReplyRules.alreadyAnswered(
          question,
          replyTo(question, engine.store().posts(question.runId())).orElseThrow().reply());
    }
  }

  /** The reply that has been posted to a question, if any. */
  static Optional<Event.QuestionAnswered> replyTo(Question question, Map<String, String> posts) {
    return Optional.ofNullable(posts.get(key(question)))
        .map(
            text -> {
              ObjectNode post = (ObjectNode) Json.parse(text);
              Optional<Instant> given =
                  Optional.ofNullable(post.remove(GIVEN)).map(time -> Instant.parse(time.asText()));
              return new Event.QuestionAnswered(
                  question.id(), Shape.of(Reply.class).fromJson(post), given);
            });
  }

  /**
   * A journal restored from a backup gives out ids again, and an old reply must not fit a new
   * question.
   */
  private static String key(Question question) {
    return question.id()
        + "-"
        + Fingerprint.of(question.step(), question.digest(), question.tree());
  }
}
