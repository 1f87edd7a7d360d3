package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.agent.Route;
import io.agentworkbench.templates.develop.internal.answers.DirectChange;
import io.agentworkbench.templates.develop.internal.policy.ReviewRequirement;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;

/** The values of the task contract that goes with every delegation. */
public final class ContractView {
  private ContractView() {}

  public static View of(Task task, Crew role) {
    Setup setup = task.setup();
    ReviewRequirement review = ReviewRequirement.of(task);
    return TaskView.of(task)
        .put("role", role.id())
        .put("route", setup.routesOf(role).stream().findFirst().orElse(Route.any()))
        .put(
            "skills",
            setup.skillsOf(role).stream()
                .filter(use -> !use.installed().isEmpty())
                .map(use -> use.name() + (use.required() ? " (required)" : " (optional)"))
                .collect(joining(", ")))
        .put("rules", setup.rules().covering(task.wantedPaths()))
        .put("codeGraph", setup.codeGraph())
        .put("minutes", setup.minutes())
        .put("directWork", task.direct().map(DirectChange::summary).orElse(""))
        .put("developerReview", review.label() + " (" + review.reason() + ")")
        .put(
            "screens",
            task.screens().stream()
                .map(
                    screen ->
                        new View()
                            .put("screen", screen)
                            .put(
                                "viewport",
                                screen.width() > 0
                                    ? screen.width() + " CSS pixels wide"
                                    : "the size of the reference image"))
                .toList());
  }
}
