package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What an ACP agent says and asks during one prompt. */
final class AcpTurn {
  private final AgentRequest request;
  private final Consumer<String> activity;
  private final StringBuilder message = new StringBuilder();
  private final Map<String, ObjectNode> toolCalls = new HashMap<>();
  private final List<String> refused = new ArrayList<>();
  private Optional<BigDecimal> sessionCost = Optional.empty();
  private String lastMessage = "";
  private boolean begun;

  AcpTurn(AgentRequest request, Consumer<String> activity) {
    this.request = request;
    this.activity = activity;
  }

  /** Until now, updates only replayed a loaded session. */
  void begin() {
    begun = true;
  }

  /** Whether the agent has done anything that a repeat would do again. */
  boolean worked() {
    return !toolCalls.isEmpty();
  }

  void update(JsonNode update) {
    if (!begun) {
      return;
    }
    String text = update.at("/content/text").asText("");
    switch (update.path("sessionUpdate").asText()) {
      case "agent_message_chunk" -> {
        // The program's own notices arrive as if the model had said them.
        if (text.startsWith("[MODE_UPDATE]")
            || update.at("/_meta/claudeCode/kind").asText().equals("informational")) {
          activity.accept(text);
        } else {
          message.append(text);
        }
      }
      case "agent_thought_chunk" -> {
        if (text.startsWith("[Retry")) {
          activity.accept(text);
        }
      }
      case "tool_call" -> {
        endMessage();
        activity.accept(remember(update).path("title").asText("A tool call"));
      }
      case "tool_call_update" -> remember(update);
      case "usage_update" -> {
        if (update.at("/cost/currency").asText().equals("USD")) {
          sessionCost = Optional.of(UsageTotal.price(update.at("/cost/amount")));
        }
      }
      default -> {}
    }
  }

  /** Answers a request for permission. Never "always": the grant is this role's, for this call. */
  JsonNode permit(JsonNode asked) {
    endMessage();
    JsonNode call = remember(asked.path("toolCall"));
    Optional<JsonNode> allow = option(asked, "allow_once").filter(option -> granted(call));
    if (allow.isEmpty()) {
      refused.add(call.path("kind").asText("other") + " " + call.path("title").asText());
    }
    return allow
        .or(() -> option(asked, "reject_once"))
        .map(o -> Json.object().put("outcome", "selected").<JsonNode>set("optionId", o))
        .orElseGet(() -> Json.object().put("outcome", "cancelled"));
  }

  AgentResult result(JsonNode end, Session earlier, boolean loadable, Faults faults) {
    endMessage();
    Usage usage = usage(end.path("usage"), earlier);
    String reason = end.path("stopReason").asText("no reason");
    if (reason.equals("max_tokens")) {
      throw faults.cutShort(usage);
    }
    if (!reason.equals("end_turn")) {
      throw faults.failure(Kind.CALL, "stopped before it had answered (" + reason + ").", usage);
    }
    Session session = new Session(earlier.id(), 0, 0, sessionCost.orElse(earlier.costUsd()), 0, 0);
    return AgentResult.builder()
        .text(lastMessage)
        .usage(usage)
        .session(loadable ? Optional.of(session.toString()) : Optional.empty())
        .refusedTools(refused)
        .build();
  }

  private Usage usage(JsonNode used, Session earlier) {
    Usage tokens = Usage.unknown();
    if (used.has("inputTokens")) {
      // Agents differ in whether inputTokens includes the cache. Their totals all do.
      long output = UsageTotal.sum(used, "outputTokens", "thoughtTokens");
      long input =
          Math.max(
              UsageTotal.sum(used, "inputTokens"), UsageTotal.sum(used, "totalTokens") - output);
      tokens =
          Usage.tokens(input, output)
              .withCache(
                  UsageTotal.sum(used, "cachedReadTokens"),
                  UsageTotal.sum(used, "cachedWriteTokens"));
    }
    return sessionCost
        .map(total -> total.subtract(earlier.costUsd()))
        .filter(cost -> cost.signum() > 0)
        .map(tokens::withCost)
        .orElse(tokens);
  }

  private boolean granted(JsonNode call) {
    String kind = call.path("kind").asText("other");
    if (kind.equals("other") && McpServers.serve(request, call)) {
      return true;
    }
    ToolRules rules = ToolRules.of(request);
    Set<String> likes =
        switch (kind) {
          case "read", "search" -> ToolRules.READERS;
          case "edit", "delete", "move" -> ToolRules.EDITORS;
          case "execute" -> Set.of("Bash");
          case "fetch" -> ToolRules.WEB;
          default -> Set.of(call.path("title").asText());
        };
    boolean named = request.tools().contains(kind) || likes.stream().anyMatch(rules::grants);
    if (!kind.equals("think") && !rules.leaves(kind) && likes.stream().noneMatch(rules::leaves)) {
      return false;
    }
    return switch (kind) {
      case "read", "search", "think" -> named || staysInWorkspace(call);
      case "edit", "delete", "move" -> !request.readOnly() && staysInWorkspace(call);
      case "execute" ->
          (named && !request.readOnly())
              || AllowedCommands.allow(request.commands(), command(call));
      // Another mode might stop the agent from asking.
      case "switch_mode" -> false;
      default -> named;
    };
  }

  /** Gemini sends no input, and puts the command line in the title. */
  private static String command(JsonNode call) {
    return ProgramJson.text(call.at("/rawInput/command")).orElse(call.path("title").asText());
  }

  private boolean staysInWorkspace(JsonNode call) {
    Path root = request.workspace();
    return call.path("locations").findValuesAsText("path").stream()
        .allMatch(path -> ConfinedPaths.contains(root, Path.of(path)));
  }

  /** A later mention of a tool call need only hold what has changed. */
  private JsonNode remember(JsonNode mention) {
    ObjectNode call =
        toolCalls.computeIfAbsent(mention.path("toolCallId").asText(), id -> Json.object());
    Stream.of("kind", "title", "rawInput", "locations", "_meta")
        .filter(mention::hasNonNull)
        .forEach(key -> call.set(key, mention.path(key)));
    return call;
  }

  /** What the agent says before a tool call is commentary. The answer is its last message. */
  private void endMessage() {
    if (!message.toString().isBlank()) {
      lastMessage = message.toString();
      activity.accept(lastMessage);
    }
    message.setLength(0);
  }

  private static Optional<JsonNode> option(JsonNode asked, String kind) {
    return asked
        .path("options")
        .valueStream()
        .filter(option -> option.path("kind").asText().equals(kind))
        .map(option -> option.path("optionId"))
        .findFirst();
  }
}
