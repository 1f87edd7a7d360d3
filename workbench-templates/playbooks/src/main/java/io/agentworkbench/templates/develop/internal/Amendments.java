package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Action;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Task;

/** Takes in a request for changes to a task that has passed. */
final class Amendments {
  private static final Action<Integer, String> LOOK =
      Action.of(
          RunResult.AMENDMENT,
          Integer.class,
          String.class,
          (done, context) -> context.run().amendments().stream().skip(done).findFirst().orElse(""));

  private Amendments() {}

  /** The task with work due, if there is a further amendment. */
  static Ref<Task> next(Flow flow, Ref<Task> task) {
    Ref<String> wanted =
        flow.task("amendment", LOOK, task.map(it -> it.acceptance().amendments())).repeatable();
    // The request is about what the user has in front of them, which they may have edited since.
    flow.runIf(
        "amended",
        wanted.map(request -> !request.isEmpty()),
        amended ->
            amended
                .task("catch-up", wanted, (request, context) -> context.catchUp())
                .repeatable()
                .mayWrite("**"));
    return task.zip(wanted, (it, request) -> request.isEmpty() ? it : amended(it, request));
  }

  /** The approval of the delivered change goes on confirming the decisions that it covered. */
  private static Task amended(Task task, String request) {
    Contract contract =
        task.acceptance().approval().map(task.contract()::confirmedBy).orElse(task.contract());
    return task.with(contract.requesting(request))
        .with(task.acceptance().amended())
        .reopened("the developer asked for an amendment");
  }
}
