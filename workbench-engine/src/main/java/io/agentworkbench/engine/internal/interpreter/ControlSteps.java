package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.agentworkbench.Judgement;
import io.agentworkbench.Outcome;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.Definition;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Graph;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.graph.Use;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The steps that decide what runs next. */
final class ControlSteps {
  private static final Judgement NOT_JUDGED = Judgement.unchecked("A dry run judges nothing.");

  private ControlSteps() {}

  static Object branch(Site site, Op.Branch branch) {
    String choice = site.value(branch.choice());
    if (site.strand.madeUp && !branch.bodies().containsKey(choice)) {
      choice = Iterables.getFirst(branch.bodies().keySet(), choice);
    }
    Scope body = branch.bodies().get(choice);
    if (body == null) {
      throw site.stop(
          Failure.Kind.DEFINITION,
          "there is no case for '"
              + choice
              + "'. The cases are: "
              + String.join(", ", branch.bodies().keySet())
              + ".");
    }
    return site.run(body, "#" + StepPaths.escape(choice), Interpreter.NOTHING);
  }

  static Object loop(Site site, Op.Loop loop) {
    int rounds = site.<Integer>value(loop.maxRounds());
    Predicate<Object> until = loop.until();
    Object state = site.value(loop.initial());
    for (int round = 1; ; round++) {
      Object current = state;
      boolean done = until == null ? round > rounds : site.guard(() -> until.test(current));
      // Out of rounds, what is still bad is left to later steps.
      if (until != null && (done || round <= rounds)) {
        site.pass.unjudged.tested(site, () -> until.test(current), done);
      }
      if (done) {
        return state;
      }
      // Placeholders never change, so further rounds would come no nearer to the end.
      if (until != null && site.strand.madeUp && round > Math.min(rounds, 1)) {
        return state;
      }
      if (round > rounds) {
        Use handling = loop.handling();
        String problem =
            "not done after "
                + rounds
                + (rounds == 1 ? " round" : " rounds")
                + ", which is the loop's bound.";
        if (handling != null && site.use().atLeast(handling)) {
          if (handling == Use.JUDGED) {
            site.pass.unjudged.add(site, Failure.Kind.OUT_OF_ROUNDS, problem, null);
          } else if (!site.useWithinRun().atLeast(handling)) {
            site.strand.tolerated.add(
                new Failure(
                    site.path,
                    Failure.Kind.OUT_OF_ROUNDS,
                    problem + " Its last state is returned, and no step has looked at it.",
                    "",
                    true));
          }
          return state;
        }
        throw site.stop(
            Failure.Kind.OUT_OF_ROUNDS,
            problem
                + (handling == null
                    ? ""
                    : " orLast() applies only if a later step looks at the last state: put it to a gate."),
            state.toString());
      }
      state = site.run(loop.body(), "#" + round, state);
    }
  }

  static Outcome<Object> attempt(Site site, Op.Attempt attempt) {
    try {
      Object value = site.run(attempt.body(), "", Interpreter.NOTHING);
      site.pass.unjudged.requireNoneMisread(site.strand, site.path + "/");
      return new Outcome<>(Optional.of(value), List.of());
    } catch (Stop stop) {
      if (stop.kind != Stop.Kind.FAILED) {
        throw stop;
      }
      site.pass.unjudged.dropWithin(site.path + "/");
      List<Failure> failures = Stop.marked(stop.failures, true);
      site.strand.tolerated.addAll(failures);
      return new Outcome<>(Optional.empty(), failures);
    }
  }

  static Object blockIf(Site site, Op.BlockIf block) {
    Optional<String> reason = site.value(block.reason());
    if (reason.isPresent() && !site.strand.madeUp) {
      throw site.stop(Failure.Kind.BLOCKED, reason.get());
    }
    return Interpreter.NOTHING;
  }

  static Object tolerate(Site site, Op.Tolerate tolerate) {
    List<String> messages = site.list(tolerate.messages());
    for (String message : site.strand.madeUp ? List.<String>of() : messages) {
      site.strand.tolerated.add(
          new Failure(site.path, Failure.Kind.REPORTED, Texts.detail(message), "", true));
    }
    return Interpreter.NOTHING;
  }

  static Object call(Site site, Op.Call call) {
    Workflow<?, ?> workflow = site.value(call.workflow());
    requireDepth(site);
    if (!(call.workflow() instanceof Expr.Constant) || site.env.fromScript()) {
      Preflight.check(workflow, site.pass.roster, site.pass.limits);
    }
    Graph graph = Definition.graphOf(workflow);
    Object input =
        fitted(
            site,
            workflow.input(),
            site.value(call.input()),
            "The input of '" + workflow.name() + "'");

    Object output =
        site.run(
            graph.root(),
            "",
            input,
            site.strand,
            site.env.calling(graph, site.use(), site.phase()));
    return fitted(site, workflow.output(), output, "The output of '" + workflow.name() + "'");
  }

  static void requireDepth(Site site) {
    if (site.env.depth() >= site.pass.limits.maxDepth()) {
      throw site.stop(
          Failure.Kind.LIMIT,
          "workflows are nested deeper than the limit of "
              + site.pass.limits.maxDepth()
              + ". Resume with a higher maxDepth if that is meant.");
    }
  }

  private static Object fitted(Site site, Shape<?> shape, Object value, String what) {
    return site.guard(
        () -> {
          if (value instanceof JsonNode json) {
            Schemas.requireFit(shape, json, what);
          }
          return value;
        });
  }

  static GateResult gate(Site site, Op.Gate gate) {
    List<GateResult.Rule> rules = new ArrayList<>();
    gate.rules()
        .forEach(
            (name, rule) ->
                rules.add(
                    new GateResult.Rule(
                        name,
                        site.strand.madeUp
                            ? NOT_JUDGED
                            : judge(() -> (Judgement) site.frame.evaluate(rule)))));
    GateResult result = new GateResult(site.path, rules);
    site.pass.gates.add(site.path);
    site.pass.effects.record(new Event.GateChecked(result));
    if (!result.open() && !site.strand.madeUp) {
      List<GateResult.Rule> closed =
          rules.stream().filter(rule -> !rule.judgement().passed()).toList();
      throw site.stop(
          Failure.Kind.GATE,
          closed.stream()
              .map(
                  rule ->
                      "'"
                          + rule.name()
                          + (rule.judgement().status() == Judgement.Status.FAIL
                              ? "' failed"
                              : "' could not be checked"))
              .collect(joining(", ", "the gate is closed: ", ".")),
          closed.stream()
              .map(rule -> rule.name() + ": " + rule.judgement().evidence())
              .collect(joining("\n\n")));
    }
    return result;
  }

  /** A judgement by the user's function. One that throws has judged nothing. */
  static Judgement judge(Supplier<Judgement> function) {
    try {
      Judgement judgement = function.get();
      return new Judgement(requireNonNull(judgement.status()), Texts.detail(judgement.evidence()));
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      return Judgement.unchecked(Texts.detail("It could not be checked: " + e));
    }
  }
}
