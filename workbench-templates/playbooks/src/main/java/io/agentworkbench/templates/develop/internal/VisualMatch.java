package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.TaskStep;
import io.agentworkbench.templates.blocks.internal.FixLoop;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Capture;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.develop.internal.visual.Screenshots;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A browser captures the pages, and the implementer corrects them, the largest difference first.
 */
final class VisualMatch {
  private VisualMatch() {}

  static Ref<Task> correct(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "visual",
        task,
        Needs::browser,
        scope ->
            FixLoop.run(
                scope,
                "correction",
                iteration(scope, kit, task),
                known -> !known.captures().getLast().mismatches(known.visualTolerance()),
                Ref.of(kit.settings().visualCorrections()),
                (round, last) ->
                    iteration(
                        round,
                        kit,
                        Implementation.write(round, kit, last, Implementation.Job.CORRECT))));
  }

  /**
   * The capture that the gate goes by, since a fix round or a person may have changed the pages.
   */
  static Ref<Task> verify(Flow flow, Kit kit, Ref<Task> task) {
    return Kit.onlyIf(
        flow,
        "visual",
        task,
        Needs::browser,
        scope -> record(scope, kit, task, capture(scope, kit, task, known -> "final").check()));
  }

  /** What the implementer is shown: the references and, for a correction, its own pages. */
  static List<String> images(Task task, boolean correction) {
    if (!task.setup().implementerSeesImages()) {
      return List.of();
    }
    return correction
        ? task.captures().getLast().screens().stream()
            .flatMap(screen -> Stream.of(screen.reference(), screen.screenshot()))
            .toList()
        : task.start().orElseThrow().references();
  }

  private static Ref<Task> iteration(Flow flow, Kit kit, Ref<Task> task) {
    Function<Task, String> name =
        known ->
            "iteration-"
                + (known.captures().stream()
                        .filter(done -> done.name().startsWith("iteration-"))
                        .count()
                    + 1);
    return record(flow, kit, task, capture(flow, kit, task, name).repeatable());
  }

  private static TaskStep<Capture> capture(
      Flow flow, Kit kit, Ref<Task> task, Function<Task, String> name) {
    return flow.task(
            "capture",
            Screenshots.action(kit.settings().browser()),
            task.map(
                known ->
                    new Screenshots.Order(
                        name.apply(known),
                        known.setup().path(Page.SCREENSHOTS),
                        known.screens(),
                        !known.request().screens().isEmpty(),
                        known.setup().implementerSeesImages())))
        .timeout(kit.settings().timeBudget());
  }

  private static Ref<Task> record(Flow flow, Kit kit, Ref<Task> task, Ref<Capture> capture) {
    return kit.publish(
        flow,
        task.zip(capture, (known, seen) -> known.withCaptures(Lists.plus(known.captures(), seen))),
        Page.VISUAL_REPORT);
  }
}
