package io.agentworkbench.agents.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.internal.json.ObjectSchema;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads Claude Code's event stream. */
final class ClaudeEvents implements Consumer<JsonNode> {
  private static final Faults FAULTS = ClaudeCode.FAULTS;

  final ProtectedPaths paths;
  private final ClaudeService service = new ClaudeService();
  private final AgentRequest request;
  private final Optional<ObjectSchema> schema;
  private final Consumer<String> activity;
  private final Map<String, String> toolCalls = new HashMap<>();
  private final Set<String> refused = new LinkedHashSet<>();
  private final UsageTotal tally = new UsageTotal();
  private Optional<String> model = Optional.empty();
  private Optional<JsonNode> output = Optional.empty();
  private @Nullable JsonNode result;
  private Optional<String> session = Optional.empty();
  private boolean started;
  private boolean worked;

  ClaudeEvents(AgentRequest request, Optional<ObjectSchema> schema, Consumer<String> activity) {
    this.request = request;
    this.schema = schema;
    this.activity = activity;
    paths = new ProtectedPaths(request);
  }

  /**
   * Whether the program gave up on a passing fault without a retry, as it does when it is told to
   * wait long.
   */
  boolean gaveUpAtOnce() {
    return result != null && service.gaveUpAtOnce(result);
  }

  boolean started() {
    return started;
  }

  @Override
  public void accept(JsonNode event) {
    started = true;
    session = ProgramJson.text(event.path("session_id")).or(() -> session);
    switch (event.path("type").asText()) {
      case "rate_limit_event" -> service.limit(event.path("rate_limit_info"));
      case "system" -> system(event);
      case "assistant" -> assistant(event);
      case "user" -> event.at("/message/content").forEach(this::toolResult);
      case "result" -> close(event);
      default -> {}
    }
  }

  /** A note has come after it, so any answer so far no longer counts. */
  void voidAnswer() {
    result = null;
    output = Optional.empty();
  }

  /** Says where the work could go on. Its usage is left to the call that does. */
  void report(AgentContext context) {
    if (worked) {
      context.reached(session.map(id -> ClaudeTotals.before(request, id)), Usage.unknown());
    }
  }

  AgentResult result(Exit exit) {
    try {
      return answer(exit);
    } catch (AgentException e) {
      throw withWork(e);
    }
  }

  private AgentException withWork(AgentException failure) {
    return session.filter(unused -> worked).map(failure::withSession).orElse(failure);
  }

  private AgentResult answer(Exit exit) {
    Usage usage =
        result != null && worked
            ? ClaudeTotals.withInterrupted(tally.usage(), request, result)
            : tally.usage();
    if (result == null) {
      throw FAULTS.unfinished(exit, started, usage);
    }
    String text = result.path("result").asText("");
    String subtype = result.path("subtype").asText();
    // An HTTP error comes with the subtype "success".
    if (result.path("is_error").asBoolean(true) || !subtype.equals("success")) {
      String errors =
          result.path("errors").valueStream().map(JsonNode::asText).collect(joining("; "));
      String message =
          ProgramJson.text(result.path("result")).orElse(errors.isEmpty() ? subtype : errors);
      // The message of a limit may quote the model, whose words say nothing about the service.
      throw subtype.startsWith("error_max")
          ? FAULTS.failure(Kind.CALL, "gave up: " + Faults.ending(message), usage)
          : service.failure(result, message, usage);
    }
    if (result.path("stop_reason").asText().equals("max_tokens")) {
      throw FAULTS.cutShort(usage);
    }
    paths.requireNoneWanted(FAULTS, usage, PathPatterns::literal);
    return AgentResult.builder()
        .text(text)
        .output(schema.flatMap(sent -> output.map(sent::unwrap)))
        .usage(usage)
        .model(model)
        .session(
            ProgramJson.text(result.path("session_id"))
                .map(id -> ClaudeTotals.after(requireNonNull(result), id)))
        .refusedTools(refused)
        .build();
  }

  private void system(JsonNode event) {
    String subtype = event.path("subtype").asText();
    if (subtype.equals("api_retry")) {
      Optional<AgentException> failure = service.retry(event, worked);
      if (failure.isPresent()) {
        throw withWork(failure.get());
      }
      activity.accept("Retrying the model: " + event.path("error").asText());
    } else if (subtype.equals("permission_denied")) {
      ClaudeQuestions.protectedPath(event).ifPresent(paths::refused);
    } else if (subtype.equals("init")) {
      requireTools(event);
      requireSkill(event);
    }
  }

  /** The program passes over a tool that it does not have. */
  private void requireTools(JsonNode init) {
    List<String> tools = init.path("tools").valueStream().map(JsonNode::asText).toList();
    Optional<String> lacking =
        ToolRules.of(request)
            .lacking(
                tool ->
                    tool.isBasic()
                        || tools.stream()
                            .anyMatch(name -> ToolRules.Tool.of(name).name().equals(tool.name()))
                        || (tool.isMcp() && serves(init, tools, tool.name())));
    if (init.has("tools") && lacking.isPresent()) {
      throw FAULTS.failure(
          Kind.FATAL,
          lacking.get() + ": correct the role's tools, or set up the MCP server that has them.");
    }
  }

  private static boolean serves(JsonNode init, List<String> tools, String entry) {
    String prefix = entry.endsWith("*") ? entry.substring(0, entry.indexOf('*')) : entry + "__";
    return tools.stream().anyMatch(name -> name.startsWith(prefix))
        || init.path("mcp_servers")
            .valueStream()
            .anyMatch(server -> server.path("status").asText().equals("pending"));
  }

  private void requireSkill(JsonNode event) {
    if (!request.skills().isEmpty()) {
      String skill = request.skills().getFirst().name();
      if (event.path("skills").valueStream().noneMatch(name -> name.asText().equals(skill))) {
        throw FAULTS.failure(
            Kind.CALL, "did not load the skill '" + skill + "': check that `/skills` lists it.");
      }
    }
  }

  private void assistant(JsonNode event) {
    JsonNode message = event.path("message");
    // Sub-agents may run on other models, and the program's own notices come from none.
    if (!event.hasNonNull("parent_tool_use_id")
        && !message.path("model").asText().equals("<synthetic>")) {
      model = ProgramJson.text(message.path("model"));
      worked = true;
    }
    if (!event.hasNonNull("parent_tool_use_id")) {
      service.message(event);
    }
    for (JsonNode block : message.path("content")) {
      if (block.path("type").asText().equals("tool_use")) {
        String call = ProgramJson.toolCall(block.path("name").asText(), block.path("input"));
        toolCalls.put(block.path("id").asText(), call);
        activity.accept(call);
      }
      ProgramJson.text(block.path("text")).ifPresent(activity);
    }
  }

  /** A call of a tool that was taken away is missing from the program's list of denials. */
  private void toolResult(JsonNode block) {
    String call = toolCalls.remove(block.path("tool_use_id").asText());
    if (call != null
        && block.path("is_error").asBoolean()
        && block.path("content").toString().contains("No such tool available")) {
      refused.add(call);
    }
  }

  /** A call has several results when a background task wakes the agent again. */
  private void close(JsonNode event) {
    result = event;
    if (event.hasNonNull("structured_output")) {
      output = Optional.of(event.path("structured_output"));
    }
    for (JsonNode denial : event.path("permission_denials")) {
      refused.add(
          ProgramJson.toolCall(denial.path("tool_name").asText(), denial.path("tool_input")));
    }
    JsonNode byModel = event.path("model_usage_since_last_result");
    // Older versions have only modelUsage, which after a resume covers the whole session.
    if (byModel.isMissingNode() && request.session().isEmpty()) {
      tally.clear();
      byModel = event.path("modelUsage");
    }
    byModel.forEach(used -> count(used, tally));
  }

  static void count(JsonNode used, UsageTotal total) {
    total.add(
        UsageTotal.sum(used, "inputTokens"),
        UsageTotal.sum(used, "cacheReadInputTokens"),
        UsageTotal.sum(used, "cacheCreationInputTokens"),
        UsageTotal.sum(used, "outputTokens"),
        used.path("costUSD"));
  }
}
