package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.ApprovalStep;
import io.agentworkbench.AskStep;
import io.agentworkbench.GateStep;
import io.agentworkbench.Judgement;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Questions, approvals and gates. */
final class DecisionSteps {
  /** The value of an approval that may be refused. */
  static final ValueType REPLY =
      ValueType.fields(
          new TreeMap<>(
              Map.of(
                  "approved",
                  ValueType.BOOLEAN,
                  "comment",
                  ValueType.STRING,
                  "by",
                  ValueType.STRING)));

  private DecisionSteps() {}

  static Step ask(StepSource site) {
    Expression<String> question = Template.text(site.main(), site.names());
    ValueType type = site.output(ValueType.STRING);
    Map<String, Value> shown = shown(site);
    Optional<Duration> timeout = site.timeout();
    return new Step(
        type,
        (flow, bindings) -> {
          AskStep<JsonNode> step =
              flow.ask(site.id(), question.in(bindings), Shape.json(type.schema()));
          shown.forEach((label, value) -> step.showing(label, value.data(bindings)));
          timeout.ifPresent(step::timeout);
          return step;
        });
  }

  static Step approval(StepSource site) {
    Expression<String> question = Template.text(site.main(), site.names());
    Map<String, Value> shown = shown(site);
    boolean mayRefuse = site.flag("mayRefuse");
    boolean bound = site.flag("boundToWorkspace");
    Optional<Duration> timeout = site.timeout();
    Optional<Duration> remindAfter = site.get("remindAfter").duration();
    boolean escalates = site.node().has("escalateAfter") || site.node().has("escalation");
    Optional<Duration> escalateAfter =
        escalates ? site.node().require("escalateAfter").duration() : Optional.empty();
    Expression<String> escalation =
        escalates ? Template.text(site.node().require("escalation"), site.names()) : question;
    return new Step(
        mayRefuse ? REPLY : ValueType.NOTHING,
        (flow, bindings) -> {
          UnaryOperator<ApprovalStep> showing =
              asked -> {
                shown.forEach((label, value) -> asked.showing(label, value.data(bindings)));
                return bound ? asked.boundToWorkspace() : asked;
              };
          ApprovalStep step =
              showing.apply(flow.approval(site.id()).question(question.in(bindings)));
          remindAfter.ifPresent(step::remindAfter);
          escalateAfter.ifPresent(
              delay ->
                  step.escalateAfter(
                      delay,
                      later -> {
                        ApprovalStep second =
                            showing.apply(
                                later.approval("escalation").question(escalation.in(bindings)));
                        return mayRefuse ? second.mayRefuse() : second;
                      }));
          timeout.ifPresent(step::timeout);
          return mayRefuse ? step.mayRefuse().map(DecisionSteps::json) : Value.NOTHING.in(bindings);
        });
  }

  private static JsonNode json(Reply reply) {
    return Shape.toJson(
        Map.of("approved", reply.approved(), "comment", reply.text(), "by", reply.by()));
  }

  private static Map<String, Value> shown(StepSource site) {
    YamlNode show = site.get("show");
    return show.isScalar() || show.isList()
        ? Map.of("subject", Template.value(show, site.names()))
        : Template.labelled(show, site.names());
  }

  static Step gate(StepSource site) {
    Map<String, Expression<Judgement>> rules = new LinkedHashMap<>();
    YamlNode main = site.main();
    if (main.isMapping()) {
      main.entries()
          .keySet()
          .forEach(rule -> rules.put(rule, Conditions.read(main.require(rule), site.names())));
    } else {
      main.oneOrMany()
          .forEach(rule -> rules.put(rule.text().orElse(""), Conditions.read(rule, site.names())));
    }
    if (rules.isEmpty()) {
      main.problem("the gate has no rules, so it could never close. Add 'RULE: CONDITION'.");
    }
    return new Step(
        ValueType.NOTHING,
        (flow, bindings) -> {
          GateStep gate = flow.gate(site.id());
          rules.forEach((rule, judgement) -> gate.judge(rule, judgement.in(bindings)));
          return Value.NOTHING.in(bindings);
        });
  }
}
