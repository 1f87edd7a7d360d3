package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Flow;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the lists of steps of one file. */
final class Steps {
  static final int MAX_STEPS = 1_000;

  private final WorkflowResources surroundings;
  private int count;

  Steps(WorkflowResources surroundings) {
    this.surroundings = surroundings;
  }

  /** A step under its id. */
  record Named(String id, Step step) {
    private boolean mayGoWrong() {
      return step.type().holds(WorkSteps.EXIT) || step.type().holds(DecisionSteps.REPLY);
    }
  }

  /**
   * Steps that run in order.
   *
   * @param names what can be referred to after the last of them
   */
  record Sequence(List<Named> steps, Names names) {
    /** The value given at {@code output} or, without one, that of the last step that has one. */
    Value value(YamlNode output) {
      return output.isPresent() ? Template.value(output, names) : last();
    }

    /**
     * A refusal or a failed command that later steps ignore must stop them, which it does only as
     * long as nothing reads it.
     */
    Value last() {
      return steps.reversed().stream()
          .filter(named -> !named.mayGoWrong() || named.equals(steps.getLast()))
          .filter(named -> !named.step().type().equals(ValueType.NOTHING))
          .map(named -> Value.named(named.id(), named.step().type()))
          .findFirst()
          .orElse(steps.isEmpty() ? Value.UNKNOWN : Value.NOTHING);
    }

    Bindings layOut(Flow flow, Bindings outer) {
      Bindings bindings = outer;
      for (Named named : steps) {
        bindings = bindings.with(named.id(), named.step().layout().on(flow, bindings));
      }
      return bindings;
    }

    Step giving(Value value) {
      return new Step(value.type(), (flow, outer) -> value.in(layOut(flow, outer)));
    }
  }

  WorkflowResources surroundings() {
    return surroundings;
  }

  /** The items of a list of steps, which may not be empty. */
  static List<YamlNode> items(YamlNode list) {
    if (list.isList() && list.items().isEmpty()) {
      list.problem("the list has no steps. Add one.");
    }
    return list.items();
  }

  Sequence sequence(YamlNode list, Names outer) {
    List<Named> steps = new ArrayList<>();
    Names names = outer;
    for (YamlNode node : items(list)) {
      Named named = step(node, names, Set.of());
      steps.add(named);
      names = names.with(named.id(), named.step().type());
      if (count > MAX_STEPS) {
        break;
      }
    }
    return new Sequence(List.copyOf(steps), names);
  }

  /** Steps in order, with the value given at {@code output}. */
  Step block(YamlNode list, YamlNode output, Names outer) {
    Sequence sequence = sequence(list, outer);
    return sequence.giving(sequence.value(output));
  }

  /** One step, which runs {@code beside} the steps of these ids. */
  Named step(YamlNode node, Names names, Set<String> beside) {
    if (++count > MAX_STEPS) {
      node.problem(
          "more than " + MAX_STEPS + " steps. Move some to a workflow that this one calls.");
      return new Named("", Step.UNKNOWN);
    }
    if (!node.isMapping()) {
      node.problem("a step is keys with values, such as '- agent: Review the change.'");
      return new Named("", Step.UNKNOWN);
    }
    Optional<StepKeyword> found = kind(node);
    Optional<String> given = node.get("id").text();
    if (found.isEmpty()) {
      return new Named(given.orElse(""), Step.UNKNOWN);
    }
    StepKeyword kind = found.get();
    String id = given.orElseGet(() -> names.unnamed(kind.key(), beside));
    given.ifPresent(name -> names.checkNew(name, node.get("id")));
    checkKeys(node, kind);
    surroundings.refusal(kind.key()).ifPresent(node.get(kind.key())::problem);
    Optional<String> phase = node.get("phase").text();
    YamlNode main = node.require(kind.key());
    if (!main.isPresent()) {
      return new Named(id, Step.UNKNOWN);
    }
    if (main.isScalar() && main.text().orElseThrow().isBlank()) {
      main.problem("'" + kind.key() + "' is blank. Give it a text.");
      return new Named(id, Step.UNKNOWN);
    }
    Step step = kind.read(new StepSource(id, node, main, names, this));
    return new Named(
        id,
        new Step(
            step.type().limited(node),
            (flow, bindings) -> {
              phase.ifPresent(flow::phase);
              flow.source(node.where());
              return step.layout().on(flow, bindings);
            }));
  }

  private static Optional<StepKeyword> kind(YamlNode node) {
    List<StepKeyword> kinds =
        Stream.of(StepKeyword.values()).filter(kind -> node.has(kind.key())).toList();
    if (kinds.size() == 1) {
      return Optional.of(kinds.getFirst());
    }
    if (kinds.isEmpty()) {
      List<String> known =
          Stream.of(StepKeyword.values()).flatMap(kind -> kind.keys().stream()).toList();
      // A key that is near no other says nothing that the message below does not.
      node.allowKeys(
          Stream.concat(
                  known.stream(),
                  node.entries().keySet().stream().filter(key -> Spelling.to(key, known).isEmpty()))
              .toList());
      node.problem(
          Stream.of(StepKeyword.values())
              .map(StepKeyword::key)
              .collect(
                  joining(
                      ", ",
                      "the step does not say what it is. Give it one of: ",
                      ". The kind is the key, as in '- agent: Review the change.'")));
    } else {
      node.get(kinds.get(1).key())
          .problem(
              "the step is both '%s' and '%s'. Start each step with its own '- '."
                  .formatted(kinds.getFirst().key(), kinds.get(1).key()));
    }
    return Optional.empty();
  }

  private static void checkKeys(YamlNode node, StepKeyword kind) {
    List<String> allowed = new ArrayList<>(kind.keys());
    if (!allowed.contains("critic") && node.has("critic")) {
      node.get("critic")
          .problem(
              "only an agent, a command or a tool takes a critic. Check this step with a gate, or repeat it in a loop with 'until'.");
      allowed.addAll(List.of("critic", "retries"));
    }
    if (kind == StepKeyword.AGENT && node.has("prompt")) {
      node.get("prompt")
          .problem("the prompt is the value of 'agent'. To name who answers it, use 'role'.");
      allowed.add("prompt");
    }
    if (kind == StepKeyword.SIGNAL && node.has("timeout")) {
      node.get("timeout").problem("a signal has no timeout. Put it in a race with a sleep.");
      allowed.add("timeout");
    }
    node.allowKeys(allowed);
  }
}
