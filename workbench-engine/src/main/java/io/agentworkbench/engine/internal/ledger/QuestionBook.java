package io.agentworkbench.engine.internal.ledger;

import io.agentworkbench.Reply;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The questions of a run and the replies to them. */
public final class QuestionBook {
  /**
   * A question whose call has not yet used it.
   *
   * @param settled when it was answered or expired
   */
  public record Entry(
      Question question,
      String call,
      long sequence,
      Instant asked,
      @Nullable Reply reply,
      @Nullable Instant settled) {
    /** Whether its call can go on. */
    public boolean ready() {
      return settled != null;
    }

    /** Its reply or its deadline, also if the expiry is not yet on record. */
    Optional<Arrival> arrival(Instant now) {
      return Optional.ofNullable(settled)
          .or(() -> question.deadline().filter(deadline -> !deadline.isAfter(now)))
          .map(time -> new Arrival(time, asked));
    }
  }

  private final Map<String, Entry> byCall = new ConcurrentHashMap<>();
  private final Map<String, String> callsById = new ConcurrentHashMap<>();
  private final Map<String, String> usedByCall = new HashMap<>();
  private final Map<String, RunResult.Replied> replies = new LinkedHashMap<>();
  private final Map<String, Long> lastAsked = new ConcurrentHashMap<>();
  private final AtomicInteger highest = new AtomicInteger();

  QuestionBook() {}

  /** Reserves an id that this run has not used. */
  public String nextId() {
    return "q" + highest.incrementAndGet();
  }

  public @Nullable Entry of(String call) {
    return byCall.get(call);
  }

  /** The sequence number at which the call last asked, or 0. */
  public long lastAsked(String call) {
    return lastAsked.getOrDefault(call, 0L);
  }

  /** With or without a reply, in no order. */
  public Stream<Entry> all() {
    return byCall.values().stream();
  }

  /** Those with a reply or an expiry that their call has not acted on, in the order asked. */
  public List<Entry> ready() {
    return byCall.values().stream()
        .filter(Entry::ready)
        .sorted(Comparator.comparingLong(Entry::sequence))
        .toList();
  }

  public boolean awaitsReply(String id) {
    Entry entry = find(id);
    return entry != null && !entry.ready();
  }

  /** Those that still wait for a reply, in the order asked. */
  public List<Entry> waiting() {
    return byCall.values().stream()
        .filter(entry -> !entry.ready())
        .sorted(Comparator.comparingLong(Entry::sequence))
        .toList();
  }

  public List<Question> open() {
    return waiting().stream().map(Entry::question).toList();
  }

  public List<RunResult.Replied> replies() {
    return List.copyOf(replies.values());
  }

  private @Nullable Entry find(String id) {
    String call = callsById.get(id);
    Entry entry = call == null ? null : byCall.get(call);
    return entry != null && entry.question.id().equals(id) ? entry : null;
  }

  void asked(Event.QuestionAsked asked, long sequence, Instant time) {
    lastAsked.put(asked.call(), sequence);
    Question question = asked.question();
    lapse(usedByCall.remove(asked.call()));
    callsById.put(question.id(), asked.call());
    byCall.put(asked.call(), new Entry(question, asked.call(), sequence, time, null, null));
    highest.accumulateAndGet(Integer.parseInt(question.id().substring(1)), Math::max);
  }

  public void answered(Event.QuestionAnswered answered, Instant recorded) {
    Instant time = answered.given().orElse(recorded);
    Entry entry = find(answered.question());
    if (entry != null) {
      byCall.put(
          entry.call,
          new Entry(
              entry.question, entry.call, entry.sequence, entry.asked, answered.reply(), time));
      replies.put(
          answered.question(),
          new RunResult.Replied(entry.question, answered.reply(), time, false));
    }
  }

  void closed(Event.QuestionClosed closed) {
    Entry entry = find(closed.question());
    if (entry != null && closed.cause() == Event.QuestionClosed.Cause.EXPIRED) {
      byCall.put(
          entry.call,
          new Entry(
              entry.question,
              entry.call,
              entry.sequence,
              entry.asked,
              null,
              entry.question.deadline().orElse(entry.asked)));
    } else if (entry != null) {
      byCall.remove(entry.call);
    }
    if (closed.cause() != Event.QuestionClosed.Cause.EXPIRED) {
      lapse(closed.question());
    }
  }

  void used(String call) {
    // A running agent's questions are asked under its own call, one at a time.
    Entry entry = byCall.remove(call);
    if (entry != null) {
      usedByCall.put(call, entry.question.id());
    }
  }

  void retired(Event.Retired retired) {
    retired.calls().forEach(call -> lapse(usedByCall.remove(call)));
  }

  private void lapse(@Nullable String id) {
    if (id != null) {
      replies.computeIfPresent(
          id, (key, old) -> new RunResult.Replied(old.question(), old.reply(), old.time(), true));
    }
  }
}
