package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Agent steps and their critics. */
final class AgentSteps {
  private static final List<String> CRITICS = List.of("check", "command", "agent");

  private AgentSteps() {}

  /** One thing to set on the step. */
  private interface Setting {
    void apply(AgentStep<?> step, Bindings bindings);
  }

  static Step agent(StepSource site) {
    ValueType type = site.output(ValueType.STRING);
    List<Setting> settings = new ArrayList<>();
    settings.add(request(site));
    WorkflowResources surroundings = site.surroundings();
    site.get("role")
        .lookUp(surroundings::role)
        .ifPresent(role -> settings.add((step, bindings) -> step.role(role)));
    List<Skill> skills =
        site.get("skills").oneOrMany().stream()
            .flatMap(name -> name.lookUp(surroundings::skill).stream())
            .toList();
    settings.add((step, bindings) -> step.skills(Ref.of(skills)));
    settings.add(writes(site));
    for (YamlNode critic : site.get("critic").oneOrMany()) {
      settings.add(critic(critic, site, type));
    }
    site.get("retries")
        .integer(0, surroundings.maxRetries())
        .ifPresent(retries -> settings.add((step, bindings) -> step.retries(retries)));
    if (site.get("retries").isPresent() && !site.get("critic").isPresent()) {
      site.get("retries")
          .problem("'retries' counts reruns after a critic's rejection. Add a 'critic'.");
    }
    site.timeout().ifPresent(timeout -> settings.add((step, bindings) -> step.timeout(timeout)));
    return new Step(
        type,
        (flow, bindings) -> {
          AgentStep<?> step =
              type.equals(ValueType.STRING)
                  ? flow.agent(site.id())
                  : flow.agent(site.id(), Shape.json(type.schema()));
          settings.forEach(setting -> setting.apply(step, bindings));
          return step.map(Shape::toJson);
        });
  }

  /** A reference in the prompt becomes a label, so that no value is ever read as an instruction. */
  private static Setting request(StepSource site) {
    Template template = Template.of(site.main());
    Map<String, Value> data = Template.labelled(site.get("with"), site.names());
    for (String reference : template.references()) {
      data.computeIfAbsent(reference, name -> site.names().reference(name, site.main()));
    }
    String prompt =
        template
            .join(template.references().stream().map(name -> "[" + name + "]").toList())
            .strip();
    return (step, bindings) -> {
      step.prompt(prompt);
      data.forEach((label, value) -> step.with(label, value.data(bindings)));
    };
  }

  private static Setting writes(StepSource site) {
    boolean readOnly = site.flag("readOnly");
    boolean limited = site.get("mayWrite").isPresent();
    boolean produces = site.get("produces").isPresent();
    if (readOnly && (limited || produces)) {
      site.get("readOnly").problem("'readOnly' contradicts 'mayWrite' and 'produces'. Keep one.");
    }
    Expression<List<String>> patterns = Template.texts(site.get("mayWrite"), site.names());
    Expression<List<String>> files = Template.texts(site.get("produces"), site.names());
    return (step, bindings) -> {
      if (readOnly) {
        step.readOnly();
      }
      if (limited) {
        step.mayWrite(patterns.in(bindings));
      }
      if (produces) {
        step.produces(files.in(bindings));
      }
    };
  }

  private static Setting critic(YamlNode node, StepSource site, ValueType answer) {
    List<String> kinds = CRITICS.stream().filter(node::has).toList();
    if (kinds.size() != 1) {
      if (node.isMapping()) {
        node.allowKeys("check", "reason", "command", "agent", "role");
      }
      node.problem(
          "a critic has one of 'check: CONDITION', 'command: [...]' and 'agent: CRITERIA'.");
      return (step, bindings) -> {};
    }
    return switch (kinds.getFirst()) {
      case "check" -> checkCritic(node.allowKeys("check", "reason"), site, answer);
      case "command" -> {
        site.surroundings().refusal("command").ifPresent(node.get("command")::problem);
        Expression<List<String>> arguments =
            CommandArguments.read(node.allowKeys("command").require("command"), site.names());
        yield (step, bindings) -> step.critic(Critic.command(arguments.in(bindings)));
      }
      default -> agentCritic(node.allowKeys("agent", "role"), site);
    };
  }

  private static Setting checkCritic(YamlNode node, StepSource site, ValueType answer) {
    if (!site.id().matches(Names.NAME)) {
      node.problem("a check refers to the answer by its step's id. Give the step an id.");
    }
    Names names = site.names().with(site.id(), answer);
    YamlNode check = node.require("check");
    Expression<String> reason =
        node.get("reason").isPresent()
            ? Template.text(node.get("reason"), names)
            : Expression.constant(
                "The answer, called ${%s} here, must meet this: %s"
                    .formatted(site.id(), String.join("; ", check.texts())));
    Expression<Judgement> verdict =
        Conditions.read(check, names)
            .zip(reason, (found, why) -> found.passed() ? found : Judgement.fail(why));
    return (step, bindings) ->
        step.critic(
            Critic.<Object, Function<JsonNode, Judgement>>judge(
                verdict.given(site.id(), bindings),
                (value, judge) -> judge.apply(Shape.toJson(value))));
  }

  private static Setting agentCritic(YamlNode node, StepSource site) {
    Template criteria = Template.of(node.require("agent"));
    if (!criteria.references().isEmpty()) {
      node.get("agent")
          .problem(
              "criteria cannot hold references. The critic sees the step's request and answer, so"
                  + " name the data by its label.");
    }
    Role role = site.surroundings().role(node.get("role").text().orElse("critic"));
    return (step, bindings) ->
        step.critic(Critic.agent(Ref.of(criteria.literals().getFirst()), role));
  }
}
