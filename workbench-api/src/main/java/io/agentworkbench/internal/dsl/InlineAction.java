package io.agentworkbench.internal.dsl;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Shape;

/**
 * The code of an inline task. No class is named for its input, so it is given the value itself, and
 * not one read back from JSON.
 */
public record InlineAction<O>(String name, Shape<O> output, Code<Object, O> code)
    implements Action<Object, O> {
  @Override
  public Shape<Object> input() {
    return Shape.of(Object.class);
  }

  @Override
  public O run(Object value, ActionContext context) throws Exception {
    return code.run(value, context);
  }
}
