package io.agentworkbench.opentelemetry.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The span of one call of an agent, an action or a program. It is held back after the call, as a
 * critic may yet discard the answer, and then ended at the time when the call ended.
 */
final class Attempt {
  private static final String PROVIDER = "gen_ai.provider.name";
  private static final Map<String, String> PROVIDERS_BY_FAMILY =
      Map.of(
          "claude", "anthropic",
          "gpt", "openai",
          "gemini", "gcp.gen_ai",
          "deepseek", "deepseek",
          "mistral", "mistral_ai",
          "grok", "x_ai");

  /** A runtime may keep anything in a session, even the conversation. Only an id is recorded. */
  private static final Pattern SESSION_ID = Pattern.compile("([\\w-]{1,128})(#[\\d,.]*)?");

  private final Spans spans;
  private final Span span;
  private final StepKind kind;
  private @Nullable Instant finished;
  private boolean interrupted = true;

  private Attempt(Spans spans, Span span, StepKind kind) {
    this.spans = spans;
    this.span = span;
    this.kind = kind;
  }

  /** Empty for the engine's own calls, such as saving a file, of which the step says enough. */
  static Optional<Attempt> start(
      Spans spans, Context parent, Event.CallStarted call, Instant time) {
    AttributesBuilder attributes =
        Attributes.builder()
            .put(Spans.STEP_PATH, call.step())
            .put("workbench.call.id", call.call())
            .put("workbench.call.repeat", call.repeat());
    Optional<String> name =
        switch (call.kind()) {
          case AGENT -> Optional.of(agent(spans, call, attributes));
          case TASK, TOOL ->
              Optional.of(
                  tool(
                      spans,
                      call.request().path("name").asText(),
                      call.key(),
                      call.request().path("input"),
                      attributes));
          case COMMAND -> Optional.of(program(spans, call, attributes));
          default -> Optional.empty();
        };
    return name.map(
        it -> new Attempt(spans, spans.start(it, parent, time, attributes), call.kind()));
  }

  /** An agent's call of a Java tool. */
  static Attempt start(Spans spans, Context parent, ToolCall call, Instant time) {
    AttributesBuilder attributes =
        Attributes.builder().put(Spans.STEP_PATH, call.step()).put("workbench.call.id", call.id());
    // A refused call may name anything, which is the agent's text and no name for a span.
    String name =
        tool(
            spans,
            call.key().isEmpty() ? "(refused)" : call.tool(),
            call.key(),
            call.input(),
            attributes);
    return new Attempt(spans, spans.start(name, parent, time, attributes), StepKind.TOOL);
  }

  void finished(ToolCall call, Instant time) {
    span.setAttribute("workbench.tool.status", call.status().name());
    span.setAllAttributes(spans.text("gen_ai.tool.call.result", call::result));
    spans.status(
        span,
        call.succeeded() ? RunStatus.COMPLETED : RunStatus.FAILED,
        Optional.of(new Failure(call.step(), Failure.Kind.TASK, call.result(), "", true)));
    span.end(time);
  }

  private static String agent(Spans spans, Event.CallStarted call, AttributesBuilder attributes) {
    JsonNode request = call.request();
    String name = request.path("role").asText(Spans.stepId(call.step()));
    String runtime = request.path("runtime").asText();
    Optional<String> model = Optional.ofNullable(request.path("model").textValue());
    model.ifPresent(it -> attributes.put("gen_ai.request.model", it));
    attributes
        .put(Spans.OPERATION, "invoke_agent")
        .put(Spans.AGENT_NAME, name)
        .put(
            PROVIDER,
            model.flatMap(ModelFamilies::of).map(PROVIDERS_BY_FAMILY::get).orElse(runtime))
        .put("gen_ai.output.type", request.has("schema") ? "json" : "text")
        .put("workbench.runtime", runtime)
        .putAll(
            spans.message(
                "gen_ai.input.messages", "user", () -> String.join("\n\n", call.prompt())));
    return "invoke_agent " + name;
  }

  private static String tool(
      Spans spans, String name, String key, JsonNode input, AttributesBuilder attributes) {
    attributes
        .put(Spans.OPERATION, "execute_tool")
        .put("gen_ai.tool.name", name)
        .put("gen_ai.tool.call.id", key)
        .putAll(spans.text("gen_ai.tool.call.arguments", input::toString));
    return "execute_tool " + name;
  }

  private static String program(Spans spans, Event.CallStarted call, AttributesBuilder attributes) {
    JsonNode arguments = call.request().path("arguments");
    String path = arguments.path(0).asText();
    String name = path.substring(path.lastIndexOf('/') + 1);
    attributes
        .put("process.executable.name", name)
        .putAll(spans.text("workbench.command.arguments", arguments::toString));
    return "exec " + name;
  }

  void finished(Event.CallFinished call, Instant time) {
    finished = time;
    interrupted = call.ending() == Event.Ending.INTERRUPTED;
    call.agent().ifPresent(this::facts);
    if (interrupted) {
      return;
    }
    spans.status(
        span, call.failure().isPresent() ? RunStatus.FAILED : RunStatus.COMPLETED, call.failure());
    JsonNode value = call.value();
    if (value.isNull()) {
      return;
    }
    switch (kind) {
      case AGENT ->
          span.setAllAttributes(
              spans.message(
                  "gen_ai.output.messages",
                  "assistant",
                  () ->
                      value.hasNonNull("output")
                          ? value.path("output").toString()
                          : value.path("text").asText()));
      case COMMAND -> span.setAttribute("process.exit.code", value.path("exitCode").asLong());
      default -> span.setAllAttributes(spans.text("gen_ai.tool.call.result", value::toString));
    }
  }

  /** What a runtime did not report is left out, and never written as zero. */
  private void facts(AgentCall agent) {
    agent.model().ifPresent(model -> span.setAttribute("gen_ai.response.model", model));
    agent.family().map(PROVIDERS_BY_FAMILY::get).ifPresent(it -> span.setAttribute(PROVIDER, it));
    agent
        .session()
        .map(SESSION_ID::matcher)
        .filter(Matcher::matches)
        .ifPresent(id -> span.setAttribute("gen_ai.conversation.id", id.group(1)));
    Usage usage = agent.usage();
    usage.inputTokens().ifPresent(it -> span.setAttribute("gen_ai.usage.input_tokens", it));
    usage.outputTokens().ifPresent(it -> span.setAttribute("gen_ai.usage.output_tokens", it));
    usage.costUsd().ifPresent(it -> span.setAttribute("workbench.cost.usd", it.doubleValue()));
  }

  void discarded(Failure why) {
    spans.status(span, RunStatus.FAILED, Optional.of(why));
  }

  /** A call that was cut short takes the status of its step. */
  void end(RunStatus ofStep, Instant now) {
    if (interrupted) {
      spans.status(span, ofStep, Optional.empty());
    }
    span.end(finished == null ? now : finished);
  }
}
