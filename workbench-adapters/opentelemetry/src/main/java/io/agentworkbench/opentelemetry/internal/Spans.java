package io.agentworkbench.opentelemetry.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunStatus;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Starts the spans of one run, and is the one door by which its text gets into them.
 *
 * @param content whether text from users, files and agents is recorded
 */
public record Spans(Tracer tracer, String runId, Map<String, String> labels, boolean content) {
  static final String OPERATION = "gen_ai.operation.name";
  static final String AGENT_NAME = "gen_ai.agent.name";
  static final String STATUS = "workbench.status";
  static final String STEP_PATH = "workbench.step.path";
  private static final int MAX_TEXT = 32_768;

  Span start(String name, Context parent, Instant time, AttributesBuilder attributes) {
    labels.forEach((label, value) -> attributes.put("workbench.label." + label, value));
    return tracer
        .spanBuilder(name)
        .setParent(parent)
        .setStartTimestamp(time)
        .setAllAttributes(attributes.put("workbench.run.id", runId).build())
        .startSpan();
  }

  /** The attribute if content is recorded, and otherwise none. */
  Attributes text(String key, Supplier<String> text) {
    return content ? Attributes.builder().put(key, clip(text.get())).build() : Attributes.empty();
  }

  /** A conversation of one message, in the JSON form of the conventions. */
  Attributes message(String key, String role, Supplier<String> text) {
    if (!content) {
      return Attributes.empty();
    }
    ArrayNode messages = JsonNodeFactory.instance.arrayNode();
    ObjectNode message = messages.addObject().put("role", role);
    message.putArray("parts").addObject().put("type", "text").put("content", clip(text.get()));
    if (role.equals("assistant")) {
      message.put("finish_reason", "stop");
    }
    return Attributes.builder().put(key, messages.toString()).build();
  }

  /** Waiting, being suspended and being cancelled are no errors. */
  void status(Span span, RunStatus status, Optional<Failure> cause) {
    span.setAttribute(STATUS, status.name());
    if (status == RunStatus.FAILED || status == RunStatus.BLOCKED) {
      span.setAttribute("error.type", cause.map(it -> it.kind().name()).orElse(status.name()));
      // A failure's message may quote an answer or a command's output.
      span.setStatus(
          StatusCode.ERROR, cause.filter(any -> content).map(it -> clip(it.message())).orElse(""));
    }
  }

  /** A step's own id. Items and rounds are left out, as they would make names unbounded. */
  static String stepId(String path) {
    return StepPaths.display(StepPaths.plain(path.substring(path.lastIndexOf('/') + 1)));
  }

  private static String clip(String text) {
    if (text.length() <= MAX_TEXT) {
      return text;
    }
    int end = PlainText.boundary(text, MAX_TEXT);
    return text.substring(0, end) + "[" + (text.length() - end) + " more characters]";
  }
}
