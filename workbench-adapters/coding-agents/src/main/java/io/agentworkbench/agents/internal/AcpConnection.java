package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import java.io.IOException;
import java.util.Optional;

/**
 * JSON-RPC with an ACP agent, one request at a time. The protocol's Java SDK is not used, as it
 * drops a response's usage, starts the process itself and brings Reactor along.
 */
final class AcpConnection {
  private static final int AUTHENTICATION_REQUIRED = -32000;
  private static final int NO_SUCH_METHOD = -32601;

  private final AgentProcess child;
  private final Faults faults;
  private final AcpTurn turn;
  private int lastId;

  AcpConnection(AgentProcess child, Faults faults, AcpTurn turn) {
    this.child = child;
    this.faults = faults;
    this.turn = turn;
  }

  /** Sends a request, and serves the agent's own messages until its result comes. */
  JsonNode request(String method, JsonNode parameters) throws IOException, InterruptedException {
    int id = ++lastId;
    send(Json.object().put("id", id).put("method", method).set("params", parameters));
    for (Optional<JsonNode> next = child.nextEvent(); next.isPresent(); next = child.nextEvent()) {
      JsonNode message = next.get();
      if (message.has("method")) {
        serve(message);
      } else if (message.path("id").asInt() == id) {
        if (message.hasNonNull("error")) {
          throw failure(method, message.path("error"));
        }
        return message.path("result");
      }
    }
    throw faults.unfinished(child.exit(), id > 1, Usage.unknown());
  }

  private void serve(JsonNode message) {
    String method = message.path("method").asText();
    if (method.equals("session/update")) {
      turn.update(message.at("/params/update"));
    } else if (message.has("id")) {
      ObjectNode response = Json.object().set("id", message.path("id"));
      if (method.equals("session/request_permission")) {
        response.putObject("result").set("outcome", turn.permit(message.path("params")));
      } else {
        response.putObject("error").put("code", NO_SUCH_METHOD).put("message", "Method not found");
      }
      send(response);
    }
  }

  private AgentException failure(String method, JsonNode error) {
    int code = error.path("code").asInt();
    String message =
        error.path("message").asText() + (error.hasNonNull("data") ? " " + error.path("data") : "");
    if (code == AUTHENTICATION_REQUIRED) {
      return faults.reported(0, "Authentication required: " + message, Usage.unknown());
    }
    if (method.startsWith("session/set_")) {
      return faults.failure(
          Kind.FATAL,
          "refused %s (%s): correct the route's model or thinking level."
              .formatted(method, Faults.ending(message)));
    }
    // Gemini gives the model's HTTP status as the code, except for a 404, which it calls 500.
    return faults.reported(code >= 400 && code < 600 ? code : 0, message, Usage.unknown());
  }

  private void send(ObjectNode message) {
    child.send(message.put("jsonrpc", "2.0") + "\n");
  }
}
