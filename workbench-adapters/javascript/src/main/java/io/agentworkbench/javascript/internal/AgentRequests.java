package io.agentworkbench.javascript.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Isolated;
import io.agentworkbench.Ref;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Turns a script's {@code agent()} calls into steps. */
final class AgentRequests {
  private static final Set<String> READERS = Set.of("Explore", "Plan");
  private static final String GENERAL = "general-purpose";
  private static final int LABEL_LENGTH = 60;

  private final Settings settings;
  private final ScriptContext context;
  private final Map<String, Optional<Role>> roles = new HashMap<>();

  AgentRequests(Settings settings, ScriptContext context) {
    this.settings = settings;
    this.context = context;
  }

  Request from(JsonNode call) {
    JsonNode content = call.path("content");
    Optional<String> phase = text(call, "phase");
    Body<JsonNode> body =
        flow -> {
          phase.ifPresent(flow::phase);
          return content.has("isolation")
              ? flow.<JsonNode>worktree("worktree", inside -> agent(inside, content))
                  .map(Isolated::value)
              : agent(flow, content);
        };
    String label = text(call, "label").orElseGet(() -> opening(content.path("prompt").asText()));
    return new Request(label, content, body, failures -> Optional.empty());
  }

  private Ref<JsonNode> agent(Flow flow, JsonNode content) {
    return content.has("schema")
        ? configure(
            flow.agent("agent", Shape.json(SchemaSpelling.standard(content.path("schema")))),
            content)
        : configure(flow.agent("agent"), content).map(TextNode::valueOf);
  }

  private <T> Ref<T> configure(AgentStep<T> step, JsonNode content) {
    step.prompt(content.path("prompt").asText());
    text(content, "agentType").ifPresent(type -> cast(step, type));
    Route route = text(content, "provider").map(settings.providers()).orElse(Route.any());
    route =
        text(content, "model")
            .filter(model -> !model.equals("inherit"))
            .map(route::withModel)
            .orElse(route);
    route = text(content, "effort").map(route::withThinking).orElse(route);
    return route.equals(Route.any()) ? step : step.route(route);
  }

  private void cast(AgentStep<?> step, String type) {
    Optional<Role> role = roles.computeIfAbsent(type, this::lookUp);
    step.role(role.orElseGet(() -> Role.named(type).build()));
    if (role.isEmpty() && READERS.contains(type)) {
      step.readOnly().keepAfterEdits();
    }
  }

  private Optional<Role> lookUp(String type) {
    Optional<Role> role = settings.roles().apply(type);
    if (role.isPresent()
        || READERS.contains(type)
        || type.equals(GENERAL)
        || context.role(type).isPresent()) {
      return role;
    }
    // The engine stops the run at such a role, where no catch of the script can get over it.
    return Optional.of(
        Role.named(type)
            .problem(
                "no role has that name. Add .claude/agents/"
                    + type
                    + ".md, install the plugin that has it, or correct the agentType.")
            .build());
  }

  static Optional<String> text(JsonNode object, String key) {
    return Optional.of(object.path(key).asText()).filter(value -> !value.isBlank());
  }

  private static String opening(String prompt) {
    int[] start =
        prompt.strip().codePoints().takeWhile(c -> c != '\n').limit(LABEL_LENGTH).toArray();
    return new String(start, 0, start.length);
  }
}
