package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.Action;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;

/** Lets a workflow walk past the rules that a dry run's placeholders could never meet. */
public final class DryRuns {
  private static final Action<String, Boolean> IS_DRY_RUN =
      Action.of("is-dry-run", String.class, Boolean.class, (unused, it) -> it.run().dryRun());

  private DryRuns() {}

  public static Ref<Boolean> isOne(Flow flow) {
    return flow.task("dry-run", IS_DRY_RUN, Ref.of("")).repeatable();
  }
}
