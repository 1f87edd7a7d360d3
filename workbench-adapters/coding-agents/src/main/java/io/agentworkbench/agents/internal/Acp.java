package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Any agent that speaks version 1 of the Agent Client Protocol on its standard streams. */
public final class Acp extends ProgramRuntime {
  private static final String VARIABLES =
      "ANTHROPIC_* OPENAI_* GEMINI_* GOOGLE_* " + Environment.MODEL_KEYS;
  private static final int VERSION = 1;
  private static final Duration TIME_TO_SAVE = Duration.ofSeconds(5);

  public Acp(Setup setup) {
    super(
        setup,
        new Faults(
            "The ACP agent " + setup.program().getFirst(),
            "install it",
            "start it by hand and log in, or set its API key and name that in 'inherit'"),
        available -> VARIABLES);
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(
        Capability.READ_ONLY,
        Capability.FILES,
        Capability.SESSIONS,
        Capability.IMAGES,
        Capability.TOOLS,
        Capability.MCP_SERVERS);
  }

  @Override
  public Optional<String> refusal(Role role) {
    // An agent need not ask before it acts, so no restriction can rest on the answers.
    return ToolRules.of(role)
        .lacking(
            tool -> tool.isWhole() ? !tool.isMcp() && !tool.name().equals("Task") : tool.isBasic())
        .or(() -> super.refusal(role));
  }

  @Override
  Optional<ProgramState> state() {
    return ProgramState.guess(setup.program());
  }

  @Override
  AgentResult converse(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException {
    try (AgentProcess child =
        program.start(program.in(request.workspace(), setup.arguments()), context)) {
      AcpTurn turn = new AcpTurn(request, context::activity);
      AcpConnection agent = new AcpConnection(child, faults, turn);
      JsonNode abilities = initialize(agent);
      Optional<Session> earlier = request.session().map(Session::parse);

      ObjectNode where = Json.object().put("cwd", request.workspace().toAbsolutePath().toString());
      where.set("mcpServers", servers.forAcp(abilities, faults));
      earlier.ifPresent(session -> where.put("sessionId", session.id()));
      JsonNode state = agent.request(earlier.isPresent() ? "session/load" : "session/new", where);
      Session session = earlier.orElse(Session.fresh(state.path("sessionId").asText()));
      ObjectNode about = Json.object().put("sessionId", session.id());
      selectMode(agent, about, state, request.readOnly());
      selectModel(agent, about, state, request, context);

      turn.begin();
      boolean loadable = abilities.path("loadSession").asBoolean();
      JsonNode end;
      try {
        end =
            agent.request(
                "session/prompt", about.deepCopy().set("prompt", prompt(request, abilities)));
      } catch (AgentException e) {
        if (!loadable || !turn.worked() || e.kind() == Kind.CALL) {
          throw e;
        }
        letSave(child);
        throw e.withSession(session.toString());
      }
      letSave(child);
      return turn.result(end, session, loadable, faults);
    }
  }

  private static void letSave(AgentProcess child) throws IOException, InterruptedException {
    child.endInput();
    child.awaitEnd(TIME_TO_SAVE);
  }

  private JsonNode initialize(AcpConnection agent) throws IOException, InterruptedException {
    // With no capabilities of the client, the agent reads, writes and runs things itself.
    ObjectNode client = Json.object().put("protocolVersion", VERSION);
    client.putObject("clientCapabilities");
    JsonNode answer = agent.request("initialize", client);
    if (answer.path("protocolVersion").asInt() != VERSION) {
      throw faults.failure(
          Kind.FATAL,
          "speaks version %s of the protocol: use a release that speaks version %d."
              .formatted(answer.path("protocolVersion").asText("?"), VERSION));
    }
    return answer.path("agentCapabilities");
  }

  /** Some agents start in a mode that acts without asking, where no role could hold them. */
  private static void selectMode(
      AcpConnection agent, ObjectNode about, JsonNode state, boolean readOnly)
      throws IOException, InterruptedException {
    List<String> offered = state.at("/modes/availableModes").findValuesAsText("id");
    Optional<String> mode =
        (readOnly ? Stream.of("read-only", "default") : Stream.of("default"))
            .filter(offered::contains)
            .findFirst()
            .filter(id -> !id.equals(state.at("/modes/currentModeId").asText()));
    if (mode.isPresent()) {
      agent.request("session/set_mode", about.deepCopy().put("modeId", mode.get()));
    }
  }

  private void selectModel(
      AcpConnection agent, ObjectNode about, JsonNode state, AgentRequest request, CallContext call)
      throws IOException, InterruptedException {
    JsonNode options = state;
    Optional<String> model = model(request);
    if (model.isPresent()) {
      Optional<JsonNode> option = option(state, "model");
      if (option.isPresent()) {
        // The thinking levels on offer depend on the model.
        options = set(agent, about, option.get(), model.get());
      } else if (state.has("models")) {
        agent.request("session/set_model", about.deepCopy().put("modelId", model.get()));
      } else {
        throw faults.failure(
            Kind.FATAL,
            "cannot be told to use '%s': choose the model in its 'arguments' and name none here."
                .formatted(model.get()));
      }
    }
    Optional<String> level = thinking(request, Map.of());
    if (level.isPresent()) {
      Optional<JsonNode> option =
          option(options, "thought_level")
              .filter(found -> found.findValuesAsText("value").contains(level.get()));
      if (option.isPresent()) {
        set(agent, about, option.get(), level.get());
      } else {
        call.activity(
            "The agent offers no thinking level '" + level.get() + "' and keeps its own.");
      }
    }
  }

  private static Optional<JsonNode> option(JsonNode state, String category) {
    return state
        .path("configOptions")
        .valueStream()
        .filter(option -> option.path("category").asText().equals(category))
        .findFirst();
  }

  private static JsonNode set(AcpConnection agent, ObjectNode about, JsonNode option, String value)
      throws IOException, InterruptedException {
    return agent.request(
        "session/set_config_option",
        about.deepCopy().put("configId", option.path("id").asText()).put("value", value));
  }

  private ArrayNode prompt(AgentRequest request, JsonNode abilities) throws IOException {
    if (!request.images().isEmpty() && !abilities.at("/promptCapabilities/image").asBoolean()) {
      throw faults.failure(Kind.FATAL, "takes no images: route this step to another runtime.");
    }
    ArrayNode blocks = Json.object().arrayNode();
    blocks.addObject().put("type", "text").put("text", Prompts.inert(request.prompt()));
    for (Path file : request.images()) {
      Image image = Image.read(request.workspace().resolve(file));
      blocks
          .addObject()
          .put("type", "image")
          .put("mimeType", image.mediaType())
          .put("data", image.base64());
    }
    return blocks;
  }
}
