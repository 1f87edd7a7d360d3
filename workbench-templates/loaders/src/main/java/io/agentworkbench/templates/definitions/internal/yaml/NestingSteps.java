package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.agentworkbench.Body;
import io.agentworkbench.Judgement;
import io.agentworkbench.LoopStep;
import io.agentworkbench.Parallel;
import io.agentworkbench.PipelineStep;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Steps that hold other steps. */
final class NestingSteps {
  private NestingSteps() {}

  static Step group(StepSource site) {
    Step body = site.steps().block(site.main(), site.get("output"), site.names());
    return new Step(body.type(), (flow, bindings) -> flow.group(site.id(), body.body(bindings)));
  }

  /** The steps that run side by side, by id. */
  static Map<String, Step> forks(StepSource site) {
    Map<String, Step> forks = new LinkedHashMap<>();
    for (YamlNode node : Steps.items(site.main())) {
      Steps.Named fork = site.steps().step(node, site.names(), forks.keySet());
      if (forks.put(fork.id(), fork.step()) != null && !fork.id().isEmpty()) {
        node.problem("two steps here are called '" + fork.id() + "'. Give this one another id.");
      }
    }
    return forks;
  }

  static Step parallel(StepSource site) {
    Map<String, Step> forks = forks(site);
    Map<String, Value> values = new LinkedHashMap<>();
    forks.forEach((id, fork) -> values.put(id, Value.named(id, fork.type())));
    Value all = Template.object(values);
    boolean failFast = site.flag("failFast");
    return new Step(
        all.type(),
        (flow, bindings) -> {
          Parallel parallel = flow.parallel(site.id());
          if (failFast) {
            parallel.failFast();
          }
          Map<String, Ref<JsonNode>> results = new HashMap<>();
          forks.forEach((id, fork) -> results.put(id, parallel.fork(id, fork.body(bindings))));
          return all.in(new Bindings(results));
        });
  }

  static Step pipeline(StepSource site) {
    YamlNode over = site.node().require("over");
    Value list = over.isPresent() ? Template.value(over, site.names()) : Value.UNKNOWN;
    if (!list.type().mayBe("array")) {
      over.problem("'over' must be a list, but is of type " + list.type() + ".");
    }
    String item = site.get("as").text().orElse("item");
    site.names().checkNew(item, site.get("as"));
    Names names = site.names().with(item, list.type().items());
    Step body = site.steps().block(site.main(), site.get("output"), names);
    Expression<String> key = Template.text(site.get("key"), names);
    boolean keyed = site.get("key").isPresent();
    if (keyed && !key.names().equals(Set.of(item))) {
      site.get("key").problem("'key' names an item, so it must refer to ${" + item + "} alone.");
    }
    Optional<Integer> concurrency = site.get("concurrency").integer(1, Integer.MAX_VALUE);
    boolean failFast = site.flag("failFast");
    Expression<List<JsonNode>> items = list.expression().map(json -> items(json, over.where()));
    return new Step(
        ValueType.listOf(body.type()),
        (flow, bindings) -> {
          PipelineStep<JsonNode, JsonNode> step =
              flow.pipeline(
                  site.id(),
                  items.in(bindings),
                  (each, value) -> body.layout().on(each, bindings.with(item, value)));
          if (keyed) {
            step.key(value -> key.on(Map.of(item, value)));
          }
          concurrency.ifPresent(step::concurrency);
          if (failFast) {
            step.failFast();
          }
          return step.map(results -> JsonNodeFactory.instance.arrayNode().addAll(results));
        });
  }

  private static List<JsonNode> items(JsonNode list, String where) {
    if (!list.isArray()) {
      throw new WorkbenchException(where + ": 'over' is not a list in this run.");
    }
    return list.valueStream().toList();
  }

  static Step branch(StepSource site) {
    Map<String, Step> cases = new LinkedHashMap<>();
    Expression<String> choice;
    if (site.node().has("cases")) {
      choice = cases(site, cases);
    } else {
      choice =
          Conditions.read(site.main(), site.names()).map(found -> found.passed() ? "then" : "else");
      cases.put("then", caseBody(site, site.node().require("then")));
      cases.put("else", new Step(ValueType.NOTHING, Step.UNKNOWN.layout()));
    }
    if (site.node().has("else")) {
      cases.put("else", caseBody(site, site.node().require("else")));
    }
    return new Step(
        ValueType.common(cases.values().stream().map(Step::type).toList()),
        (flow, bindings) -> {
          Map<String, Body<JsonNode>> bodies = new HashMap<>();
          cases.forEach((name, body) -> bodies.put(name, body.body(bindings)));
          return flow.branch(site.id(), choice.in(bindings), bodies);
        });
  }

  /** Reads the cases into the map, and gives the name of the one to take. */
  private static Expression<String> cases(StepSource site, Map<String, Step> cases) {
    Value subject = Template.value(site.main(), site.names());
    if (!site.main().text().orElse("").strip().matches(Template.REFERENCE)) {
      site.main().problem("with 'cases', 'branch' is one reference, such as ${review.verdict}.");
    }
    if (site.node().has("then")) {
      site.get("then").problem("a branch has 'then' or 'cases', not both. Keep one.");
    }
    YamlNode all = site.node().require("cases");
    ValueType type = subject.type();
    List<String> choices =
        type.equals(ValueType.BOOLEAN) ? List.of("true", "false") : type.choices();
    all.entries()
        .forEach(
            (name, steps) -> {
              if (name.equals("else")) {
                steps.problem("'else' goes beside 'cases', not inside it.");
              } else if (!choices.isEmpty() && !choices.contains(name)) {
                steps.problem("the value is never '" + name + "'. " + Spelling.hint(name, choices));
              } else if (!type.mayBe("string") && type.parse(name).isEmpty()) {
                steps.problem("the value is of type " + type + ", so it is never '" + name + "'.");
              }
              cases.put(name, caseBody(site, all.require(name)));
            });
    Set<String> known = Set.copyOf(cases.keySet());
    boolean otherwise = site.node().has("else");
    List<String> missing = choices.stream().filter(name -> !known.contains(name)).toList();
    if (!otherwise && !missing.isEmpty()) {
      all.problem("there is no case for " + String.join(", ", missing) + ". Add it, or an 'else'.");
    }
    return subject.text().map(name -> otherwise && !known.contains(name) ? "else" : name);
  }

  private static Step caseBody(StepSource site, YamlNode steps) {
    Steps.Sequence sequence = site.steps().sequence(steps, site.names());
    return sequence.giving(sequence.last());
  }

  /** What one round hands to the next. */
  private record Round(JsonNode value, boolean done) {}

  static Step loop(StepSource site) {
    String id = site.id();
    boolean carries = site.get("start").isPresent();
    Value start = carries ? Template.value(site.get("start"), site.names()) : Value.NOTHING;
    Names before = carries ? site.names().with(id, start.type()) : site.names();
    Steps.Sequence body = site.steps().sequence(site.main(), before);
    Value result = body.value(site.get("output"));
    if (carries && !result.type().fits(start.type())) {
      site.get("start")
          .problem(
              "'start' is of type %s, but a round gives %s. Make them agree, with 'output' if need be."
                  .formatted(start.type(), result.type()));
    }
    boolean ends = site.get("until").isPresent();
    Names after =
        body.names().types().containsKey(id) ? body.names() : body.names().with(id, result.type());
    Expression<Boolean> until =
        ends
            ? Conditions.read(site.get("until"), after).map(Judgement::passed)
            : Expression.constant(false);
    // If the condition needs nothing from inside a round, the start may already satisfy it.
    boolean testsStart = carries && before.types().keySet().containsAll(until.names());
    boolean ownsName = carries || !body.names().types().containsKey(id);
    int rounds = site.node().require("maxRounds").integer(1, Integer.MAX_VALUE).orElse(1);
    return new Step(
        carries ? ValueType.common(List.of(start.type(), result.type())) : result.type(),
        (flow, bindings) -> {
          Ref<JsonNode> first = start.in(bindings);
          Ref<Boolean> doneAtStart =
              testsStart ? until.in(bindings.with(id, first)) : Ref.of(false);
          LoopStep<Round> loop =
              flow.<Round>loop(
                  id,
                  first.zip(doneAtStart, Round::new),
                  (round, previous) -> {
                    Bindings inner =
                        body.layOut(round, bindings.with(id, previous.map(Round::value)));
                    Ref<JsonNode> value = result.in(inner);
                    return value.zip(
                        until.in(ownsName ? inner.with(id, value) : inner), Round::new);
                  });
          if (ends) {
            loop.until(Round::done);
          }
          return loop.maxRounds(rounds).map(Round::value);
        });
  }
}
