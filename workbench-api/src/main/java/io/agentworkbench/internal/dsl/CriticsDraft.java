package io.agentworkbench.internal.dsl;

import io.agentworkbench.Critic;
import io.agentworkbench.internal.graph.CriticOp;
import io.agentworkbench.internal.graph.Op;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The critics and retries of a step. */
final class CriticsDraft {
  private final StepDraft<?> step;
  private final List<CriticOp> critics = new ArrayList<>();
  private @Nullable Integer retries;

  CriticsDraft(StepDraft<?> step) {
    this.step = step;
  }

  void add(Critic<?> critic) {
    if (critic instanceof CriticOp known) {
      step.input(known.input());
      critics.add(known);
    } else {
      step.problem("a Critic must come from one of Critic's static methods.");
    }
  }

  void retries(int value) {
    step.once("retries()");
    if (value < 0) {
      step.problem("retries() cannot be negative.");
    }
    retries = value;
  }

  Op.Critics freeze() {
    return new Op.Critics(List.copyOf(critics), retries);
  }
}
