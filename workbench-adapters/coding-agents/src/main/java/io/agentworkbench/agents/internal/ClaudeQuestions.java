package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.internal.json.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Answers Claude Code's requests for permission: yes to the protected paths that the role opens,
 * and no to all else.
 */
record ClaudeQuestions(ProtectedPaths paths) {
  /** Once it can ask, the program also offers tools that only a person could answer. */
  static final List<String> ARGUMENTS =
      List.of(
          "--permission-prompt-tool=stdio",
          "--disallowedTools=AskUserQuestion,EnterPlanMode,ExitPlanMode");

  private static final Pattern PATH =
      Pattern.compile(
          "permissions to (?:edit|write to) (.+?)(?: which is a sensitive file|, but you haven)");

  /** The protected path that a request or a denial is about, if it is about one. */
  static Optional<String> protectedPath(JsonNode decision) {
    return PATH.matcher(decision.path("decision_reason").asText())
        .results()
        .findFirst()
        .map(found -> found.group(1))
        .filter(unused -> decision.path("decision_reason_type").asText().equals("safetyCheck"));
  }

  void serve(JsonNode event, AgentProcess child) {
    if (event.path("type").asText().equals("control_request")) {
      ObjectNode response = Json.object().set("request_id", event.path("request_id"));
      if (event.at("/request/subtype").asText().equals("can_use_tool")) {
        response.put("subtype", "success").set("response", decide(event.path("request")));
      } else {
        response.put("subtype", "error").put("error", "Nobody is here to answer.");
      }
      child.send(Json.object().put("type", "control_response").set("response", response) + "\n");
    }
  }

  private JsonNode decide(JsonNode request) {
    Optional<String> path = protectedPath(request);
    String file = request.at("/input/file_path").asText();
    if (path.isPresent()
        && ToolRules.EDITORS.contains(request.path("tool_name").asText())
        && paths.isOpen(file)) {
      paths.written(file);
      return Json.object().put("behavior", "allow").set("updatedInput", request.path("input"));
    }
    // A command is never let through, as it may do more than write that path.
    boolean open = path.filter(paths::isOpen).isPresent();
    path.ifPresent(paths::refused);
    return Json.object()
        .put("behavior", "deny")
        .put(
            "message",
            open
                ? "Change this path with the Write or Edit tool."
                : "Your role does not allow this.");
  }
}
