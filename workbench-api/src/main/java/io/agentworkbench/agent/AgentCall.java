package io.agentworkbench.agent;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The facts of one agent call, as opposed to what was asked for.
 *
 * @param id the call's path: its step, then the attempt
 * @param route the route that was taken, with its runtime filled in
 * @param model the model that the runtime says answered
 * @param family the model's family: from the runtime if verified, else from the configuration
 * @param refusedTools uses of its own tools that the runtime refused the agent
 * @param invokedSkills the skills that the runtime invoked itself; the step's others were inlined
 * @param skillFolders where each of the step's installed skills came from, by name. One that the
 *     agent loaded itself is among the run's tool calls.
 */
public record AgentCall(
    String id,
    String step,
    Optional<String> role,
    Route route,
    Optional<String> model,
    Optional<String> family,
    boolean familyVerified,
    Optional<String> session,
    Usage usage,
    List<String> refusedTools,
    List<String> invokedSkills,
    @JsonProperty(defaultValue = "{}") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, String> skillFolders) {

  public AgentCall {
    refusedTools = List.copyOf(refusedTools);
    invokedSkills = List.copyOf(invokedSkills);
    skillFolders =
        skillFolders == null || skillFolders.isEmpty()
            ? Map.of()
            : Collections.unmodifiableMap(new TreeMap<>(skillFolders));
  }

  /** A call of which no skill's folder is known. */
  public AgentCall(
      String id,
      String step,
      Optional<String> role,
      Route route,
      Optional<String> model,
      Optional<String> family,
      boolean familyVerified,
      Optional<String> session,
      Usage usage,
      List<String> refusedTools,
      List<String> invokedSkills) {
    this(
        id,
        step,
        role,
        route,
        model,
        family,
        familyVerified,
        session,
        usage,
        refusedTools,
        invokedSkills,
        Map.of());
  }
}
