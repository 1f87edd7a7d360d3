package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.spi.Capability;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an agent is asked, whoever answers.
 *
 * @param judges whether it is a critic's
 * @param mayWrite null if it may write anything
 * @param mayOmit whether it depends on the answer if the files to produce are due
 * @param feedback why its last answer was discarded, if it was
 */
public record Brief(
    Optional<Role> role,
    String prompt,
    Map<String, JsonNode> data,
    Optional<JsonNode> schema,
    boolean readOnly,
    @Nullable List<String> mayWrite,
    List<String> commands,
    List<String> produces,
    boolean mayOmit,
    List<String> images,
    List<Skill> skills,
    boolean judges,
    Optional<Feedback> feedback,
    ToolTerms tools) {
  /** Orders that a cluster has kept from before there were tools have none. */
  public Brief {
    tools = Objects.requireNonNullElse(tools, ToolTerms.NONE);
  }

  /** A discarded answer and the reason. */
  public record Feedback(boolean byCritic, String answer, String reason) {}

  Brief with(Feedback rejection) {
    return new Brief(
        role,
        prompt,
        data,
        schema,
        readOnly,
        mayWrite,
        commands,
        produces,
        mayOmit,
        images,
        skills,
        judges,
        Optional.of(rejection),
        tools);
  }

  Brief with(ToolTerms terms) {
    return new Brief(
        role, prompt, data, schema, readOnly, mayWrite, commands, produces, mayOmit, images, skills,
        judges, feedback, terms);
  }

  Set<Capability> needs() {
    return Roster.needs(
        readOnly,
        mayWrite != null || !produces.isEmpty(),
        !images.isEmpty(),
        !tools.needed().isEmpty(),
        role);
  }
}
