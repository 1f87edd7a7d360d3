package io.agentworkbench.cli.internal;

import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.workspace.Git;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.workspace.Destination;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Decides where a new run delivers. */
final class Destinations {
  private Destinations() {}

  /** {@code --deliver} or else, for a run that has a delivery anyway, the configuration. */
  static Destination of(Setup setup, Workflow<?, ?> workflow) {
    StartOptions given = setup.options(StartOptions::new);
    String typed = given.deliver;
    if (typed != null) {
      return Destination.named(typed)
          .orElseThrow(
              () ->
                  new WorkbenchException(
                      "--deliver is tree, branch, pr or stack, not '" + typed + "'."));
    }
    Destination configured = setup.config().destination();
    if (configured == Destination.TREE
        || given.inPlace
        || !(given.isolated || delivers(workflow.steps()))) {
      return Destination.TREE;
    }
    // What an agent writes reaches the tree uncommitted, so only a commit speaks for the user.
    if (committed(setup) != configured) {
      throw new WorkbenchException(
          "%s: 'deliver: %s' is not committed, so it may not be yours. Commit it, or name the place with --deliver."
              .formatted(setup.config().where("deliver"), configured.word()));
    }
    return configured;
  }

  private static Destination committed(Setup setup) {
    try {
      Optional<String> text =
          Git.in(setup.dir()).ask("cat-file", "blob", "HEAD:./" + ProjectConfig.PATH);
      return ProjectConfig.parse(text.orElse(""), ProjectConfig.PATH + " as committed")
          .destination();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** In a called workflow or a worktree the step does nothing. */
  private static boolean delivers(List<StepView> steps) {
    return steps.stream()
        .filter(step -> step.kind() != StepKind.WORKTREE && step.kind() != StepKind.CALL)
        .anyMatch(
            step ->
                step.kind() == StepKind.DELIVER
                    || step.scopes().values().stream().anyMatch(Destinations::delivers));
  }
}
