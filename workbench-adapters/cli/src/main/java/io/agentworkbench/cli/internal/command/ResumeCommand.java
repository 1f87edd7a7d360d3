package io.agentworkbench.cli.internal.command;

import static java.util.stream.Collectors.joining;

import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.ClusterRuns;
import io.agentworkbench.cli.internal.DefinitionFiles;
import io.agentworkbench.cli.internal.Exit;
import io.agentworkbench.cli.internal.LimitOptions;
import io.agentworkbench.cli.internal.RelayOptions;
import io.agentworkbench.cli.internal.RunJson;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Subcommand;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Goes on with a stored run, under the options that it had and the workflow as it is now. */
@AutoService(Subcommand.class)
@Command(name = "resume", description = "Go on after a crash, a failure or a reply.")
public final class ResumeCommand implements Subcommand.WithRunOptions {
  @Parameters(paramLabel = "RUN", description = "The run's id.")
  String runId = "";

  @Option(
      names = "--from",
      paramLabel = "STEP",
      description = "Run this step and later ones again.")
  @Nullable String from;

  @Option(
      names = "--note",
      paramLabel = "TEXT",
      description = "Tell the agents this, as steer does.")
  @Nullable String note;

  @Option(names = "--retry-failed", description = "Also retry failures that were tolerated.")
  boolean retryFailed;

  @Option(
      names = "--accept-changes",
      description = "Accept the changes to the workspace or the workflow that blocked the run.")
  boolean acceptChanges;

  @Option(names = "--dry-run", description = "Only list the finished work that would run again.")
  boolean preview;

  @Override
  public int run(Setup given) throws IOException, InterruptedException {
    return run(given, run -> ResumeOptions.defaults());
  }

  /** The same on top of the options that another command has for the run. */
  int run(Setup given, Function<RunResult<?>, ResumeOptions> base)
      throws IOException, InterruptedException {

    RunResult<?> run;
    try (WorkbenchClient store = given.client()) {
      run = store.result(runId);
    }
    if (acceptChanges) {
      RelayOptions.requireTerminal(given, run, "resume", runId, "--accept-changes");
    }
    Setup setup = given.resuming(run);
    if (given.givenDir().isPresent() && !Files.isSameFile(given.dir(), setup.dir())) {
      throw new WorkbenchException(
          "Run %s works in %s and cannot move. Leave out --dir.".formatted(runId, setup.dir()));
    }
    Workflows.Found found = Workflows.of(run, setup);
    Workflow<?, ?> workflow = found.launchable().workflow();
    ResumeOptions options = options(base.apply(run), setup, run, found.reference());
    if (setup.cluster().isPresent() && !preview) {
      try (Runner runner = new Runner(setup)) {
        runner.progress().include(run);
        return runner.report(ClusterRuns.resume(runner, found, run, options), found.launchable());
      }
    }
    try (Runner runner = new Runner(setup);
        Workbench engine = runner.engine(found.launchable())) {
      if (!acceptChanges && !preview) {
        DefinitionFiles.requireUnedited(run, workflow, engine, setup);
      }
      List<String> again = engine.previewResume(workflow, runId, options);
      if (preview) {
        setup.print(RunJson.of(run).set("rerun", Shape.toJson(again)), rerun(again));
        return Exit.OK;
      }
      // An amendment repeats the step that looks for one, which is no news.
      List<String> work =
          again.stream()
              .filter(call -> from != null || options.fromStep().filter(call::equals).isEmpty())
              .toList();
      if (!work.isEmpty()) {
        setup.shell().note(rerun(work));
      }
      runner.progress().include(run);
      return runner.report(
          runner.await(engine, engine.resume(workflow, runId, options)), found.launchable());
    }
  }

  private ResumeOptions options(
      ResumeOptions base, Setup setup, RunResult<?> run, String reference) {
    // A run that a Java host began keeps the host's limits, which the configuration knows nothing
    // of.
    Limits limits =
        setup.reference().isPresent()
            ? setup.limits()
            : setup.options(LimitOptions::new).over(run.limits());
    ResumeOptions options = base.withLimits(limits);
    if (setup.reference().isPresent()) {
      for (Map.Entry<String, String> label : setup.labelsFor(reference).entrySet()) {
        options = options.withLabel(label.getKey(), label.getValue());
      }
    }
    if (from != null) {
      options = options.from(from);
    }
    if (note != null) {
      options = options.withNote(setup.shell().user(), note);
    }
    if (retryFailed) {
      options = options.retryingFailed();
    }
    return acceptChanges ? options.acceptingChanges() : options;
  }

  private static String rerun(List<String> calls) {
    return calls.isEmpty()
        ? "No finished work would run again."
        : calls.stream()
            .map(call -> "\n  " + Text.step(call))
            .collect(joining("", "This finished work will run again:", ""));
  }

  @Override
  public boolean openToRuns(Setup setup) {
    return preview;
  }
}
