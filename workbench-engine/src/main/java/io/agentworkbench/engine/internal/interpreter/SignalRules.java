package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.Definition;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Signal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Which signals a run takes. */
public final class SignalRules {
  /** Well below the depth at which Jackson refuses the journal's line around the value. */
  private static final int DEEPEST = 200;

  private SignalRules() {}

  /** A copy of a sender's value as JSON. It throws if no run could store that. */
  public static JsonNode json(String name, @Nullable Object value) {
    String subject = "The value of the signal '" + name + "'";
    if (value == null) {
      throw new WorkbenchException(subject + " is null. Send a value of the signal's type.");
    }
    JsonNode json;
    try {
      json = Shape.toJson(value);
    } catch (IllegalArgumentException | StackOverflowError e) {
      throw new WorkbenchException(
          subject
              + " cannot be written as JSON. Send plain data, such as a record, that neither contains itself nor is nested more than "
              + DEEPEST
              + " levels deep.",
          e);
    }
    if (deeperThan(DEEPEST, json)) {
      throw new WorkbenchException(
          subject
              + " is nested more than "
              + DEEPEST
              + " levels deep. Send a flatter value, or its JSON as text.");
    }
    return json.deepCopy();
  }

  private static boolean deeperThan(int levels, JsonNode value) {
    for (JsonNode part : value) {
      if (levels == 0 || deeperThan(levels - 1, part)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the workflow, or one that it is known to call, waits for a time or a signal. */
  public static boolean waits(Workflow<?, ?> workflow) {
    return !waitsOf(workflow).isEmpty();
  }

  /** The events by which senders know a workflow's signals without having the workflow. */
  public static List<Event> declarations(Workflow<?, ?> workflow) {
    return shapes(workflow).entrySet().stream()
        .<Event>map(
            signal ->
                new Event.SignalDeclared(signal.getKey(), Schemas.of(signal.getValue()).json()))
        .toList();
  }

  private static Map<String, Shape<?>> shapes(Workflow<?, ?> workflow) {
    Map<String, Shape<?>> shapes = new TreeMap<>();
    for (Op op : waitsOf(workflow)) {
      if (op instanceof Op.Receive receive) {
        shapes.put(receive.name(), receive.shape());
      }
    }
    return shapes;
  }

  private static List<Op> waitsOf(Workflow<?, ?> workflow) {
    List<Op> waits = new ArrayList<>();
    collect(Definition.graphOf(workflow).root(), Sets.newIdentityHashSet(), waits);
    return waits;
  }

  private static void collect(Scope scope, Set<Scope> seen, List<Op> waits) {
    if (!seen.add(scope)) {
      return;
    }
    for (Node node : scope.nodes()) {
      Op op = node.op();
      if (op instanceof Op.Sleep || op instanceof Op.Receive) {
        waits.add(op);
      } else if (op instanceof Op.Call call && call.workflow() instanceof Expr.Constant fixed) {
        collect(Definition.graphOf((Workflow<?, ?>) fixed.value()).root(), seen, waits);
      }
      op.bodies().values().forEach(body -> collect(body, seen, waits));
    }
  }

  /**
   * Whether the signal is news, and no repeat of one that the run has. A repeat is no mistake even
   * after the run's end, which the first may have brought about.
   *
   * @param workflow the run's, if it is at hand: its types can demand more than their schemas
   * @throws WorkbenchException if the run cannot take it
   */
  public static boolean admits(Ledger ledger, Signal signal, Optional<Workflow<?, ?>> workflow) {
    String run = "Run '" + ledger.runId() + "'";
    // After a deploy, the run goes on under the workflow at hand and not the one that it declared.
    Map<String, Shape<?>> shapes = workflow.map(SignalRules::shapes).orElse(Map.of());
    Map<String, JsonNode> schemas = new HashMap<>(ledger.waits().schemas());
    shapes.forEach((name, shape) -> schemas.put(name, Schemas.of(shape).json()));
    JsonNode schema = schemas.get(signal.name());
    if (schema == null) {
      throw new WorkbenchException(
          "%s takes no signal '%s'. %s"
              .formatted(
                  run,
                  signal.name(),
                  schemas.isEmpty()
                      ? "Its workflow waits for none."
                      : "It takes: "
                          + Texts.list(schemas.keySet().stream().sorted().toList())
                          + "."));
    }
    if (signal.key().isBlank()) {
      throw new WorkbenchException(
          "The key of a signal cannot be blank. Give one that only this signal has, or none.");
    }
    Optional<Signal> first = ledger.waits().signal(signal.name(), signal.key());
    if (first.isPresent()) {
      requireRepeat(ledger.runId(), first.get(), signal);
      return false;
    }
    if (ledger.ended()) {
      throw new ConflictException(
          "%s has ended as %s, so the signal '%s' was not recorded."
              .formatted(run, ledger.stop().orElseThrow().status(), signal.name()));
    }
    Optional<String> misfit =
        misfit(shapes.getOrDefault(signal.name(), Shape.json(schema)), signal.value());
    if (misfit.isPresent()) {
      throw new WorkbenchException(
          "%s cannot take that value for the signal '%s': %s. It wants %s."
              .formatted(run, signal.name(), misfit.get(), schema));
    }
    return true;
  }

  /** Refuses another value under the same key, which would otherwise be lost in silence. */
  public static void requireRepeat(String runId, Signal first, Signal again) {
    if (!Fingerprint.of(first.value()).equals(Fingerprint.of(again.value()))) {
      throw new ConflictException(
          "Run '%s' already has the signal '%s' under the key '%s', with another value. The first stands, and this one was not recorded."
              .formatted(runId, first.name(), first.key()));
    }
  }

  static Optional<String> misfit(Shape<?> shape, JsonNode value) {
    List<String> errors = Schemas.of(shape).errors(value);
    if (!errors.isEmpty()) {
      return Optional.of(String.join("; ", errors));
    }
    try {
      shape.fromJson(value);
      return Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }
}
