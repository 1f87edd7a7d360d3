package io.agentworkbench.cli.internal.markdown;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Validation;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.skills.RoleFile;
import io.agentworkbench.templates.skills.SkillFile;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A role or a skill on its own: one agent that works on the goal with it. */
record OneAgent(
    Workflow<String, String> workflow, List<Role> roles, ObjectNode facts, List<String> notes)
    implements Launchable {
  private static final String PROMPT = "Work on the goal below.";

  static OneAgent of(RoleFile file) {
    ObjectNode facts = Json.object();
    facts.set(
        "role", ((ObjectNode) Shape.toJson(file.role())).put("description", file.description()));
    return new OneAgent(
        define(file.name(), agent -> agent.role(file.role())),
        List.of(file.role()),
        facts,
        file.warnings());
  }

  static OneAgent of(SkillFile file) {
    Role role = file.role();
    ObjectNode facts = Json.object();
    facts
        .putObject("skill")
        .put("name", file.name())
        .put("description", file.description())
        .put("modelInvocable", file.modelInvocable())
        .put("instructions", role.skills().getFirst().instructions())
        .set("resources", Shape.toJson(file.resources()));
    return new OneAgent(
        define(file.name(), agent -> agent.role(role)),
        List.of(),
        facts,
        role.problem().stream().toList());
  }

  private static Workflow<String, String> define(
      String name, UnaryOperator<AgentStep<String>> equip) {
    return Workflow.define(
        name,
        String.class,
        String.class,
        (flow, goal) -> equip.apply(flow.agent(name).prompt(PROMPT).with("goal", goal)));
  }

  @Override
  public Validation validation() {
    String kind = roles.isEmpty() ? "skill" : "role";
    Validation steps = Launchable.super.validation();
    // What the agent is told is nearly all in the role or the skill.
    ((ObjectNode) steps.json().at("/steps/0"))
        .put("prompt", facts.path(kind).path("instructions").asText("") + "\n\n" + PROMPT);
    steps.json().setAll(facts);
    return new Validation(
        List.of(),
        Stream.concat(
                Stream.of(
                    "This is the %s '%s'. Running it gives --goal to one agent that has it."
                        .formatted(kind, workflow.name())),
                notes.stream())
            .toList(),
        steps.json(),
        "");
  }
}
