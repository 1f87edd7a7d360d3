package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads Pi's event stream. Pi exits with 0 after a model's failure, so only the events count. */
final class PiEvents implements Consumer<JsonNode> {
  /** How the gate's refusals begin. */
  static final String REFUSAL = "Not allowed in this role:";

  /** How the gate's lines on standard error begin. */
  static final String MISSING = "Missing tools: ";

  static final String RETRY_AFTER = "Retry-After: ";

  private static final Pattern WAIT =
      Pattern.compile("(?m)^" + RETRY_AFTER + "(\\d{1,9}) after HTTP (\\d{3})$");
  private static final Faults FAULTS = Pi.FAULTS;

  private final Consumer<String> activity;
  private final Map<String, String> toolCalls = new HashMap<>();
  private final List<String> refused = new ArrayList<>();
  private final UsageTotal tally = new UsageTotal();
  private Optional<Skill> expectedSkill;
  private Optional<String> session = Optional.empty();
  private @Nullable JsonNode answer;
  private boolean started;
  private boolean settled;
  private boolean worked;

  PiEvents(AgentRequest request, Consumer<String> activity) {
    this.expectedSkill = request.skills().stream().findFirst();
    this.activity = activity;
  }

  @Override
  public void accept(JsonNode event) {
    switch (event.path("type").asText()) {
      case "session" -> session = ProgramJson.text(event.path("id"));
      case "agent_start" -> {
        started = true;
        settled = false;
      }
      // Other events repeat the message and its usage.
      case "message_end" -> message(event.path("message"));
      case "tool_execution_start" -> {
        String call = ProgramJson.toolCall(event.path("toolName").asText(), event.path("args"));
        toolCalls.put(event.path("toolCallId").asText(), call);
        activity.accept(call);
      }
      case "tool_execution_end" -> toolEnded(event);
      case "auto_retry_start" ->
          activity.accept("Retrying the model: " + event.path("errorMessage").asText());
      case "compaction_end" -> count(event.at("/result/usage"));
      case "agent_settled" -> settled = true;
      default -> {}
    }
  }

  /** Says where the work could go on, and what it has used. */
  void report(AgentContext context) {
    context.reached(session.filter(unused -> worked), tally.usage());
  }

  AgentResult result(Exit exit) {
    Usage usage = tally.usage();
    Optional<String> missing =
        exit.stderr().lines().filter(line -> line.startsWith(MISSING)).findFirst();
    if (missing.isPresent()) {
      throw FAULTS.failure(
          Kind.FATAL,
          "cannot give its agent "
              + missing.get().substring(MISSING.length())
              + ": correct the role's tools, or install the extension that has them.",
          usage);
    }
    if (answer != null && !settled && exit.code() == 0) {
      throw FAULTS.failure(
          Kind.FATAL, "is too old to report the end of its work: " + FAULTS.install() + ".", usage);
    }
    if (answer == null || !settled) {
      throw FAULTS.unfinished(exit, started, usage);
    }
    String reason = answer.path("stopReason").asText();
    if (reason.equals("length")) {
      throw FAULTS.cutShort(usage);
    }
    if (!reason.equals("stop")) {
      String message = answer.path("errorMessage").asText("it ended as " + reason);
      Matcher wait = WAIT.matcher(exit.stderr());
      AgentException failure =
          wait.find()
              ? FAULTS
                  .reported(
                      Integer.parseInt(wait.group(2)),
                      reason.equals("aborted") ? "it was told to wait" : message,
                      usage)
                  .withRetryAfter(Duration.ofSeconds(Long.parseLong(wait.group(1))))
              : FAULTS.reported(0, message, usage);
      throw session.filter(unused -> worked).map(failure::withSession).orElse(failure);
    }
    return AgentResult.builder()
        .text(text(answer))
        .usage(usage)
        .model(servedModel(answer))
        .session(session)
        .refusedTools(refused)
        .build();
  }

  private static Optional<String> servedModel(JsonNode answer) {
    // For this one API, Pi notes the served model only where it is not the requested one.
    boolean confirmed = answer.path("api").asText().equals("anthropic-messages");
    return ProgramJson.text(answer.path("responseModel"))
        .or(() -> ProgramJson.text(answer.path("model")).filter(model -> confirmed));
  }

  private void message(JsonNode message) {
    String role = message.path("role").asText();
    if (role.equals("assistant")) {
      answer = message;
      worked |= message.path("stopReason").asText().equals("toolUse");
      count(message.path("usage"));
      Optional.of(text(message)).filter(text -> !text.isBlank()).ifPresent(activity);
    } else if (role.equals("user") && expectedSkill.isPresent()) {
      String name = expectedSkill.get().name();
      expectedSkill = Optional.empty();
      if (!text(message).startsWith("<skill name=\"" + name + "\"")) {
        throw FAULTS.failure(
            Kind.CALL, "did not load the skill '" + name + "': check its SKILL.md's front matter.");
      }
    }
  }

  private void count(JsonNode used) {
    tally.add(
        UsageTotal.sum(used, "input"),
        UsageTotal.sum(used, "cacheRead"),
        UsageTotal.sum(used, "cacheWrite"),
        UsageTotal.sum(used, "output"),
        used.at("/cost/total"));
  }

  private void toolEnded(JsonNode event) {
    String call = toolCalls.remove(event.path("toolCallId").asText());
    String said = text(event.path("result"));
    if (call != null
        && event.path("isError").asBoolean()
        && (said.startsWith(REFUSAL) || said.matches("Tool \\S+ not found"))) {
      refused.add(call);
    }
  }

  private static String text(JsonNode message) {
    return message
        .path("content")
        .valueStream()
        .map(block -> block.path("text").asText(""))
        .collect(joining());
  }
}
