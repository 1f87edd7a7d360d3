package io.agentworkbench.templates.blocks.internal;

import io.agentworkbench.Action;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Diff;

public final class Marks {
  private Marks() {}

  public static Ref<String> mark(Flow flow, String id) {
    return flow.task(
            id,
            Action.of(
                "mark-tree",
                String.class,
                String.class,
                (unused, context) -> context.workspace().digest()),
            Ref.of(""))
        .repeatable();
  }

  public static Ref<Diff> since(Flow flow, String id, Ref<String> mark) {
    return Change.since(mark, Checks.optional()).diff(flow, id);
  }
}
