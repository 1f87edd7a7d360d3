package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.QuestionBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import java.time.Instant;
import java.util.List;

/** Which replies a question takes. */
public final class ReplyRules {
  private ReplyRules() {}

  /** The question of this id, if it still waits for a reply. */
  public static Question open(Ledger ledger, String id) {
    QuestionBook questions = ledger.questions();
    for (RunResult.Replied earlier : questions.replies()) {
      if (earlier.question().id().equals(id)) {
        throw alreadyAnswered(earlier.question(), earlier.reply());
      }
    }
    questions.waiting().stream()
        .filter(entry -> entry.question().id().equals(id))
        .forEach(entry -> requireNoRival(questions, entry));
    List<Question> open = questions.open();
    return open.stream()
        .filter(question -> question.id().equals(id))
        .findFirst()
        .orElseThrow(
            () ->
                new ConflictException(
                    "Run '"
                        + ledger.runId()
                        + "' has no open question '"
                        + id
                        + "'. "
                        + (open.isEmpty()
                            ? "It asks nothing now."
                            : "Open: "
                                + Texts.list(open.stream().map(Question::id).toList())
                                + ".")));
  }

  /**
   * An approval and its escalation both look open until the run has acted on the first reply. The
   * sender of a second would be told that it was taken, and the run would go the other way.
   */
  private static void requireNoRival(QuestionBook questions, QuestionBook.Entry asked) {
    for (QuestionBook.Entry other : questions.ready()) {
      Reply first = other.reply();
      if (first != null && (escalates(other, asked) || escalates(asked, other))) {
        throw new ConflictException(
            "%s decides the same as %s, which %s has answered. The first reply stands, and this one was not recorded. If the run still asks once it has gone on, reply again."
                .formatted(name(asked.question()), other.question().id(), first.by()));
      }
    }
  }

  private static boolean escalates(QuestionBook.Entry later, QuestionBook.Entry original) {
    return later.question().approval()
        && StepPaths.within(later.call(), original.call() + "[" + Op.Ask.ESCALATION + "]");
  }

  /** Refuses a reply that is late, or of the wrong kind or shape. */
  public static void requireFit(Question question, Reply reply, Instant now) {
    if (question.deadline().filter(deadline -> !now.isBefore(deadline)).isPresent()) {
      throw new ConflictException(
          name(question)
              + " expired at "
              + question.deadline().get()
              + ", so this reply was not recorded.");
    }
    if (reply.kind() == null || question.approval() == (reply.kind() == Reply.Kind.VALUE)) {
      throw new WorkbenchException(
          name(question)
              + (question.approval()
                  ? " wants an approval: approve it, or ask for changes or clarification."
                  : " wants a value, not an approval."));
    }
    List<String> errors =
        question
            .schema()
            .map(schema -> Schemas.of(Shape.json(schema)).errors(reply.value()))
            .orElse(List.of());
    if (!errors.isEmpty()) {
      throw new WorkbenchException(
          name(question)
              + " cannot take that reply: "
              + String.join("; ", errors)
              + ". It wants "
              + question.schema().orElseThrow()
              + ".");
    }
  }

  public static WorkbenchException alreadyAnswered(Question question, Reply first) {
    return new ConflictException(
        name(question)
            + " was already answered by "
            + first.by()
            + ". The first reply stands, and this one was not recorded.");
  }

  private static String name(Question question) {
    return "Question " + question.id() + " of run '" + question.runId() + "'";
  }
}
