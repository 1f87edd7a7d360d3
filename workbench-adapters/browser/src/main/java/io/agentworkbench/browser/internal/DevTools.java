package io.agentworkbench.browser.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.internal.json.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;

/**
 * The little of the DevTools protocol that a screenshot needs: JSON messages, each ended by NUL.
 */
public final class DevTools {

  private final InputStream in;
  private final OutputStream out;
  private Optional<String> tab = Optional.empty();
  private int lastId;

  public DevTools(InputStream in, OutputStream out) {
    this.in = new BufferedInputStream(in);
    this.out = out;
  }

  /** Opens the tab that later calls go to. */
  public void openTab() throws IOException {
    String target =
        call("Target.createTarget", Map.of("url", "about:blank")).path("targetId").asText();
    tab =
        Optional.of(
            call("Target.attachToTarget", Map.of("targetId", target, "flatten", true))
                .path("sessionId")
                .asText());
  }

  /** Runs JavaScript in the tab, and waits for it if it gives a promise. */
  public void evaluate(String script) throws IOException {
    JsonNode thrown =
        call("Runtime.evaluate", Map.of("expression", script, "awaitPromise", true))
            .path("exceptionDetails");
    if (!thrown.isMissingNode()) {
      throw new IOException(
          "the page's setup failed: " + thrown.at("/exception/description").asText());
    }
  }

  public JsonNode call(String method, Map<String, Object> parameters) throws IOException {
    ObjectNode request =
        Json.object().put("id", ++lastId).put("method", method).putPOJO("params", parameters);
    tab.ifPresent(session -> request.put("sessionId", session));
    out.write(Json.MAPPER.writeValueAsBytes(request));
    out.write(0);
    out.flush();
    JsonNode message = next();
    while (message.path("id").asInt() != lastId) {
      message = next();
    }
    if (message.has("error")) {
      throw new IOException(
          "the browser refused " + method + ": " + message.at("/error/message").asText());
    }
    return message.path("result");
  }

  private JsonNode next() throws IOException {
    var message = new ByteArrayOutputStream();
    for (int next = in.read(); next != 0; next = in.read()) {
      if (next < 0) {
        throw new IOException("the browser ended, or took too long, before the page was captured");
      }
      message.write(next);
    }
    return Json.MAPPER.readTree(message.toByteArray());
  }
}
