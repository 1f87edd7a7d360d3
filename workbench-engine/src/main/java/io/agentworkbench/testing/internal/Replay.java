package io.agentworkbench.testing.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.engine.internal.interpreter.Performed;
import io.agentworkbench.engine.internal.interpreter.Prompts;
import io.agentworkbench.engine.internal.schema.TurnRecord;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.Wait;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Answers calls from the journal of an earlier run, as long as they ask what was asked then. */
public final class Replay {
  private static final String REDELIVERY = "An earlier delivery of this request was interrupted.";
  private static final String ADVICE = "\nIf the change is meant, record the run again.";

  private final RecordedCalls tape;
  private final Map<String, Map<String, Edit>> edits;
  private final List<Pattern> ignored;

  public Replay(RecordedCalls tape, Map<String, Map<String, Edit>> edits, List<Pattern> ignored) {
    this.edits = edits;
    this.tape = tape;
    this.ignored = ignored;
  }

  String runId() {
    return tape.runId;
  }

  Limits limits() {
    return tape.limits;
  }

  Set<String> runtimes() {
    return tape.runtimes;
  }

  ScriptedCalls.Choice<AgentRequest, AgentResult> agent(Event.CallStarted now, Path workspace) {
    RecordedCalls.Call call = same(now, workspace);
    return choice(
        call,
        (request, end) -> {
          AgentCall facts = end.agent().orElseThrow();
          // An answer that the engine failed, for a missing file, is given again for it to judge
          // anew.
          if (end.failure().isPresent() && !end.value().has("text")) {
            AgentException failure =
                new AgentException(
                    switch (end.failure().get().kind()) {
                      case TRANSIENT -> AgentException.Kind.TRANSIENT;
                      case FATAL -> AgentException.Kind.FATAL;
                      default -> AgentException.Kind.CALL;
                    },
                    end.failure().get().message(),
                    facts.usage());
            throw Performed.retryAfter(end).map(failure::withRetryAfter).orElse(failure);
          }
          return AgentResult.builder()
              .text(end.value().path("text").asText())
              .output(Optional.ofNullable(end.value().get("output")))
              .toolRequests(TurnRecord.in(end.value()).map(TurnRecord::requests).orElse(List.of()))
              .usage(facts.usage())
              .model(facts.model())
              .family(facts.family())
              .session(facts.session())
              .refusedTools(facts.refusedTools())
              .build();
        });
  }

  ScriptedCalls.Choice<Invocation, CommandResult> command(Event.CallStarted now, Path workspace) {
    return choice(
        same(now, workspace),
        (invocation, end) -> {
          if (!end.value().has("exitCode")) {
            throw new IOException(end.failure().map(Failure::message).orElse(""));
          }
          return Shape.of(CommandResult.class).fromJson(end.value());
        });
  }

  /** Empty if the recorded run was left waiting here. */
  Optional<ScriptedCalls.Choice<Question, Reply>> person(
      String asker, Question now, Path workspace) {
    RecordedCalls.Asked asked = tape.questions.get(asker);
    if (asked == null) {
      throw new ScenarioError(
          "The recording has no question from "
              + now.step()
              + ". It asks:\n"
              + Wording.quote(text(now))
              + ADVICE);
    }
    if (!asked.question().digest().equals(now.digest())) {
      requireSame("question", now.step(), text(asked.question()), text(now), workspace);
    }
    return asked.reply().isEmpty() && !asked.expired()
        ? Optional.empty()
        : Optional.of(
            new ScriptedCalls.Choice<Question, Reply>(
                "", Map.of(), asked.time(), asked.reply().map(reply -> question -> reply)));
  }

  /** Empty if the recorded step got none. */
  Optional<ScriptedCalls.Choice<Wait, Object>> signal(String step) {
    return Optional.ofNullable(tape.signals.get(step))
        .map(
            taken ->
                new ScriptedCalls.Choice<Wait, Object>(
                    "", Map.of(), taken.time(), Optional.of(wait -> taken.value())));
  }

  private interface Answer<Q, A> {
    A give(Q request, Event.CallFinished end) throws IOException;
  }

  private <Q, A> ScriptedCalls.Choice<Q, A> choice(RecordedCalls.Call call, Answer<Q, A> answer) {
    return new ScriptedCalls.Choice<Q, A>(
        "",
        edits.getOrDefault(call.start().call(), Map.of()),
        call.time(),
        call.end()
            .filter(end -> end.ending() != Event.Ending.INTERRUPTED)
            .filter(
                end ->
                    end.failure()
                        .filter(failure -> failure.kind() == Failure.Kind.TIMEOUT)
                        .isEmpty())
            .map(end -> request -> answer.give(request, end)));
  }

  /** Fingerprints decide, as they leave out what depends on the runtime; the text explains. */
  private RecordedCalls.Call same(Event.CallStarted now, Path workspace) {
    RecordedCalls.Call call = tape.calls.get(now.call());
    if (call == null) {
      throw new ScenarioError(
          "The recording has no call "
              + now.call()
              + ". It asks:\n"
              + Wording.quote(text(now))
              + ADVICE);
    }
    if (!call.start().fingerprint().equals(now.fingerprint())) {
      requireSame(
          now.kind() == StepKind.AGENT ? "prompt" : "command",
          now.step(),
          text(call.start()),
          text(now),
          workspace);
    }
    return call;
  }

  private void requireSame(String what, String step, String recorded, String now, Path workspace) {
    if (recorded.equals(now)) {
      throw new ScenarioError(
          "The "
              + what
              + " of "
              + step
              + " reads as recorded, but the step's settings have changed: its role, model, commands, images, session or binding to the workspace."
              + ADVICE);
    }
    difference(
            "The " + what + " of " + step + " has changed since it was recorded.",
            recorded,
            now,
            workspace)
        .ifPresent(
            message -> {
              throw new ScenarioError(message);
            });
  }

  private Optional<String> difference(String heading, String recorded, String now, Path workspace) {
    String before = scrub(recorded, tape.checkout.or(tape.start::workspace));
    String after = scrub(now, Optional.of(workspace.toString()));
    return before.equals(after)
        ? Optional.empty()
        : Optional.of(heading + "\n" + Wording.diff("recorded", before, "now", after) + ADVICE);
  }

  private String scrub(String text, Optional<String> workspace) {
    String scrubbed = workspace.map(path -> text.replace(path, "<workspace>")).orElse(text);
    for (Pattern pattern : ignored) {
      scrubbed = pattern.matcher(scrubbed).replaceAll("<ignored>");
    }
    return scrubbed;
  }

  private static String text(Event.CallStarted call) {
    return Stream.concat(
            call.prompt().stream()
                .filter(part -> !part.startsWith(REDELIVERY) && !Prompts.holdsNotes(part)),
            Stream.of("arguments", "schema")
                .filter(call.request()::has)
                .map(name -> name + ": " + Json.text(call.request().get(name))))
        .collect(joining("\n\n"));
  }

  private static String text(Question question) {
    StringBuilder text = new StringBuilder(question.text());
    question
        .shown()
        .forEach(
            (label, value) ->
                text.append("\n").append(label).append(": ").append(Json.text(value)));
    question.schema().ifPresent(schema -> text.append("\nschema: ").append(Json.text(schema)));
    return text.toString();
  }

  /** How a run went otherwise than recorded. One with scripted answers in it is free to. */
  Optional<String> departure(RunOutcome<?> run) {
    if (run.takes().stream()
        .anyMatch(
            take ->
                !take.point().kind().equals("command")
                    || tape.calls.containsKey(take.point().step()))) {
      return Optional.empty();
    }
    return difference(
        "The run went otherwise than recorded.",
        tape.course(),
        new RecordedCalls(run.events()).course(),
        run.folder());
  }
}
