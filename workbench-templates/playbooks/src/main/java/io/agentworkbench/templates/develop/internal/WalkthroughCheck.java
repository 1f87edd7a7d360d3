package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.develop.internal.walkthrough.Mentions;
import io.agentworkbench.templates.develop.internal.walkthrough.Sources;
import java.util.List;
import java.util.Optional;

/** Sends a handoff back, before any reviewer is paid, if it cites what does not exist. */
final class WalkthroughCheck {
  private static final int MOST_RETURNS = 2;

  private WalkthroughCheck() {}

  static Ref<Task> run(Flow flow, Ref<Task> task) {
    Ref<Optional<Sources.Order>> order = task.map(WalkthroughCheck::order);
    Ref<Task> checked =
        flow.when(
                "walkthrough",
                order.map(Optional::isPresent),
                cited ->
                    cited
                        .task(
                            "look-up",
                            order.map(Optional::orElseThrow),
                            Shape.listOf(String.class),
                            Sources::unfounded)
                        .repeatable())
            .zip(task, (found, it) -> noted(it, found.orElse(List.of())));
    flow.blockIf(
        "unfounded",
        checked,
        it -> it.work().unfoundedHandoffs() > MOST_RETURNS,
        it ->
            "The walkthrough still cites what does not exist. "
                + String.join(" ", it.work().unfounded())
                + " To have it written again, resume from the writer's last step.");
    return checked;
  }

  /** What the writer is told. */
  static Optional<String> complaint(Task task) {
    return Lists.ifAny(task.work().unfounded())
        .map(
            problems ->
                String.join(" ", problems)
                    + " Your changes are kept. Answer again, citing only what the repository has or"
                    + " your change has removed. Where you mean a library's code, say 'library' in"
                    + " that sentence. Add no code to make the walkthrough true.");
  }

  private static Optional<Sources.Order> order(Task task) {
    return task.work()
        .handoff()
        .filter(handoff -> handoff.status() == Handoff.Status.DONE)
        .map(Mentions::in)
        .filter(Mentions::any)
        .map(
            mentions ->
                new Sources.Order(task.contract().scope().start().orElseThrow().tree(), mentions));
  }

  private static Task noted(Task task, List<String> unfounded) {
    return task.with(
        task.work()
            .withUnfounded(unfounded)
            .withUnfoundedHandoffs(unfounded.isEmpty() ? 0 : task.work().unfoundedHandoffs() + 1));
  }
}
