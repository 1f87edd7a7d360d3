package io.agentworkbench.cli.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.terminal.Keyboard;
import io.agentworkbench.cli.internal.terminal.NoteLine;
import io.agentworkbench.cli.internal.terminal.Progress;
import io.agentworkbench.cli.internal.terminal.Prompter;
import io.agentworkbench.cli.internal.terminal.Screen;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.QuestionHandler;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Drives runs the way {@code run} does: with progress, questions in the terminal, Ctrl-C, the
 * result on standard output and an exit code. Most commands need only {@link #run}.
 */
public final class Runner implements AutoCloseable {
  private final Setup setup;
  private final Progress progress;
  private final Keyboard keyboard;
  private final NoteLine notes;
  private final CompletableFuture<Void> interruption;

  /** Starts to show progress, until {@link #report} or {@link #close}. */
  public Runner(Setup setup) {
    this.setup = setup;
    this.interruption = setup.shell().interruption();
    this.progress = new Progress(setup.shell());
    this.keyboard = new Keyboard(setup.shell());
    this.notes = new NoteLine(setup.shell(), progress, keyboard);
  }

  /** Starts the workflow of this name or file, drives it until it stops, and reports. */
  public static int run(Setup setup, String nameOrFile) throws IOException, InterruptedException {
    return run(setup, Workflows.find(nameOrFile, setup));
  }

  /** The same for one that is loaded. To resume it, a {@link Catalog} must know its reference. */
  public static int run(Setup setup, Workflows.Found found)
      throws IOException, InterruptedException {
    Launchable launchable = found.launchable();
    JsonNode input = launchable.input(setup);
    launchable.notes().forEach(setup.shell()::note);
    try (Runner runner = new Runner(setup)) {
      return runner.report(runner.start(found, input), launchable);
    }
  }

  public Setup setup() {
    return setup;
  }

  public Progress progress() {
    return progress;
  }

  /** Whoever asks in the terminal, if a person is at one. */
  public Optional<QuestionHandler> questions() {
    Shell shell = setup.shell();
    return shell
        .screen()
        .filter(Screen::keyboard)
        .map(screen -> new Prompter(shell, progress, keyboard, notes));
  }

  /** The configured engine, showing its progress and asking its questions here. Close it. */
  public Workbench engine(Launchable launchable) {
    if (setup.cluster().isPresent()) {
      throw new WorkbenchException("This cannot be done on Temporal. Leave out --temporal.");
    }
    progress.nameSteps(launchable::stepName);
    WorkbenchBuilder engine = Engines.builder(setup, launchable).listener(progress);
    questions().ifPresent(engine::questions);
    return engine.build();
  }

  /** Starts a run and drives it until it stops, without reporting. */
  public RunResult<?> start(Workflows.Found found, JsonNode input)
      throws IOException, InterruptedException {
    Launchable launchable = found.launchable();
    RunOptions options = options(setup, found);
    if (!options.dryRun()) {
      setup.requireStateOutsideWorkspace();
    }
    if (setup.cluster().isPresent()) {
      return ClusterRuns.start(this, found, input, options);
    }
    try (Workbench engine = engine(launchable)) {
      return await(engine, start(engine, launchable.workflow(), input, options));
    }
  }

  /** Waits until the run stops. Ctrl-C cancels it, and what is typed steers it. */
  public <O> RunResult<O> await(RunHandle<O> run) {
    return await(run::await, run::cancel, note -> run.steer(setup.shell().user(), note));
  }

  /**
   * The same, also through the sleeps and signals that the command {@linkplain WaitOptions stays
   * for}.
   */
  public RunResult<?> await(Workbench engine, RunHandle<?> run) {
    return await(
        () -> {
          RunResult<?> rested = run.await();
          return WaitOptions.stay(setup, rested, () -> engine.await(run.runId()));
        },
        run::cancel,
        note -> run.steer(setup.shell().user(), note));
  }

  /** The same for a run elsewhere: {@code stop} blocks until it stops, also after a cancel. */
  public <R extends RunResult<?>> R await(
      Supplier<R> stop, Runnable cancel, Consumer<String> steer) {
    CompletableFuture<Void> cancelling =
        interruption.thenRunAsync(
            () -> {
              progress.note("Stopping the agents...");
              cancel.run();
            },
            Thread::startVirtualThread);
    try {
      return notes.during(stop, steer);
    } finally {
      cancelling.cancel(false);
    }
  }

  /** Ends the progress, prints the result and what to do next, and returns the exit code. */
  public int report(RunResult<?> result, Launchable launchable) {
    close();
    ObjectNode json = RunJson.of(result);
    launchable.describe(result, json);
    setup.shell().note("\n" + RunText.ending(result, launchable.next(result, setup), setup));
    boolean output = result.status() == RunStatus.COMPLETED && !json.path("output").isNull();
    Optional<String> summary = launchable.summary(result);
    String evidence =
        result.evidence().map(line -> "Evidence: " + line + "\n").orElse("")
            + RunText.branches(result);
    if (summary.isEmpty() && !evidence.isEmpty()) {
      // Standard output then holds the workflow's value, which a program may read.
      setup.shell().note(evidence.strip());
    }
    setup.print(
        json,
        summary
            .map(text -> (evidence + text).stripTrailing())
            .orElseGet(() -> output && !setup.json() ? Json.text(json.path("output")) : ""));
    return launchable.exitCode(result);
  }

  @Override
  public void close() {
    progress.close();
  }

  /** The options of a new run, with the labels by which {@code resume} finds its way back. */
  public static RunOptions options(Setup setup, Workflows.Found found) {
    StartOptions given = setup.options(StartOptions::new);
    RunOptions options = RunOptions.defaults().withLimits(setup.limits());
    Map<String, String> labels = new TreeMap<>(found.launchable().labels());
    labels.putAll(given.labels());
    labels.putAll(setup.labelsFor(found.reference()));
    for (Map.Entry<String, String> label : labels.entrySet()) {
      options = options.withLabel(label.getKey(), label.getValue());
    }
    if (given.runId != null) {
      options = options.withId(given.runId);
    }
    if (given.isolated && given.inPlace) {
      throw new WorkbenchException("--isolated and --in-place contradict each other. Give one.");
    }
    options = given.isolated ? options.isolated() : given.inPlace ? options.inPlace() : options;
    options = options.deliveringTo(Destinations.of(setup, found.launchable().workflow()));
    if (given.issue != null) {
      options = options.withLabel(RunResult.ISSUE, given.issue.toString());
    }
    return given.dryRun ? options.asDryRun() : options;
  }

  /** Starts a workflow on its input as JSON. */
  public static <I, O> RunHandle<O> start(
      WorkbenchClient engine, Workflow<I, O> workflow, JsonNode input, RunOptions options) {
    return engine.start(workflow, Inputs.convert(workflow, input), options);
  }
}
