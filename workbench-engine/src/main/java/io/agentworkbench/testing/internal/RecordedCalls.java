package io.agentworkbench.testing.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.StepKind;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A journal folded into the last word on each call and question. */
public final class RecordedCalls {
  record Call(
      Event.CallStarted start, Instant began, Duration time, Optional<Event.CallFinished> end) {}

  record Asked(
      Question question, Instant began, Duration time, Optional<Reply> reply, boolean expired) {}

  /** A signal's value, and how long its step waited for it. */
  record Taken(JsonNode value, Duration time) {}

  private static final Set<RunStatus> UNFINISHED = Set.of(RunStatus.SUSPENDED, RunStatus.CANCELLED);

  final String runId;
  final Event.RunStarted start;

  /** The private checkout that the run worked in, if it had one. */
  Optional<String> checkout = Optional.empty();

  final Map<String, Call> calls = new TreeMap<>();
  final Map<String, Asked> questions = new TreeMap<>();
  final Map<String, Taken> signals = new TreeMap<>();
  private final Map<String, Instant> awaited = new HashMap<>();
  final Set<String> runtimes = new LinkedHashSet<>();
  Limits limits;

  private final Map<String, String> rejections = new TreeMap<>();
  private final Map<String, String> askers = new HashMap<>();

  private Optional<Event.RunStopped> stop = Optional.empty();

  public RecordedCalls(List<RunEvent> events) {
    if (events.isEmpty() || !(events.getFirst().event() instanceof Event.RunStarted first)) {
      throw new IllegalArgumentException("it does not begin with the start of a run");
    }

    runId = events.getFirst().runId();
    start = first;
    limits = first.limits();
    events.forEach(entry -> add(entry.event(), entry.time()));
  }

  /** Whether a replay stands in for this call. The others are made again. */
  static boolean replays(Event.CallStarted call) {
    return call.kind() == StepKind.AGENT || call.kind() == StepKind.COMMAND;
  }

  public String runId() {
    return runId;
  }

  public Event.RunStarted start() {
    return start;
  }

  /** Whether the run came to an end or a question by itself, as a replay will. */
  public boolean finished() {
    return stop.filter(last -> !UNFINISHED.contains(last.status())).isPresent();
  }

  private void add(Event event, Instant time) {
    switch (event) {
      case Event.CheckoutChanged changed -> checkout = checkout.or(changed::folder);
      case Event.RunStopped stopped -> stop = Optional.of(stopped);
      case Event.RunResumed resumed -> {
        limits = resumed.limits();
        stop = Optional.empty();
      }
      case Event.CallStarted call when replays(call) -> {
        calls.put(call.call(), new Call(call, time, Duration.ZERO, Optional.empty()));
        rejections.remove(call.call());
        Optional.ofNullable(call.request().get("runtime"))
            .ifPresent(name -> runtimes.add(name.asText()));
      }
      case Event.WaitStarted(Wait wait) when wait.signal().isPresent() ->
          awaited.put(wait.step(), time);
      case Event.CallFinished end when awaited.containsKey(end.call()) ->
          signals.put(
              end.call(),
              new Taken(end.value(), since(requireNonNull(awaited.get(end.call())), time)));
      case Event.CallFinished end ->
          calls.computeIfPresent(
              end.call(),
              (id, call) ->
                  new Call(call.start, call.began, since(call.began, time), Optional.of(end)));
      case Event.AttemptRejected rejected when rejected.byCritic() ->
          rejections.put(rejected.call(), rejected.reason());
      case Event.QuestionAsked asked
          when asked.call().equals(asked.question().step())
              || asked.call().endsWith("approval") -> {
        askers.put(asked.question().id(), asked.call());
        questions.put(
            asked.call(),
            new Asked(asked.question(), time, Duration.ZERO, Optional.empty(), false));
      }
      case Event.QuestionAnswered answered ->
          settle(answered.question(), Optional.of(answered.reply()), time);
      case Event.QuestionClosed closed when closed.cause() == Event.QuestionClosed.Cause.EXPIRED ->
          settle(closed.question(), Optional.empty(), time);
      case Event.Retired retired ->
          Stream.of(calls, questions, rejections, signals)
              .forEach(book -> retired.calls().forEach(book::remove));
      default -> {}
    }
  }

  private void settle(String question, Optional<Reply> reply, Instant time) {
    Optional.ofNullable(askers.get(question))
        .ifPresent(
            asker ->
                questions.computeIfPresent(
                    asker,
                    (id, asked) ->
                        new Asked(
                            asked.question,
                            asked.began,
                            since(asked.began, time),
                            reply,
                            reply.isEmpty())));
  }

  /** A real clock may be set back. */
  private static Duration since(Instant began, Instant now) {
    return now.isBefore(began) ? Duration.ZERO : Duration.between(began, now);
  }

  /** Which calls were made, what critics said and how the run ended, a fact a line. */
  String course() {
    List<String> facts = new ArrayList<>();
    stop.ifPresent(
        last -> {
          facts.add("status: " + last.status());
          last.output().ifPresent(output -> facts.add("output: " + Json.text(output)));
        });
    calls.keySet().forEach(call -> facts.add("call: " + call));
    questions.keySet().forEach(call -> facts.add("question: " + call));
    rejections.forEach((call, reason) -> facts.add("rejected " + call + ": " + reason));
    return String.join("\n", facts);
  }
}
