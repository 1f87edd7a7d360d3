package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Scope;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one run through a scope. Forks read their parents' frames, which rest meanwhile.
 */
final class Frame {
  final Scope scope;
  private final Object[] values;
  private final @Nullable Frame parent;

  Frame(Scope scope, Object parameter, @Nullable Frame parent) {
    this.scope = scope;
    this.values = new Object[scope.slots()];
    this.parent = parent;
    values[0] = parameter;
  }

  void set(Expr.Slot slot, Object value) {
    values[slot.index()] = value;
  }

  Object evaluate(Expr expr) {
    return switch (expr) {
      case Expr.Constant constant -> constant.value();
      case Expr.Slot slot -> holding(slot).values[slot.index()];
      case Expr.Apply apply -> apply(apply, new IdentityHashMap<>(2));
    };
  }

  /** State that is zipped with itself again and again would otherwise cost exponential time. */
  private Object apply(Expr.Apply apply, IdentityHashMap<Expr, Object> known) {
    Object value = known.get(apply);
    if (value == null) {
      List<Object> arguments = new ArrayList<>(apply.arguments().size());
      for (Expr argument : apply.arguments()) {
        arguments.add(
            argument instanceof Expr.Apply nested ? apply(nested, known) : evaluate(argument));
      }
      value = apply.function().apply(arguments);
      if (value == null) {
        throw new WorkbenchException(
            "a function given to map() or zip() returned null. Return an Optional instead.");
      }
      known.put(apply, value);
    }
    return value;
  }

  /** This frame or the one around it that has the slot. */
  Frame holding(Expr.Slot slot) {
    Frame frame = this;
    while (!frame.scope.token().equals(slot.scope())) {
      frame = requireNonNull(frame.parent);
    }
    return frame;
  }
}
