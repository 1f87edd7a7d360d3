package io.agentworkbench;

import java.util.function.Consumer;

/** Lays out the steps of a nested scope. It runs once, at definition, on the flow it is given. */
@FunctionalInterface
public interface Body<T> {
  /** Adds the steps to {@code flow}, and gives the scope's value. */
  Ref<? extends T> define(Flow flow);

  /** A body whose steps give no value. */
  static Body<Done> of(Consumer<Flow> steps) {
    return flow -> {
      steps.accept(flow);
      return Ref.done();
    };
  }
}
