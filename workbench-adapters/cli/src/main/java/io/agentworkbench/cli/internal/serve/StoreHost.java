package io.agentworkbench.cli.internal.serve;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.DefinitionFiles;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.server.RunHost;
import io.agentworkbench.server.Task;
import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Starts runs as {@code run} does, and takes up any run of the store as {@code resume} would. Each
 * has its own project and options, and so its own engine, which lives until the run rests.
 */
public class StoreHost implements RunHost, Closeable {
  /** For a call that an engine's own alarm has begun just as its run came to rest. */
  private static final Duration GRACE = Duration.ofDays(1);

  private final Setup setup;
  private final WorkbenchClient store;
  private final Keeper keeper;
  private final Set<Workbench> engines = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  @SuppressWarnings("this-escape") // The keeper does nothing until it is started.
  public StoreHost(Setup setup) {
    this.setup = setup;
    store = setup.client();
    keeper = new Keeper(store, setup.store(), this, setup.shell()::note);
  }

  /** From now on, takes up the runs that are due. */
  protected void begin() {
    keeper.start();
  }

  @Override
  public Map<String, String> workflows() {
    return Workflows.list(anew());
  }

  @Override
  public Workflow<?, ?> workflow(String name) {
    return named(name, anew()).launchable().workflow();
  }

  /** The project's configuration may have changed since it was last read. */
  private Setup anew() {
    return setup.withDefaults();
  }

  @Override
  public WorkbenchClient runs() {
    return store;
  }

  @Override
  public String start(Task task) {
    // JSON never begins with the @ or the lone dash by which --input reads a file or the keyboard.
    String[] given =
        Stream.concat(
                task.goal().map(text -> "--goal=" + text).stream(),
                task.input().map(json -> "--input=" + json).stream())
            .toArray(String[]::new);
    Setup call = task.options().workspace().map(setup::withDir).orElse(setup).withDefaults(given);
    return start(call, named(task.workflow(), call), task.options());
  }

  /** Starts a workflow that is loaded, with the id and labels of these options. */
  protected final String start(Setup call, Workflows.Found found, RunOptions wanted) {
    call.requireStateOutsideWorkspace();
    JsonNode input = found.launchable().input(call);
    RunOptions options = Runner.options(call, found);
    for (Map.Entry<String, String> label : wanted.labels().entrySet()) {
      options = options.withLabel(label.getKey(), label.getValue());
    }
    RunOptions all = wanted.id().map(options::withId).orElse(options);
    Workflow<?, ?> workflow = found.launchable().workflow();
    return drive(
        call, found.launchable(), engine -> Runner.start(engine, workflow, input, all).runId());
  }

  @Override
  public void resume(String runId, ResumeOptions options) {
    RunResult<?> run = store.result(runId);
    Setup call = resuming(run);
    Launchable launchable = launchable(run, call);
    if (!options.acceptsChanges()) {
      DefinitionFiles.requireUnedited(run, launchable.workflow(), store, call);
    }
    // As at the terminal, a limit that has been raised in the configuration counts.
    ResumeOptions all = call.reference().isPresent() ? options.withLimits(call.limits()) : options;
    drive(call, launchable, engine -> engine.resume(launchable.workflow(), runId, all).runId());
    keeper.forget(runId);
  }

  /**
   * Has a run act on what it has been sent, or on the time. Unlike a resume, it repeats nothing.
   */
  void recover(RunResult<?> run) {
    Setup call = resuming(run);
    Launchable launchable = launchable(run, call);
    DefinitionFiles.requireUnedited(run, launchable.workflow(), store, call);
    if (!launchable.workflow().name().equals(run.workflow())) {
      throw new WorkbenchException("Its workflow has been renamed. Resume it if that is meant.");
    }
    drive(
        call,
        launchable,
        engine -> {
          if (!engine.recover(run.runId())
              && store.result(run.runId()).failures().stream()
                  .anyMatch(it -> it.kind() == Failure.Kind.DEFINITION && it.step().isEmpty())) {
            throw new WorkbenchException(
                "Its workflow has been edited. Undo that, or resume it, which repeats what the edit touches.");
          }
          return run.runId();
        });
  }

  @Override
  public void answered(String runId) {
    keeper.look(runId);
  }

  /** By an engine that has the workflow if it can be loaded, so that its reports say CANCELLED. */
  @Override
  public void cancel(String runId) {
    keeper.callOff(runId);
    RunResult<?> run = store.result(runId);
    try {
      if (!store.isDriven(runId)) {
        Setup call = resuming(run);
        drive(
            call,
            launchable(run, call),
            engine -> {
              engine.cancel(runId);
              return runId;
            });
      } else {
        store.cancel(runId);
      }
    } catch (WorkbenchException goneOrBroken) {
      store.cancel(runId);
    }
    keeper.forget(runId);
  }

  @Override
  public Optional<String> obstacle(String runId) {
    return keeper.obstacle(runId);
  }

  @Override
  public Optional<Instant> nextTry(RunResult<?> run) {
    return keeper.nextTry(run);
  }

  @Override
  public Optional<String> summary(RunResult<?> run) {
    try {
      Setup call = resuming(run);
      return call.reference().flatMap(any -> launchable(run, call).summary(run));
    } catch (WorkbenchException | IllegalArgumentException goneOrChanged) {
      return Optional.empty();
    }
  }

  boolean startedByCommand(RunResult<?> run) {
    return resuming(run).reference().isPresent();
  }

  private Setup resuming(RunResult<?> run) {
    return setup.withoutRunOptions().resuming(run);
  }

  private String drive(Setup call, Launchable launchable, Function<Workbench, String> launch) {
    Workbench engine =
        Engines.builder(call, launchable)
            .register(launchable.workflow())
            .wakeStoredRuns(false)
            .build();
    engines.add(engine);
    try {
      if (closed) {
        throw new WorkbenchException("The server is stopping. Try again once it is back.");
      }
      String id = launch.apply(engine);
      Thread.startVirtualThread(
          () -> {
            try {
              engine.await(id);
            } finally {
              engine.close(GRACE);
              engines.remove(engine);
            }
          });
      return id;
    } catch (RuntimeException e) {
      engines.remove(engine);
      engine.close();
      throw e;
    }
  }

  private static Launchable launchable(RunResult<?> run, Setup call) {
    return Workflows.of(run, call).launchable();
  }

  /** Only by name: a path would let whoever asks run any file of this machine. */
  private static Workflows.Found named(String name, Setup call) {
    return Workflows.among(any -> true, name, call)
        .map(launchable -> new Workflows.Found(name, launchable))
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "There is no workflow '%s'. The workflows are: %s."
                        .formatted(name, String.join(", ", Workflows.list(call).keySet()))));
  }

  /** Suspends the runs that are at work. */
  @Override
  public void close() {
    closed = true;
    keeper.close();
    try (ExecutorService closing = Executors.newVirtualThreadPerTaskExecutor()) {
      List.copyOf(engines).forEach(engine -> closing.execute(engine::close));
    }
    store.close();
  }
}
