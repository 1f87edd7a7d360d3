package io.agentworkbench.internal.graph;

import java.util.Map;

/**
 * A validated scope, and what becomes of its values. A step whose bad result nobody judges must
 * stop the run itself.
 *
 * @param own the uses if the graph's value is dropped
 * @param utmost the uses if the graph's value is judged
 */
public record Graph(Scope root, Map<Expr.Slot, Use> own, Map<Expr.Slot, Use> utmost) {
  /** The use of a slot, given the use of the graph's value. */
  public Use use(Expr.Slot slot, Use output) {
    return own.getOrDefault(slot, Use.NONE).max(utmost.getOrDefault(slot, Use.NONE).min(output));
  }

  /** Whether its steps judge its input. */
  public boolean judgesInput() {
    return own.entrySet().stream()
        .anyMatch(
            use ->
                use.getValue() == Use.JUDGED
                    && use.getKey().scope().equals(root.token())
                    && use.getKey().position() < 0);
  }
}
