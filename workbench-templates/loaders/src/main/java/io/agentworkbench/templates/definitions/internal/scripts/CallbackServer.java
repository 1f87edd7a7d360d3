package io.agentworkbench.templates.definitions.internal.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Outcome;
import io.agentworkbench.ScriptCall;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** Serves a script's callbacks, one at a time, until it ends. */
final class CallbackServer {
  static final int MAX_CALLBACKS = 50;

  private static final Duration WATCH_INTERVAL = Duration.ofMillis(200);

  private final ScriptProcess process;
  private final ScriptContext context;
  private final Function<String, Role> roles;
  private int callbacks;
  private Optional<JsonNode> result = Optional.empty();

  CallbackServer(ScriptProcess process, ScriptContext context, Function<String, Role> roles) {
    this.roles = roles;
    this.process = process;
    this.context = context;
  }

  /** What the script gave as its result, if it gave one. */
  Optional<JsonNode> result() throws InterruptedException {
    for (Optional<byte[]> line = process.nextRequest();
        line.isPresent();
        line = process.nextRequest()) {
      Optional<ObjectNode> request = parse(line.get());
      if (request.isPresent()) {
        process.reply(withinLimit(serve(request.get())));
      }
    }
    process.requireSuccess();
    return result;
  }

  private static Optional<ObjectNode> parse(byte[] line) {
    if (line.length > ScriptProcess.MAX_LINE_BYTES) {
      throw new WorkbenchException(
          "The script wrote a line of more than 1 MB to descriptor 4. Put large data in a file.");
    }
    String problem = "it is another kind of value";
    try {
      JsonNode json = Json.MAPPER.readTree(line);
      if (json.isMissingNode()) {
        return Optional.empty();
      }
      if (json instanceof ObjectNode request) {
        return Optional.of(request);
      }
    } catch (IOException e) {
      problem = e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : e.toString();
    }
    throw new WorkbenchException(
        "A line on descriptor 4 must be one JSON object, but " + problem + ".");
  }

  private ObjectNode serve(ObjectNode request) throws InterruptedException {
    String call = request.path("call").asText();
    Callbacks.check(call, request);
    if (call.equals("result") && result.isEmpty()) {
      result = Optional.of(masked(request.required("value")));
      return success(NullNode.instance);
    }
    if (++callbacks > MAX_CALLBACKS) {
      throw new WorkbenchException(
          "The script made more than " + MAX_CALLBACKS + " callbacks. Split it, or print its log.");
    }
    return switch (call) {
      case "result" -> throw new WorkbenchException("The script gave a second result. Give one.");
      case "log" -> {
        context.log(context.host().mask(request.path("text").asText()));
        yield success(NullNode.instance);
      }
      default -> await(context.start(call, request, Callbacks.steps(call, request, roles)));
    };
  }

  private JsonNode masked(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(masked(field.getValue())));
    } else if (value instanceof ArrayNode array) {
      return array.arrayNode().addAll(array.valueStream().map(this::masked).toList());
    }
    return value.isTextual() ? TextNode.valueOf(context.host().mask(value.textValue())) : value;
  }

  private ObjectNode await(ScriptCall<JsonNode> call) throws InterruptedException {
    while (context.next(WATCH_INTERVAL).isEmpty()) {
      // Nobody should be kept answering a script that has crashed.
      if (process.hasFailed()) {
        process.requireSuccess();
      }
    }
    Outcome<JsonNode> outcome = call.outcome();
    return outcome
        .value()
        .map(CallbackServer::success)
        .orElseGet(() -> error(Callbacks.why(outcome)));
  }

  private static byte[] withinLimit(ObjectNode reply) {
    byte[] line = reply.toString().getBytes(UTF_8);
    if (line.length > ScriptProcess.MAX_LINE_BYTES) {
      throw new WorkbenchException(
          "The reply to a callback is more than 1 MB. Have the tool or agent write it to a file.");
    }
    return line;
  }

  private static ObjectNode success(JsonNode value) {
    return Json.object().put("ok", true).set("value", value);
  }

  private static ObjectNode error(String message) {
    return Json.object().put("ok", false).put("error", message);
  }
}
