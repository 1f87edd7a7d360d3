package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.ObjectSchema;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentResult;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads Codex's event stream, which names no model and no cost. */
final class CodexEvents implements Consumer<JsonNode> {
  private static final Faults FAULTS = Codex.FAULTS;

  private final Session earlier;
  private final Optional<ObjectSchema> schema;
  private final CodexSandbox sandbox;
  private final ZoneId zone;
  private final Consumer<String> activity;
  private final List<String> refused = new ArrayList<>();
  private String thread = "";
  private String answer = "";
  private int refusedKeys;
  private boolean worked;
  private @Nullable JsonNode ending;

  CodexEvents(
      Optional<Session> earlier,
      Optional<ObjectSchema> schema,
      CodexSandbox sandbox,
      ZoneId zone,
      Consumer<String> activity) {
    this.sandbox = sandbox;
    this.zone = zone;
    this.earlier = earlier.orElse(Session.fresh(""));
    this.schema = schema;
    this.activity = activity;
  }

  @Override
  public void accept(JsonNode event) {
    JsonNode item = event.path("item");
    switch (event.path("type").asText()) {
      case "thread.started" -> thread = event.path("thread_id").asText();
      case "item.started" -> {
        worked = true;
        ProgramJson.text(item.path("command")).ifPresent(activity);
      }
      case "item.completed" -> completed(item);
      case "error" -> retrying(event.path("message").asText());
      case "turn.completed", "turn.failed" -> ending = event;
      default -> {}
    }
  }

  AgentResult result(Exit exit) {
    if (ending == null) {
      throw FAULTS.unfinished(exit, !thread.isEmpty(), Usage.unknown());
    }
    if (ending.path("type").asText().equals("turn.failed")) {
      String message = ending.at("/error/message").asText();
      AgentException reported = FAULTS.reported(0, message, Usage.unknown());
      AgentException failure =
          RetryTimes.until(message, ZonedDateTime.now(zone))
              .map(reported::withRetryAfter)
              .orElse(reported);
      throw worked ? failure.withSession(unfinished()) : failure;
    }
    // The counters cover the whole session, and input includes what was cached.
    long input = UsageTotal.sum(ending.path("usage"), "input_tokens");
    long output = UsageTotal.sum(ending.path("usage"), "output_tokens");
    long read = UsageTotal.sum(ending.path("usage"), "cached_input_tokens");
    long written = UsageTotal.sum(ending.path("usage"), "cache_write_input_tokens");
    boolean counted = input > earlier.inputTokens() && output >= earlier.outputTokens();
    Usage usage =
        counted
            ? Usage.tokens(input - earlier.inputTokens(), output - earlier.outputTokens())
                .withCache(
                    Math.clamp(read - earlier.cacheRead(), 0, input - earlier.inputTokens()),
                    Math.clamp(written - earlier.cacheWrite(), 0, input - earlier.inputTokens()))
            : Usage.unknown();
    String session = new Session(thread, input, output, BigDecimal.ZERO, read, written).toString();
    refused.addAll(sandbox.refusals(thread, activity));
    try {
      sandbox.paths.requireNoneWanted(
          FAULTS, usage, path -> path.replaceFirst("/[^/]*$", "") + "/**");
    } catch (AgentException e) {
      throw e.withSession(session);
    }
    return AgentResult.builder()
        .text(answer)
        .output(schema.flatMap(sent -> ProgramJson.parse(answer).map(sent::unwrap)))
        .usage(usage)
        .requestedModel(sandbox.model())
        .session(session)
        .refusedTools(refused)
        .build();
  }

  /** Whether the program has come to the end of its turn. */
  boolean ended() {
    return ending != null;
  }

  /** Says where the work could go on. */
  void report(AgentContext context) {
    if (worked) {
      context.reached(Optional.of(unfinished()), Usage.unknown());
    }
  }

  /** With the earlier totals, the call that finishes the work reports what this one used. */
  private String unfinished() {
    return earlier.withId(thread).toString();
  }

  private void completed(JsonNode item) {
    String type = item.path("type").asText();
    String status = item.path("status").asText();
    worked |= !type.equals("error");
    if (type.equals("agent_message")) {
      answer = item.path("text").asText();
      activity.accept(answer);
    } else if (type.equals("file_change")) {
      for (JsonNode change : item.path("changes")) {
        activity.accept(ProgramJson.toolCall(change.path("kind").asText(), change));
      }
    }
    if (status.equals("declined")) {
      refused.add(ProgramJson.toolCall(type, item));
    }
  }

  /**
   * These appear in good runs too. Only a key that is refused again after renewal ends the call.
   */
  private void retrying(String message) {
    refusedKeys = Faults.statusIn(message) == 401 ? refusedKeys + 1 : 0;
    if (refusedKeys > 1) {
      throw FAULTS.reported(
          401, message.replaceFirst("^Reconnecting[^(]*\\((.*)\\)$", "$1"), Usage.unknown());
    }
    activity.accept(message);
  }
}
