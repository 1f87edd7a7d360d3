package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.Spend;
import io.agentworkbench.run.Wait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a step's row opens on: its failures, and each attempt with request, result and reasons. */
record StepDetails(Values values, Gates gates, Map<String, String> artifactIds) {
  Html of(Step step) {
    Html body = tag("div.body");
    body.add(
        tag(
            "p.quiet",
            tag("code", StepPaths.display(step.path)),
            " · " + PlainText.words(step.kind) + " · " + PlainText.words(step.status)));
    step.failures.forEach(failure -> body.add(failure(failure)));
    int number = 0;
    for (Attempt attempt : step.attempts) {
      number += attempt.isCritic() || attempt.turn().isPresent() ? 0 : 1;
      String title = attempt.isCritic() ? "Critic of attempt " + number : "Attempt " + number;
      body.add(
          attempt(step, attempt, title + attempt.turn().map(turn -> ", turn " + turn).orElse("")));
    }
    Set<String> files = new HashSet<>();
    for (RunEvent note : step.notes) {
      switch (note.event()) {
        case Event.GateChecked(GateResult gate) ->
            body.add(tag("h4", "Checked ", Html.time(note.time())), gates.rules(gate));
        case Event.WaitStarted(Wait wait) ->
            body.add(tag("p", "From ", Html.time(wait.since()), ": ", StatusSection.awaited(wait)));
        case Event.CallFinished end when step.kind == StepKind.SIGNAL ->
            body.add(tag("h4", "Taken ", Html.time(note.time())), values.json(end.value()));
        case Event.CallFinished end when step.kind == StepKind.RACE ->
            body.add(
                tag(
                    "p",
                    "Won by ",
                    tag("b", end.value().asText()),
                    " at ",
                    Html.time(note.time())));
        case Event.CallFinished end -> body.add(tag("p", "Woke at ", Html.time(note.time())));
        case Event.QuestionAsked asked ->
            body.add(
                tag("p", "Asked: ")
                    .add(
                        Html.link(
                            Questions.id(asked.question()),
                            Formats.gist(asked.question().text(), 200))));
        case Event.ArtifactSaved(Artifact artifact) when files.add(artifact.path()) ->
            body.add(
                tag(
                    "p",
                    "Wrote ",
                    Html.link(
                        artifactIds.getOrDefault(artifact.path(), "artifacts"), artifact.path())));
        case Event.MessagePosted message ->
            body.add(tag("h4", "Message"), values.text(message.text()));
        default -> {}
      }
    }
    return body;
  }

  private Html failure(Failure failure) {
    return tag(
        "div.notice." + StatusSection.tone(failure).css(),
        tag("b", StatusSection.cause(failure)),
        values.text(failure.message()),
        folded("Detail", failure.detail()));
  }

  private Html attempt(Step step, Attempt attempt, String title) {
    Attempt.Outcome outcome = attempt.outcome();
    Html part =
        tag(
            "div.attempt",
            tag("h3", title, Html.pill(outcome.tone(), outcome.words())),
            tag("p.quiet", String.join(" · ", facts(attempt))));
    attempt.rejection.ifPresent(
        rejection ->
            part.add(
                notice(
                    Tone.WARN,
                    (rejection.byCritic() ? "Rejected by a critic" : "Did not fit its schema")
                        + (rejection.retried() ? "" : ", with no retry left"),
                    rejection.reason())));
    if (outcome.words().equals("no longer counts")) {
      part.add(attempt.retirement.map(why -> tag("p", why)));
    }
    attempt
        .finish
        .flatMap(Event.CallFinished::failure)
        .filter(own -> step.failures.stream().noneMatch(it -> it.message().equals(own.message())))
        .ifPresent(failure -> part.add(failure(failure)));
    attempt
        .finish
        .flatMap(Event.CallFinished::breach)
        .map(breach -> String.join("\n", breach.paths()))
        .ifPresent(paths -> part.add(notice(Tone.WARN, "Changed outside its grant", paths)));
    attempt
        .agent()
        .map(call -> String.join("\n", call.refusedTools()))
        .filter(tools -> !tools.isEmpty())
        .ifPresent(tools -> part.add(notice(Tone.IDLE, "Refused tool calls", tools)));
    return part.add(
        request(attempt),
        folded("Activity", String.join("\n", attempt.activity))
            .map(fold -> fold.flag("open", outcome.tone() == Tone.BUSY)),
        result(attempt),
        attempt.toolCalls.values().stream().map(this::toolCall),
        attempt.finish.flatMap(finish -> folded("Standard error", finish.stderr())));
  }

  private Html toolCall(ToolCall call) {
    Tone tone =
        call.succeeded()
            ? Tone.GOOD
            : call.status() == ToolCall.Status.FAILED ? Tone.BAD : Tone.WARN;
    return tag(
        "div",
        tag("h4", "Tool " + call.tool() + " ", Html.pill(tone, PlainText.words(call.status()))),
        values.json(call.input()),
        folded("What the agent was told", call.result()));
  }

  private static List<String> facts(Attempt attempt) {
    List<String> facts = new ArrayList<>(List.of(Formats.time(attempt.span.length())));
    if (attempt.isAgent()) {
      JsonNode request = attempt.start.request();
      Spend spend = attempt.spend();
      attempt.role().ifPresent(role -> facts.add("role " + role));
      facts.add("runtime " + request.path("runtime").asText());
      facts.add("model " + attempt.agent().flatMap(AgentCall::model).orElse("not reported"));
      facts.add(
          "tokens %s in, %s out"
              .formatted(
                  Formats.tokens(spend.inputTokens(), spend),
                  Formats.tokens(spend.outputTokens(), spend)));
      facts.add("cost " + Formats.cost(spend));
      if (request.path("readOnly").asBoolean()) {
        facts.add("read-only");
      }
      attempt.agent().flatMap(AgentCall::session).ifPresent(id -> facts.add("session " + id));
    }
    if (attempt.start.repeat()) {
      facts.add("delivered again");
    }
    return facts;
  }

  private Optional<Html> request(Attempt attempt) {
    JsonNode request = attempt.start.request();
    return switch (attempt.start.kind()) {
      case AGENT ->
          Optional.of(
              Html.fold(
                  "Prompt", tag("div.parts", attempt.start.prompt().stream().map(values::text))));
      case COMMAND ->
          Optional.of(
              values.text(
                  request
                      .path("arguments")
                      .valueStream()
                      .map(word -> word.asText().matches("[^\\s\"']+") ? word.asText() : "" + word)
                      .collect(joining(" ", "$ ", ""))));
      case TASK, TOOL -> Optional.of(Html.fold("Input", values.json(request.path("input"))));
      default -> Optional.empty();
    };
  }

  private List<Html> result(Attempt attempt) {
    JsonNode value = attempt.value();
    if (value.isNull() || attempt.start.kind() == StepKind.ARTIFACT) {
      return List.of();
    }
    return switch (attempt.start.kind()) {
      case AGENT ->
          attempt.askedForTools()
              ? folded("Its text", value.path("text").asText()).stream().toList()
              : answer(value);
      case COMMAND ->
          value.path("output").asText().isBlank()
              ? List.of()
              : List.of(tag("h4", "Output"), values.json(value.path("output")));
      case SCRIPT -> List.of(tag("h4", "Result"), values.json(value.path("output")));
      default -> List.of(tag("h4", "Result"), values.json(value));
    };
  }

  private List<Html> answer(JsonNode value) {
    String text = value.path("text").asText();
    JsonNode output = value.path("output");
    List<Html> parts = new ArrayList<>(List.of(tag("h4", "Answer")));
    if (output.isMissingNode()) {
      parts.add(text.isBlank() ? tag("p.quiet", "It was empty.") : values.text(text));
    } else {
      parts.add(values.json(output));
      if (!text.equals(output.toString())) {
        folded("Its text", text).ifPresent(parts::add);
      }
    }
    return parts;
  }

  private Html notice(Tone tone, String title, String text) {
    return tag("div.notice." + tone.css(), tag("b", title), values.text(text));
  }

  private Optional<Html> folded(String title, String text) {
    return text.isBlank() ? Optional.empty() : Optional.of(Html.fold(title, values.text(text)));
  }
}
