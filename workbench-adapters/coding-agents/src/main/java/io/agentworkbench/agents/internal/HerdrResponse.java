package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.spi.AgentException.Kind;
import java.util.List;

/**
 * What one Herdr command printed.
 *
 * @param error Herdr's code for the failure, or empty after a success
 * @param text the output, or the failure's message
 */
record HerdrResponse(String error, String text) {
  private static final String USAGE = "usage";

  static HerdrResponse of(Program.Output output) {
    Exit exit = output.exit();
    if (exit.code() == 0) {
      return new HerdrResponse("", output.text());
    }
    return exit.stderr()
        .lines()
        .flatMap(line -> ProgramJson.parse(line).stream())
        .map(response -> response.path("error"))
        .filter(error -> ProgramJson.text(error.path("code")).isPresent())
        .map(
            error -> new HerdrResponse(error.path("code").asText(), error.path("message").asText()))
        .findFirst()
        .orElseGet(() -> new HerdrResponse(exit.code() == 2 ? USAGE : "failed", exit.toString()));
  }

  boolean failedWith(String... codes) {
    return List.of(codes).contains(error);
  }

  /** The result of a success. */
  JsonNode orThrow() {
    if (error.isEmpty()) {
      return ProgramJson.parse(text).orElse(NullNode.getInstance()).path("result");
    }
    String remedy =
        switch (error) {
          case "server_not_running" -> "start it with `herdr` or `herdr server`";
          case "protocol_mismatch" -> "restart its server, so that both are of one version";
          case "agent_kind_mismatch" -> "correct the setting 'kind'";
          case "agent_start_failed" -> "check that the agent starts by hand in a pane";
          case "invalid_agent_argument" -> "correct the setting 'arguments'";
          case "pane_not_found" -> "correct the setting 'pane'";
          case USAGE ->
              text.contains("agent kind")
                  ? "correct the setting 'kind'"
                  : "check the setting 'pane', or " + Herdr.FAULTS.install();
          default -> "";
        };
    String cause = "failed (" + error + ": " + Faults.ending(text) + ")";
    throw remedy.isEmpty()
        ? Herdr.FAULTS.failure(Kind.CALL, cause + ".")
        : Herdr.FAULTS.failure(Kind.FATAL, cause + ": " + remedy + ".");
  }
}
