package io.agentworkbench.internal.dsl;

import io.agentworkbench.Body;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.StepKind;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Use;
import io.agentworkbench.internal.json.JsonTypes;
import io.agentworkbench.internal.text.StepPaths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A step that can still be configured. */
abstract class StepDraft<T> extends ExprRef<T> {
  static final Expr NOTHING = new Expr.Constant(List.of());
  private static final Set<StepKind> SHOWING =
      Set.of(StepKind.ARTIFACT, StepKind.REPORT, StepKind.NOTIFY, StepKind.APPROVAL, StepKind.ASK);

  /** What every step is created with. */
  record Place(
      FlowDraft flow,
      String id,
      StepKind kind,
      Optional<String> phase,
      String source,
      Expr.Slot slot) {}

  final Place place;
  final List<Expr> inputs = new ArrayList<>();
  final List<FlowDraft> bodies = new ArrayList<>();
  private final List<Expr> judged = new ArrayList<>();
  private final Set<String> settings = new HashSet<>();

  StepDraft(Place place) {
    super(place.slot());
    this.place = place;
  }

  /** Checks the step's own settings and gives its frozen form. */
  abstract Op op();

  final Node freeze() {
    place.flow().checkVisible(inputs, place.slot().position(), this::problem);
    return new Node(
        place.id(),
        StepPaths.escape(place.id()),
        place.kind(),
        place.phase(),
        place.source(),
        place.slot(),
        op());
  }

  /** Notes what it does with its inputs and with the values of its bodies. */
  void trace(Liveness liveness) {
    bodies.forEach(body -> liveness.visit(body, useOf(body, liveness)));
    liveness.note(inputs, SHOWING.contains(place.kind()) ? Use.SHOWN : Use.PASSED_ON);
    liveness.note(judged, Use.JUDGED);
  }

  Use useOf(FlowDraft body, Liveness liveness) {
    Use use = liveness.of(place.slot());
    // Whoever judges an attempt asks whether it succeeded, so a bad result inside must fail it.
    return place.kind() == StepKind.ATTEMPT ? use.min(Use.PASSED_ON) : use;
  }

  /** Registers a value by which the step decides what runs next. */
  final Expr judged(Expr input) {
    judged.add(input);
    return input;
  }

  final String path() {
    return place.flow().pathOf(place.id());
  }

  final void problem(String message) {
    place.flow().drafting.problem(path(), place.source(), message);
  }

  /** Registers a value that the step reads. */
  final Expr input(Ref<?> ref) {
    return input(expr(ref));
  }

  final Expr input(Expr expr) {
    place.flow().drafting.requireOpen();
    if (expr instanceof Expr.Constant constant) {
      requireNoRefIn(constant.value());
    }
    inputs.add(expr);
    return expr;
  }

  final void requireNoRefIn(Object text) {
    if (ExprRef.isJoinedInto(text)) {
      problem(ExprRef.JOINED);
    }
  }

  /** Notes a setting that can be given only once, since a second would silently undo the first. */
  final void once(String setting) {
    place.flow().drafting.requireOpen();
    if (!settings.add(setting)) {
      problem(setting + " is given twice. Keep one.");
    }
  }

  final Expr once(String setting, Ref<?> ref) {
    once(setting);
    return input(ref);
  }

  final Duration timeoutOf(Duration timeout) {
    once("timeout()");
    if (!timeout.isPositive()) {
      problem("timeout() must be positive, not " + timeout + ".");
    }
    return timeout;
  }

  final void labelled(Map<String, Expr> values, String what, String label, Ref<?> ref) {
    if (label.isBlank()) {
      problem("a " + what + " is blank. Give it a name.");
    }
    values.put(label, once("the " + what + " '" + label + "'", ref));
  }

  final void requireJson(Shape<?> shape) {
    JsonTypes.problem(shape.type()).ifPresent(this::problem);
  }

  final <I, O> FlowDraft body(String path, Stage<I, O> stage) {
    FlowDraft body = new FlowDraft(place.flow().drafting, place, path, place.source());
    bodies.add(body);
    body.define(stage);
    return body;
  }

  final <O> FlowDraft body(String path, Body<O> body) {
    return this.<Object, O>body(path, (flow, unused) -> body.define(flow));
  }

  final Expr.Slot extraSlot() {
    return place.flow().slot(place.slot().position(), place.slot().origin());
  }

  static <V> Map<String, V> ordered(Map<String, V> map) {
    return Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }
}
