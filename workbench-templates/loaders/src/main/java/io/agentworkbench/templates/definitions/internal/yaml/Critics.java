package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Critic;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.Role;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The critics of a step, and its retries. */
record Critics(List<Function<Bindings, Critic<Object>>> all, Optional<Integer> retries) {
  private static final List<String> KINDS = List.of("check", "command", "agent");

  /** {@code json} gives a result of the step as a value of {@code type}, for a check to read. */
  static Critics read(StepSource site, ValueType type, Function<Object, JsonNode> json) {
    List<Function<Bindings, Critic<Object>>> all =
        site.get("critic").oneOrMany().stream()
            .flatMap(node -> critic(node, site, type, json).stream())
            .toList();
    Optional<Integer> retries = site.get("retries").integer(0, site.surroundings().maxRetries());
    if (site.get("retries").isPresent() && !site.get("critic").isPresent()) {
      site.get("retries")
          .problem("'retries' counts reruns after a critic's rejection. Add a 'critic'.");
    }
    return new Critics(all, retries);
  }

  /** The same for a command or tool, which a rejection may run again only if that is safe. */
  static Critics read(
      StepSource site, boolean repeatable, ValueType type, Function<Object, JsonNode> json) {
    if (!repeatable && site.get("critic").isPresent()) {
      site.get("critic")
          .problem(
              "a critic would have this step run again. Add 'repeatable: true' if that is safe, or check the step with a gate.");
    }
    return read(site, type, json);
  }

  void addTo(Consumer<Critic<Object>> critic, Consumer<Integer> setRetries, Bindings bindings) {
    all.forEach(each -> critic.accept(each.apply(bindings)));
    retries.ifPresent(setRetries);
  }

  private static Optional<Function<Bindings, Critic<Object>>> critic(
      YamlNode node, StepSource site, ValueType type, Function<Object, JsonNode> json) {
    List<String> kinds = KINDS.stream().filter(node::has).toList();
    if (kinds.size() != 1) {
      if (node.isMapping()) {
        node.allowKeys("check", "reason", "command", "agent", "role");
      }
      node.problem(
          "a critic has one of 'check: CONDITION', 'command: [...]' and 'agent: CRITERIA'.");
      return Optional.empty();
    }
    return Optional.of(
        switch (kinds.getFirst()) {
          case "check" -> check(node.allowKeys("check", "reason"), site, type, json);
          case "command" -> command(node.allowKeys("command"), site);
          default -> agent(node.allowKeys("agent", "role"), site);
        });
  }

  private static Function<Bindings, Critic<Object>> command(YamlNode node, StepSource site) {
    site.surroundings().refusal("command").ifPresent(node.get("command")::problem);
    Expression<List<String>> arguments =
        CommandArguments.read(node.require("command"), site.names());
    return bindings -> Critic.command(arguments.in(bindings));
  }

  private static Function<Bindings, Critic<Object>> check(
      YamlNode node, StepSource site, ValueType answer, Function<Object, JsonNode> json) {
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
    return bindings ->
        Critic.<Object, Function<JsonNode, Judgement>>judge(
            verdict.given(site.id(), bindings), (value, judge) -> judge.apply(json.apply(value)));
  }

  private static Function<Bindings, Critic<Object>> agent(YamlNode node, StepSource site) {
    Template criteria = Template.of(node.require("agent"));
    if (!criteria.references().isEmpty()) {
      node.get("agent")
          .problem(
              "criteria cannot hold references. The critic sees the step's request and answer, so"
                  + " name the data by its label.");
    }
    Role role = site.surroundings().role(node.get("role").text().orElse("critic"));
    return bindings -> Critic.agent(Ref.of(criteria.literals().getFirst()), role);
  }
}
