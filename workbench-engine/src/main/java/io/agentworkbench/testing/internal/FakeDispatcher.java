package io.agentworkbench.testing.internal;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides what each scripted call of one run does, and keeps count across a crash. */
final class FakeDispatcher {
  /** A call that has had its turn. Until its end is on record, a crash gives the turn back. */
  private record Entry(ScriptedChoice take, ScriptedCalls<?, ?> part, String key) {}

  private final Map<ScriptedChoice.Point, Integer> plan;
  private final SimulatedTime timeline;
  private final Map<String, List<Entry>> lanes = new HashMap<>();
  private final Map<String, Event.CallStarted> started = new HashMap<>();
  private final Map<String, Event.CallStarted> open = new HashMap<>();
  private final Map<String, String> askers = new HashMap<>();
  private final Set<String> toolKeys = new HashSet<>();
  private final List<Entry> unrecorded = new ArrayList<>();

  /** A call takes the choice that the plan has for it, or else its first. */
  FakeDispatcher(Map<ScriptedChoice.Point, Integer> plan, SimulatedTime timeline) {
    this.plan = plan;
    this.timeline = timeline;
  }

  synchronized <Q, A> ScriptedCalls.Choice<Q, A> choose(
      ScriptedCalls<Q, A> part, String kind, String step, String key) {
    List<Entry> lane = lanes.computeIfAbsent(ScriptedCalls.lane(step), unused -> new ArrayList<>());
    List<ScriptedCalls.Choice<Q, A>> choices =
        part.after((int) lane.stream().filter(entry -> entry.part.equals(part)).count());
    long earlier =
        lane.stream()
            .map(entry -> entry.take.point())
            .filter(point -> point.step().equals(step) && point.kind().equals(kind))
            .count();
    ScriptedChoice.Point point = new ScriptedChoice.Point(step, kind, (int) earlier + 1);
    int number = Math.min(plan.getOrDefault(point, 0), choices.size() - 1);
    ScriptedCalls.Choice<Q, A> choice = choices.get(number);
    Entry entry =
        new Entry(
            new ScriptedChoice(point, timeline.beat(), number, choices.size(), choice.label()),
            part,
            key);
    lane.add(entry);
    if (started.containsKey(key) || toolKeys.contains(key)) {
      unrecorded.add(entry);
    }
    return choice;
  }

  /** Takes in an event that has reached the journal. */
  synchronized void recorded(Event event) {
    switch (event) {
      case Event.CallStarted call -> {
        started.put(call.key(), call);
        open.put(call.call(), call);
      }
      case Event.CallFinished call ->
          Optional.ofNullable(open.remove(call.call()))
              .ifPresent(start -> unrecorded.removeIf(entry -> entry.key.equals(start.key())));
      case Event.ToolStarted(ToolCall call) -> toolKeys.add(call.key());
      case Event.ToolFinished(ToolCall call) ->
          unrecorded.removeIf(entry -> entry.key.equals(call.key()));
      case Event.QuestionAsked asked -> askers.put(asked.question().id(), asked.call());
      default -> {}
    }
  }

  /** Gives a call that is about to be interrupted its turn back. */
  synchronized void giveBack(String step, String key) {
    List<Entry> lane = requireNonNull(lanes.get(ScriptedCalls.lane(step)));
    Entry last =
        lane.reversed().stream().filter(entry -> entry.key.equals(key)).findFirst().orElseThrow();
    lane.remove(last);
    unrecorded.remove(last);
  }

  synchronized void crashed() {
    unrecorded.forEach(
        entry ->
            requireNonNull(lanes.get(ScriptedCalls.lane(entry.take.point().step()))).remove(entry));
    unrecorded.clear();
  }

  /** The record of the call with this idempotency key. A script's own programs have none. */
  synchronized Optional<Event.CallStarted> start(String key) {
    return Optional.ofNullable(started.get(key));
  }

  /** Whether this is the idempotency key of an agent's tool call. */
  synchronized boolean isTool(String key) {
    return toolKeys.contains(key);
  }

  /** The call on whose behalf a question is asked. */
  synchronized String asker(Question question) {
    return askers.getOrDefault(question.id(), question.step());
  }

  synchronized List<ScriptedChoice> takes() {
    return lanes.values().stream()
        .flatMap(List::stream)
        .map(Entry::take)
        .sorted(
            Comparator.comparingLong(ScriptedChoice::beat)
                .thenComparing(take -> take.point().step()))
        .toList();
  }
}
