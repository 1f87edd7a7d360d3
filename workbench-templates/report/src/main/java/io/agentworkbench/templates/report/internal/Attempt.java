package io.agentworkbench.templates.report.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Spend;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One delivery of a call, and what became of it. */
final class Attempt {
  private static final Pattern CRITIC = Pattern.compile("@\\d+-critic\\d*(\\.\\d+)?(-turn\\d+)?$");
  private static final Pattern TURN = Pattern.compile("@[^/]*-turn(\\d+)$");

  final Event.CallStarted start;
  final Span span;
  final List<String> activity = new ArrayList<>();

  /** The calls of Java tools that it led to, by id. */
  final Map<String, ToolCall> toolCalls = new LinkedHashMap<>();

  Optional<Event.CallFinished> finish = Optional.empty();
  Optional<Event.AttemptRejected> rejection = Optional.empty();

  /** Why its result no longer counts, if it does not. */
  Optional<String> retirement = Optional.empty();

  Attempt(Event.CallStarted start, Span span) {
    this.start = start;
    this.span = span;
  }

  /** How it ended, in a few words. */
  record Outcome(Tone tone, String words) {}

  Outcome outcome() {
    if (finish.isEmpty() && span.open()) {
      return new Outcome(Tone.BUSY, "running");
    }
    if (finish.filter(ended -> ended.ending() != Event.Ending.INTERRUPTED).isEmpty()) {
      return new Outcome(Tone.IDLE, "interrupted");
    }
    if (rejection.isPresent()) {
      return new Outcome(Tone.WARN, "discarded");
    }
    if (finish.get().failure().isPresent()) {
      return new Outcome(Tone.BAD, "failed");
    }
    if (finish.get().breach().isPresent()) {
      return new Outcome(Tone.WARN, "wrote outside its grant");
    }
    if (retirement.isPresent()) {
      return new Outcome(Tone.IDLE, "no longer counts");
    }
    int exit = start.kind() == StepKind.COMMAND ? value().path("exitCode").asInt() : 0;
    if (exit != 0) {
      return new Outcome(Tone.WARN, "exit code " + exit);
    }
    return new Outcome(
        Tone.GOOD, askedForTools() ? "asked for tools" : isAgent() ? "answered" : "done");
  }

  boolean askedForTools() {
    return isAgent() && value().has("turn");
  }

  /** Its number, if it is a later turn of an agent that calls tools. */
  Optional<String> turn() {
    return TURN.matcher(start.call()).results().map(found -> found.group(1)).findFirst();
  }

  boolean isAgent() {
    return start.kind() == StepKind.AGENT;
  }

  boolean isCritic() {
    return CRITIC.matcher(start.call()).find();
  }

  JsonNode value() {
    return finish.map(Event.CallFinished::value).orElse(NullNode.getInstance());
  }

  Optional<AgentCall> agent() {
    return finish.flatMap(Event.CallFinished::agent);
  }

  Optional<String> role() {
    return Optional.ofNullable(start.request().path("role").textValue());
  }

  /** An agent that is still at work, or was cut short, has used an unknown amount. */
  Spend spend() {
    return isAgent()
        ? Spend.none().plus(agent().map(AgentCall::usage).orElse(Usage.unknown()))
        : Spend.none();
  }

  static Spend spend(Stream<Attempt> attempts) {
    return attempts.map(Attempt::spend).reduce(Spend.none(), Spend::plus);
  }
}
