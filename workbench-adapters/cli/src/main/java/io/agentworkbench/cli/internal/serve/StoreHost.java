package io.agentworkbench.cli.internal.serve;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.server.RunHost;
import io.agentworkbench.server.Task;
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
final class StoreHost implements RunHost, AutoCloseable {
  private final Setup setup;
  private final WorkbenchClient store;
  private final Set<Workbench> engines = ConcurrentHashMap.newKeySet();

  StoreHost(Setup setup) {
    this.setup = setup;
    store = setup.client();
  }

  @Override
  public Map<String, String> workflows() {
    return Workflows.list(setup);
  }

  @Override
  public Workflow<?, ?> workflow(String name) {
    return named(name, setup).launchable().workflow();
  }

  @Override
  public WorkbenchClient runs() {
    return store;
  }

  @Override
  public String start(Task task) {
    // JSON never begins with the @ or the lone dash by which --input reads a file or the keyboard.
    Setup call =
        task.options()
            .workspace()
            .map(setup::withDir)
            .orElse(setup)
            .withDefaults(
                Stream.concat(
                        task.goal().map(text -> "--goal=" + text).stream(),
                        task.input().map(json -> "--input=" + json).stream())
                    .toArray(String[]::new));
    call.requireStateOutsideWorkspace();
    Workflows.Found found = named(task.workflow(), call);
    JsonNode input = found.launchable().input(call);
    RunOptions options = Runner.options(call, found);
    for (Map.Entry<String, String> label : task.options().labels().entrySet()) {
      options = options.withLabel(label.getKey(), label.getValue());
    }
    RunOptions all = task.options().id().map(options::withId).orElse(options);
    Workflow<?, ?> workflow = found.launchable().workflow();
    return drive(
        call, found.launchable(), engine -> Runner.start(engine, workflow, input, all).runId());
  }

  @Override
  public void resume(String runId, ResumeOptions options) {
    RunResult<?> run = store.result(runId);
    Setup call = setup.resuming(run);
    Launchable launchable = launchable(run, call);
    drive(call, launchable, engine -> engine.resume(launchable.workflow(), runId, options).runId());
  }

  @Override
  public void answered(String runId) {
    if (!store.isDriven(runId)) {
      resume(runId, ResumeOptions.defaults());
    }
  }

  @Override
  public Optional<String> summary(RunResult<?> run) {
    try {
      return launchable(run, setup.resuming(run)).summary(run);
    } catch (WorkbenchException goneOrBroken) {
      return Optional.empty();
    }
  }

  private String drive(Setup call, Launchable launchable, Function<Workbench, String> launch) {
    Workbench engine =
        Engines.builder(call, launchable)
            .register(launchable.workflow())
            .wakeStoredRuns(false)
            .build();
    engines.add(engine);
    try {
      String id = launch.apply(engine);
      Thread.startVirtualThread(
          () -> {
            try (engine) {
              engine.await(id);
            } finally {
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
    return Workflows.find(call.reference().orElse(run.workflow()), call).launchable();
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
    try (ExecutorService closing = Executors.newVirtualThreadPerTaskExecutor()) {
      engines.forEach(engine -> closing.execute(engine::close));
    }
    store.close();
  }
}
