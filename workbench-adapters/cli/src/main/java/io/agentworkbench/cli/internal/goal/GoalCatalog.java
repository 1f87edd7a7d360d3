package io.agentworkbench.cli.internal.goal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.markdown.SearchPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.playbooks.Goal;
import io.agentworkbench.templates.playbooks.GoalResult;
import java.util.Map;
import java.util.Optional;

/** Finds {@code goal}. */
@AutoService(Catalog.class)
public final class GoalCatalog implements Catalog {
  @Override
  public Map<String, String> list(Setup setup) {
    return Map.of(Goal.NAME, Goal.DESCRIPTION);
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    return name.equals(Goal.NAME)
        ? Optional.of(new Launch(builder(setup).build()))
        : Optional.empty();
  }

  static Goal.Builder builder(Setup setup) {
    return Goal.builder()
        .project(setup.dir())
        .skillPath(SearchPaths.of(setup))
        .mayChangeTests(setup.mayChangeTests())
        .checks(setup.checks().toArray(String[]::new));
  }

  static String sentence(GoalResult result) {
    return "Goal: " + result.status().label() + ".\n" + result.detail();
  }

  private record Launch(Workflow<?, ?> workflow) implements Launchable {
    @Override
    public Optional<String> summary(RunResult<?> run) {
      return Optional.of(sentence(GoalResult.of(run)));
    }

    @Override
    public void describe(RunResult<?> run, ObjectNode json) {
      json.set("review", Shape.toJson(GoalResult.of(run)));
    }
  }
}
