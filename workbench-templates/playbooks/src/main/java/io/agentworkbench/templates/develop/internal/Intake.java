package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.develop.DevelopRequest;
import io.agentworkbench.templates.develop.internal.answers.Brief;
import io.agentworkbench.templates.develop.internal.answers.Concern;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.policy.Levels;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Main turns the goal into a brief, and code gives the task its level. */
final class Intake {
  private static final int MAX_LISTED = 200;

  private Intake() {}

  static Ref<Task> run(
      Flow flow,
      Kit kit,
      Ref<DevelopRequest> request,
      Ref<Setup> setup,
      Ref<Optional<String>> waiver) {
    return flow.group(
        "brief",
        scope -> {
          Ref<Brief> brief =
              kit.instruct(scope.agent("intake", Brief.class), Crew.MAIN, setup, "develop/intake")
                  .readOnly()
                  .keepAfterEdits()
                  .critic(Critic.<Brief>judge(answer -> Grants.usable(answer.allowedPaths())))
                  .with("goal", request.map(DevelopRequest::goal))
                  .with(
                      "screens",
                      request.map(
                          asked -> Optional.of(asked.screens()).filter(all -> !all.isEmpty())))
                  .with("project rules", setup.map(found -> found.rules().files()))
                  .with(
                      "uncommitted files",
                      setup.map(found -> found.dirty().stream().limit(MAX_LISTED).toList()));
          Ref<Task> task =
              request.zip(
                  setup,
                  brief,
                  (asked, found, briefed) -> open(kit.settings(), asked, found, briefed));
          scope.notify("outline", task.map(Intake::outline));
          return kit.publish(scope, task.zip(waiver, (opened, by) -> opened.withFamilyWaiver(by)));
        });
  }

  private static String outline(Task task) {
    return task.type().title()
        + (Needs.change(task) ? ", " + task.levelHistory().getLast() : ", with no file changed")
        + (Needs.browser(task) && !task.setup().implementerSeesImages()
            ? ". The implementer's runtime cannot show images to its model, so the pages will be NOT VERIFIED"
            : "");
  }

  private static Task open(Settings settings, DevelopRequest request, Setup setup, Brief brief) {
    List<String> checks =
        Stream.of(request.checks(), settings.checks(), setup.proposedChecks())
            .map(lines -> lines.stream().filter(line -> !line.isBlank()).toList())
            .filter(lines -> !lines.isEmpty())
            .findFirst()
            .orElse(List.of());
    Task task =
        Task.of(request, setup, brief, checks, settings.visualTolerance())
            .withWantedPaths(brief.allowedPaths())
            .atStake(brief.impact().concerns());
    if (Needs.browser(task)) {
      return task.atStake(List.of(Concern.USER_VISIBLE_BEHAVIOUR))
          .levelled(Level.L2, "users will see the change");
    }
    Levels.Choice choice = Levels.estimate(brief.impact());
    return task.levelled(choice.level(), choice.reason());
  }
}
