package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Any program as an agent: one JSON object in, one out, and an exit code. */
public final class Exec extends ProgramRuntime {
  private static final int TRANSIENT_EXIT = 75;
  private static final int FATAL_EXIT = 77;

  private final boolean restrictsTools;

  public Exec(Setup setup) {
    // The program is the user's own, and only they know which variables it reads.
    super(
        setup,
        new Faults("The program " + setup.program().getFirst(), "create it", "give it a key"),
        variables -> "*");
    restrictsTools = setup.restrictsTools();
  }

  @Override
  public Set<Capability> capabilities() {
    Set<Capability> always =
        Sets.union(
            Set.of(Capability.SCHEMA, Capability.READ_ONLY, Capability.FILES),
            restrictsTools ? Set.of(Capability.TURN_LIMIT) : Set.<Capability>of());
    return setup.callsTools()
        ? Sets.union(always, Set.of(Capability.TOOLS, Capability.MCP_SERVERS))
        : always;
  }

  @Override
  boolean listsTools() {
    return false;
  }

  @Override
  public Optional<String> refusal(Role role) {
    return restrictsTools
        ? Optional.empty()
        : super.refusal(role)
            .map(
                why ->
                    why
                        + " (unless its program does, and its settings say 'restrictsTools: true')");
  }

  @Override
  AgentResult converse(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException {
    ObjectNode input =
        Json.object()
            .put("prompt", request.prompt())
            .put("step", request.step())
            .put("role", request.role().orElse(null))
            .put("model", model(request).orElse(null))
            .put("readOnly", request.readOnly())
            .put("idempotencyKey", request.idempotencyKey())
            .set("schema", request.schema().orElse(NullNode.getInstance()));
    Map.of(
            "commands",
            request.commands(),
            "tools",
            request.tools(),
            "deniedTools",
            request.deniedTools())
        .forEach(
            (key, list) -> {
              if (!list.isEmpty()) {
                input.set(key, Shape.toJson(list));
              }
            });
    if (!context.labels().isEmpty()) {
      input.set("labels", Shape.toJson(context.labels()));
    }

    Optional.of(servers.forExec())
        .filter(all -> !all.isEmpty())
        .ifPresent(all -> input.set("mcpServers", all));
    request.onlyTools().ifPresent(only -> input.set("onlyTools", Shape.toJson(only)));
    request.maxTurns().ifPresent(turns -> input.put("maxTurns", turns));
    Program.Output output;
    try (AgentProcess child =
        program.start(program.in(request.workspace(), setup.arguments()), context)) {
      child.watchDiagnostics(
          line ->
              Optional.of(line.strip())
                  .filter(text -> !text.isEmpty())
                  .ifPresent(context::activity));
      output = child.output(ProgramJson.ascii(input) + "\n");
    }
    JsonNode answer = ProgramJson.parse(output.text()).orElse(NullNode.getInstance());
    if (output.exit().code() != 0) {
      AgentException failure = failed(output, usage(answer, context));
      JsonNode wait = answer.path("retryAfterSeconds");
      throw wait.canConvertToInt()
          ? failure.withRetryAfter(Duration.ofMillis(Math.round(wait.asDouble() * 1_000)))
          : failure;
    }
    return result(answer, output.text(), usage(answer, context));
  }

  private AgentException failed(Program.Output output, Usage usage) {
    Exit exit = output.exit();
    if (exit.neverRan()) {
      return program.unstartable(exit.toString());
    }
    Kind kind =
        switch (exit.code()) {
          case TRANSIENT_EXIT -> Kind.TRANSIENT;
          case FATAL_EXIT -> Kind.FATAL;
          default -> Kind.CALL;
        };
    Exit said = exit.stderr().isBlank() ? new Exit(exit.code(), output.text()) : exit;
    return faults.failure(kind, "failed with " + said, usage);
  }

  private AgentResult result(JsonNode answer, String printed, Usage usage) {
    boolean hasText = answer.path("text").isTextual();
    boolean hasOutput = hasText ? answer.hasNonNull("output") : answer.has("output");
    if (!hasText && !hasOutput) {
      throw faults.failure(
          Kind.CALL,
          "must print one JSON object with a string 'text' or an 'output', and its logs to standard"
              + " error, but it printed "
              + (printed.isBlank() ? "nothing." : Faults.ending(printed)),
          usage);
    }
    JsonNode value = answer.path(hasText ? "text" : "output");
    return AgentResult.builder()
        .text(value.isTextual() ? value.asText() : value.toString())
        .output(hasOutput ? Optional.of(answer.path("output")) : Optional.empty())
        .model(ProgramJson.text(answer.path("model")))
        .family(ProgramJson.text(answer.path("family")))
        .usage(usage)
        .build();
  }

  private static Usage usage(JsonNode answer, CallContext context) {
    JsonNode usage = answer.path("usage");
    return new Usage(
        count(amount(usage, "inputTokens", context)),
        count(amount(usage, "outputTokens", context)),
        amount(usage, "costUsd", context).map(JsonNode::decimalValue),
        count(amount(usage, "cacheReadTokens", context)).orElse(0),
        count(amount(usage, "cacheWriteTokens", context)).orElse(0));
  }

  private static OptionalLong count(Optional<JsonNode> amount) {
    return amount.isPresent() ? OptionalLong.of(amount.get().asLong()) : OptionalLong.empty();
  }

  /** A bad figure is no reason to throw a finished answer away. */
  private static Optional<JsonNode> amount(JsonNode usage, String key, CallContext context) {
    JsonNode amount = usage.path(key);
    if (amount.canConvertToLong() && amount.decimalValue().signum() >= 0) {
      return Optional.of(amount);
    }
    if (usage.hasNonNull(key)) {
      context.activity("usage." + key + " is not a number of zero or more, so it is unknown.");
    }
    return Optional.empty();
  }
}
