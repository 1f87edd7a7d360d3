package io.agentworkbench.cli.internal.spec;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.Inputs;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.RunText.Advice;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.markdown.SearchPaths;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.playbooks.Build;
import io.agentworkbench.templates.playbooks.BuildRequest;
import io.agentworkbench.templates.playbooks.BuildResult;
import io.agentworkbench.templates.playbooks.TaskResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code build}, whose exit code says whether every task is done. */
final class BuildLaunch implements Launchable {
  private final Workflow<BuildRequest, BuildResult> workflow;

  BuildLaunch(Setup setup) {
    workflow =
        Build.builder()
            .project(setup.dir())
            .skillPath(SearchPaths.of(setup))
            .mayChangeTests(setup.mayChangeTests())
            .checks(SpecCatalog.checks(setup))
            .build();
  }

  @Override
  public Workflow<?, ?> workflow() {
    return workflow;
  }

  @Override
  public JsonNode input(Setup setup) {
    if (setup.goal().isPresent()) {
      throw new WorkbenchException(
          "build takes its work from a task list, not from --goal. Name the list with --tasks, or have 'spec' write one.");
    }
    SpecOptions options = setup.options(SpecOptions::new);
    BuildRequest given =
        Inputs.given(setup)
            .map(json -> Inputs.convert(workflow, json))
            .orElse(BuildRequest.openTasks());
    String named = options.tasks == null ? given.list() : options.tasks;
    // A path that the shell completed starts in the current folder, which need not be the
    // workspace.
    Path typed = setup.shell().resolve(named);
    boolean completed = !named.isEmpty() && typed.startsWith(setup.dir()) && Files.exists(typed);
    return Shape.toJson(
        new BuildRequest(
            Build.findList(setup.dir(), completed ? typed.toString() : named),
            options.only.isEmpty() ? given.only() : options.only,
            options.optional || given.includeOptional(),
            options.qa || given.qa()));
  }

  @Override
  public Optional<String> summary(RunResult<?> run) {
    return Summary.output(workflow, run)
        .map(result -> run.dryRun() ? preview(result) : describe(result))
        .map(it -> it.about(run));
  }

  /** Retrying the failures would reuse the verdicts that turned a task down, and end the same. */
  @Override
  public List<Advice> next(RunResult<?> run, Setup setup) {
    Optional<BuildResult> result = Summary.output(workflow, run);
    if (result.isEmpty()) {
      return Launchable.super.next(run, setup);
    }
    if (run.dryRun()) {
      return List.of();
    }
    if (result.get().tasks().stream().anyMatch(task -> task.status() != TaskResult.Status.DONE)) {
      BuildRequest asked = workflow.input().fromJson(run.input());
      return List.of(
          new Advice(
              "To build what is still open, with your other options", command(setup, asked)));
    }
    // All tasks are done, so a failure is QA's: a call that broke down, or a finding to mend.
    boolean brokeDown = run.failures().size() > result.get().failures().size();
    return brokeDown ? Launchable.super.next(run, setup) : List.of();
  }

  /** The command line that starts this build. */
  static String command(Setup setup, BuildRequest request) {
    List<String> words = new ArrayList<>(List.of("run", Build.NAME, "--tasks", request.list()));
    request.only().forEach(id -> words.addAll(List.of("--only", id)));
    if (request.includeOptional()) {
      words.add("--optional");
    }
    if (request.qa()) {
      words.add("--qa");
    }
    if (!setup.dir().equals(setup.shell().folder())) {
      words.addAll(List.of("--dir", setup.dir().toString()));
    }
    return setup.command(words.toArray(String[]::new));
  }

  @Override
  public int exitCode(RunResult<?> run) {
    boolean unfinished =
        !run.dryRun()
            && Summary.output(workflow, run).filter(it -> !it.failures().isEmpty()).isPresent();
    return unfinished ? Exit.FAILED : Launchable.super.exitCode(run);
  }

  private static Summary preview(BuildResult result) {
    return new Summary()
        .line(Summary.DRY_RUN)
        .list(
            "Open in " + result.list(),
            result.tasks().stream()
                .map(task -> Text.line(task.id() + " " + task.title(), 150))
                .toList());
  }

  private static Summary describe(BuildResult result) {
    long done =
        result.tasks().stream().filter(task -> task.status() == TaskResult.Status.DONE).count();
    // Each task that is not done is one failure, and the rest are QA's.
    boolean qaFailed = result.failures().size() > result.tasks().size() - done;
    return new Summary()
        .list(
            "Tasks",
            result.tasks().stream()
                .map(
                    task ->
                        Text.line(
                            task.id() + " " + PlainText.words(task.status()) + ": " + task.title(),
                            150))
                .toList())
        .changed(result.changedFiles())
        .list("Documentation", result.docUpdates())
        .list("Open issues", result.openIssues())
        .list(
            "Their requirements have changed since they were finished; clear a box to build it again",
            result.outdatedTasks())
        .line(
            result.tasks().isEmpty()
                ? "No task is open in " + result.list() + "; optional ones need --optional."
                : "%d of %s done in %s.%s"
                    .formatted(
                        done,
                        PlainText.count(result.tasks().size(), "task"),
                        result.list(),
                        qaFailed ? " QA did not pass." : ""));
  }
}
