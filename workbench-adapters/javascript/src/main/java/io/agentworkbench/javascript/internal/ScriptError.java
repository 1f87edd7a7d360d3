package io.agentworkbench.javascript.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;

/**
 * What a script threw.
 *
 * @param name the error's name; empty if what was thrown is not an error
 * @param line its line in the script; 0 if unknown
 * @param misuse whether it goes through {@code parallel} and {@code pipeline}
 */
record ScriptError(String name, String message, String stack, int line, boolean misuse) {
  static ScriptError from(JsonNode error) {
    return new ScriptError(
        error.path("name").asText(),
        error.path("message").asText(),
        error.path("stack").asText(),
        error.path("line").asInt(),
        error.path("misuse").asBoolean());
  }

  static ScriptError error(String message, boolean misuse) {
    return new ScriptError("Error", message, "", 0, misuse);
  }

  JsonNode toJson() {
    return JsonNodeFactory.instance
        .objectNode()
        .put("name", name.isEmpty() ? "Error" : name)
        .put("message", message)
        .put("misuse", misuse);
  }

  String summary() {
    return (name.isEmpty() ? "Uncaught " : name + ": ") + message;
  }

  String describe(String file) {
    return file + (line > 0 ? ":" + line : "") + ": " + summary();
  }
}
