package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gets valid answers for a step, and records whether it goes on after one is turned down. */
record Attempts(Site site) {
  private static final int FEEDBACK_SIZE = 32 * 1024;

  /** A call, and its valid answer unless it failed. */
  record Answer(Object value, Event.CallFinished call) {}

  static Optional<JsonNode> schema(Shape<?> shape) {
    return Answers.isText(shape) ? Optional.empty() : Optional.of(Schemas.of(shape).json());
  }

  /**
   * Asks until the answer is valid. What the journal says of an answer stands, whatever reading it
   * today would give.
   *
   * @param judged for a critic, the call whose answer it judges
   */
  Answer ask(
      AgentCalls calls,
      Toolbox toolbox,
      String id,
      Brief first,
      Shape<?> shape,
      @Nullable String judged) {
    Brief brief = first;
    for (int repairs = 0; ; repairs++) {
      String attempt = repairs == 0 ? id : id + "." + repairs;
      Predicate<CallBook.Entry> fits =
          earlier ->
              rejection(earlier.started() == null ? attempt : earlier.started().call()) != null
                  || RecordMatching.readable(earlier, raw -> Answers.read(shape, raw));
      Event.CallFinished call =
          toolbox.tools().isEmpty() && (judged != null || !Conversation.hasBegun(site, attempt))
              ? calls.obtain(attempt, brief, fits)
              : new Conversation(site, toolbox).obtain(calls, attempt, brief, fits);
      if (call.failure().isPresent()) {
        return new Answer(Interpreter.NOTHING, call);
      }
      Event.AttemptRejected decided = rejection(call.call());
      String errors;
      try {
        if (decided == null || decided.byCritic() || !decided.retried()) {
          return new Answer(
              Answers.read(
                  shape, call.value(), () -> site.pass.scheduler.applies("answers-in-prose")),
              call);
        }
        errors = decided.reason();
      } catch (IllegalArgumentException invalid) {
        errors = String.valueOf(invalid.getMessage());
      }
      if (decided == null
          && judged != null
          && (rejection(judged) != null || !site.applies("critics-are-asked-again " + attempt))) {
        return new Answer(Json.tree(Map.of("pass", false, "reason", errors)), call);
      }
      brief = repair(first, repairs, call, errors);
    }
  }

  private Event.@Nullable AttemptRejected rejection(String call) {
    return site.pass.ledger.calls().rejection(call, site.strand.after);
  }

  /** The brief that sends an invalid answer back, if it may be once more. */
  private Brief repair(Brief first, int repairs, Event.CallFinished call, String errors) {
    if (!retried(call, false, errors, () -> repairs < site.pass.limits.answerRepairs())) {
      throw site.stop(
          Failure.Kind.INVALID_ANSWER,
          (first.judges() ? "its critic gave no readable verdict in " : "no valid answer in ")
              + (repairs + 1)
              + (repairs == 0 ? " try: " : " tries: ")
              + Texts.clip(errors, 2_000),
          Answers.text(call.value()));
    }
    // The critic's reason must outlive a malformed answer to it.
    String reason =
        first
            .feedback()
            .map(
                earlier ->
                    errors + "\n\nThe attempt before it was rejected because: " + earlier.reason())
            .orElse(errors);
    return first.with(feedback(false, call, reason));
  }

  static Brief.Feedback feedback(boolean byCritic, Event.CallFinished call, String reason) {
    return new Brief.Feedback(
        byCritic,
        Texts.clip(Answers.text(call.value()), FEEDBACK_SIZE),
        Texts.clip(reason, FEEDBACK_SIZE));
  }

  /**
   * Whether the step goes on after a rejection. The decision is recorded, as items race for
   * retries.
   */
  boolean retried(Event.CallFinished call, boolean byCritic, String reason, BooleanSupplier grant) {
    CallBook book = site.pass.ledger.calls();
    Event.AttemptRejected decided = book.rejection(call.call(), site.strand.after);
    if (decided != null) {
      return decided.retried();
    }
    site.goLive();
    boolean granted = grant.getAsBoolean() || book.reopened(call.call());
    site.pass.effects.record(
        new Event.AttemptRejected(call.call(), site.path, byCritic, Texts.detail(reason), granted));
    return granted;
  }
}
