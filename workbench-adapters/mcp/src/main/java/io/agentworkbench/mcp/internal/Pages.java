package io.agentworkbench.mcp.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Utf8;
import com.google.common.hash.Hashing;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunResult;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ImageContent;
import io.modelcontextprotocol.spec.McpSchema.TextContent;
import java.net.URLConnection;
import java.util.Base64;
import java.util.List;
import java.util.Set;

/** Artifacts and outputs, a page at a time: a line of JSON about the page, and then its content. */
final class Pages {
  private static final int PAGE = 20_000;
  private static final int MAX_IMAGE = 3 * 1024 * 1024;
  private static final Set<String> IMAGES =
      Set.of("image/png", "image/jpeg", "image/gif", "image/webp");

  private Pages() {}

  static List<McpSchema.Content> output(RunResult<?> run, int offset) {
    JsonNode output = Shape.toJson(run.output());
    return page(Json.object(), output.isTextual() ? output.asText() : output.toString(), offset);
  }

  static List<McpSchema.Content> artifact(
      WorkbenchClient workbench, RunResult<?> run, String path, int offset) {
    // The engine reads only what the run has indexed, so no path leads anywhere else.
    byte[] bytes = workbench.artifact(run.runId(), path);
    String digest = Hashing.sha256().hashBytes(bytes).toString();
    boolean same =
        run.artifacts().stream()
            .anyMatch(it -> it.path().equals(path) && it.digest().equals(digest));
    ObjectNode about = Json.object().put("path", path).put("changedSinceSaved", !same);
    String type = String.valueOf(URLConnection.guessContentTypeFromName(path));
    if (IMAGES.contains(type) && bytes.length <= MAX_IMAGE) {
      return List.of(
          text(about.toString()),
          ImageContent.builder(Base64.getEncoder().encodeToString(bytes), type).build());
    }
    if (!Utf8.isWellFormed(bytes)) {
      throw new WorkbenchException(
          "The artifact '%s' (%d bytes) is neither UTF-8 text nor an image of up to 3 MiB, so it cannot be read here."
              .formatted(path, bytes.length));
    }
    return page(about, new String(bytes, UTF_8), offset);
  }

  static McpSchema.Content text(String text) {
    return TextContent.builder(text).build();
  }

  private static List<McpSchema.Content> page(ObjectNode about, String text, int offset) {
    if (offset > text.length()) {
      throw new WorkbenchException(
          "The offset " + offset + " is past the end, which is at " + text.length() + ".");
    }
    int start = PlainText.boundary(text, offset);
    int end = PlainText.boundary(text, start + PAGE);
    about.put("length", text.length());
    if (end < text.length()) {
      about.put("nextOffset", end);
    }
    return List.of(text(about.toString()), text(text.substring(start, end)));
  }
}
