package io.agentworkbench.cli.internal;

import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.FileTimes;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.config.ProjectConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The files that define a workflow. In place, its own agents can edit them. */
public final class DefinitionFiles {
  /** By so much the time of a file can lag behind the clock. */
  private static final Duration TICK = Duration.ofMillis(10);

  private DefinitionFiles() {}

  /** Its own file and those that it is known to call, if they exist. */
  public static Stream<Path> of(Workflow<?, ?> workflow) {
    return sources(workflow.steps()).distinct().filter(Files::isRegularFile);
  }

  private static Stream<Path> sources(List<StepView> steps) {
    return steps.stream()
        .flatMap(
            step ->
                Stream.concat(
                    Stream.of(Path.of(step.source().replaceFirst(":\\d+$", ""))),
                    step.scopes().values().stream().flatMap(DefinitionFiles::sources)));
  }

  /**
   * Keeps a run from going on under a gate, a check or a sandbox that its agent has edited away.
   */
  public static void requireUnedited(
      RunResult<?> run, Workflow<?, ?> workflow, WorkbenchClient store, Setup setup) {
    if (run.dryRun() || run.workspace().isEmpty()) {
      return;
    }
    Path workspace = run.workspace().get();
    List<Path> files =
        Stream.concat(of(workflow), Stream.of(workspace.resolve(ProjectConfig.PATH)))
            .filter(file -> Files.isRegularFile(file) && ConfinedPaths.contains(workspace, file))
            .filter(file -> FileTimes.changed(file).isAfter(run.started()))
            .toList();
    List<RunEvent> events = files.isEmpty() ? List.of() : store.events(run.runId(), 0);
    for (Path file : files) {
      Optional<String> step = agentAtWork(events, FileTimes.changed(file));
      if (step.isPresent()) {
        throw new WorkbenchException(
            "%s decides how run %s goes on, and was edited while the agent of '%s' could write to it. Undo the edit or, if it is yours or is fine: %s"
                .formatted(
                    file,
                    run.runId(),
                    step.get(),
                    setup.command("resume", run.runId(), "--accept-changes")));
      }
    }
  }

  /** A step whose agent worked in place at that time, unless a person has since accepted that. */
  private static Optional<String> agentAtWork(List<RunEvent> events, Instant time) {
    Map<String, String> working = new HashMap<>();
    for (RunEvent entry : events) {
      switch (entry.event()) {
        case Event.RunStarted start when start.isolated() -> {
          return Optional.empty();
        }
        case Event.CallStarted call
            when call.kind() == StepKind.AGENT && entry.time().isBefore(time) ->
            working.put(call.call(), call.step());
        case Event.CallFinished call when entry.time().isBefore(time.plus(TICK)) ->
            working.remove(call.call());
        case Event.RunStopped stop when entry.time().isBefore(time.plus(TICK)) -> working.clear();
        case Event.RunResumed resume when resume.changesAccepted() -> working.clear();
        default -> {}
      }
    }
    return working.values().stream().sorted().findFirst();
  }
}
