package io.agentworkbench.mcp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.json.schema.jackson2.DefaultJsonSchemaValidator;
import java.util.Optional;

/** JSON as the SDK wants it. Its mapper is passed by hand, as a host's own could be another. */
final class McpJson {
  static final ObjectMapper JSON = Json.forLibrary();
  static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JSON);
  static final DefaultJsonSchemaValidator VALIDATOR = new DefaultJsonSchemaValidator(JSON);

  private McpJson() {}

  /** Why the value breaks the schema, if it does. */
  static Optional<String> misfit(JsonNode schema, JsonNode value) {
    var result = VALIDATOR.validate(Json.map(schema), value);
    return result.valid() ? Optional.empty() : Optional.of(result.errorMessage());
  }

  static String clip(String text, int length) {
    int end = PlainText.boundary(text, length);
    return end == text.length()
        ? text
        : text.substring(0, end) + "[... " + (text.length() - end) + " more characters]";
  }
}
