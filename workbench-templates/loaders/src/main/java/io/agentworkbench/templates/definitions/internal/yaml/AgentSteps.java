package io.agentworkbench.templates.definitions.internal.yaml;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Agent steps. */
final class AgentSteps {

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
    settings.add(tools(site));
    Critics critics = Critics.read(site, type, Shape::toJson);
    settings.add((step, bindings) -> critics.addTo(step::critic, step::retries, bindings));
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

  private static Setting tools(StepSource site) {
    List<String> names = new ArrayList<>();
    for (YamlNode tool : site.get("tools").oneOrMany()) {
      String name = tool.text().orElse("");
      site.surroundings().toolRefusal(name).ifPresent(tool::problem);
      if (names.contains(name)) {
        tool.problem("the tool '" + name + "' is given twice. Keep one.");
      }
      names.add(name);
    }
    Optional<Integer> maxTurns = site.get("maxTurns").integer(1, Integer.MAX_VALUE);
    return (step, bindings) -> {
      names.forEach(name -> step.tools(name));
      maxTurns.ifPresent(step::maxTurns);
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
}
