package io.agentworkbench.cli.internal.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.DefinitionFiles;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Runner;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.definitions.SayAndPlan;
import io.agentworkbench.cli.internal.scripts.NewScripts;
import io.agentworkbench.cli.internal.scripts.ScriptCatalog;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.engine.view.JsonSchemas;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.mcp.WorkflowHost;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.QuestionHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds and starts workflows as {@code run} does, so that the other commands know their runs. */
final class CommandHost implements WorkflowHost {
  /** A workflow as it was loaded, on an engine that keeps the configuration of that moment. */
  private record Loaded(Launchable launchable, Workflow<?, ?> workflow, Workbench engine) {}

  private final Instant opened = Instant.now();
  private final Setup setup;
  private final QuestionHandler person;
  private final Path workspace;
  private final WorkbenchClient store;
  private final Map<String, Loaded> byRun = new ConcurrentHashMap<>();

  /** Read once, as the model may be able to edit the configuration. */
  private final Limits limits;

  CommandHost(Setup setup, QuestionHandler person) {
    setup.requireStateOutsideWorkspace();
    if (setup.cluster().isPresent()) {
      throw new WorkbenchException("mcp drives its runs itself. Leave out --temporal.");
    }
    this.setup = setup;
    this.person = person;
    workspace = ConfinedPaths.real(setup.dir());
    limits = setup.limits();
    store = setup.client();
  }

  @Override
  public Map<String, String> workflows() {
    return Workflows.list(setup);
  }

  @Override
  public Workflow<?, ?> workflow(String name) {
    return find(name, setup).launchable().workflow();
  }

  /**
   * The optional fields of a ready-made workflow's input are its settings, such as the checks. A
   * project's own workflow, which brings a schema, has chosen what its caller may say.
   */
  @Override
  public Set<String> reservedInputs(String name) {
    Shape<?> input = workflow(name).input();
    Set<String> optional = new HashSet<>();
    if (input.schema().isEmpty()) {
      JsonNode schema = JsonSchemas.of(input);
      schema.path("properties").fieldNames().forEachRemaining(optional::add);
      schema.path("required").forEach(field -> optional.remove(field.asText()));
    }
    return optional;
  }

  @Override
  public RunHandle<?> start(String name, Optional<String> goal, Optional<JsonNode> input) {
    // JSON never begins with the @ or the lone dash by which --input reads a file or the protocol.
    Setup call =
        setup.withDefaults(
            Stream.concat(
                    goal.map(text -> "--goal=" + text).stream(),
                    input.map(json -> "--input=" + json).stream())
                .toArray(String[]::new));
    Workflows.Found found = find(name, NewScripts.since(opened, call));
    JsonNode given;
    try {
      given = found.launchable().input(call);
    } catch (WorkbenchException e) {
      throw new WorkbenchException(
          e.getMessage() + " Here, --goal and --input are the arguments goal and input.", e);
    }
    // Otherwise not kept with the run, or mending its script by hand would cost a question.
    return start(
        found.launchable().needsConfirmation() ? NewScripts.since(opened, call) : call,
        found,
        given);
  }

  @Override
  public Set<Proposal> proposals() {
    return EnumSet.allOf(Proposal.class);
  }

  @Override
  public RunHandle<?> propose(Proposal kind, JsonNode input) {
    String name =
        switch (kind) {
          case PLAN -> SayAndPlan.PLAN;
          case MESSAGE -> SayAndPlan.SAY_CONFIRMED;
          case SCRIPT -> ScriptCatalog.INLINE;
        };
    Setup call = NewScripts.since(opened, setup);
    return start(call, Workflows.find(name, call), input);
  }

  private RunHandle<?> start(Setup call, Workflows.Found found, JsonNode given) {
    found.launchable().notes().forEach(setup.shell()::note);
    RunOptions options = Runner.options(call, found).withLimits(limits);
    return drive(
        call, found, loaded -> Runner.start(loaded.engine, loaded.workflow, given, options));
  }

  @Override
  public RunHandle<?> resume(String runId) {
    Function<Loaded, RunHandle<?>> resume = loaded -> loaded.engine.resume(loaded.workflow, runId);
    Loaded earlier = byRun.get(runId);
    if (earlier != null) {
      return resume.apply(earlier);
    }
    RunResult<?> run = store.result(runId);
    Setup call = setup.resuming(run);
    Workflows.Found found = Workflows.of(run, NewScripts.since(opened, call));
    // The terminal would load it without the question, and so run it even after a refusal.
    if (found.launchable().needsConfirmation() && !NewScripts.areConfirmedIn(call)) {
      throw new WorkbenchException(
          "The workflow of run '%s' was written during this connection, so only the person can let it go on: %s"
              .formatted(runId, setup.command("resume", runId)));
    }
    DefinitionFiles.requireUnedited(run, found.launchable().workflow(), store, call);
    return drive(call, found, resume);
  }

  private RunHandle<?> drive(
      Setup call, Workflows.Found found, Function<Loaded, RunHandle<?>> launch) {
    Launchable launchable = found.launchable();
    Workbench engine = Engines.builder(call, launchable).questions(person).build();
    try {
      Loaded loaded = new Loaded(launchable, launchable.workflow(), engine);
      RunHandle<?> run = launch.apply(loaded);
      byRun.put(run.runId(), loaded);
      return run;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  /** A listed name, or a file that really lies in the workspace. */
  private Workflows.Found find(String name, Setup call) {
    Set<String> names = Workflows.list(call).keySet();
    if (names.contains(name)) {
      return Workflows.find(name, call);
    }
    Path file = workspace.resolve(name);
    if (!Files.exists(file) || !ConfinedPaths.contains(workspace, file)) {
      throw new WorkbenchException(
          "'%s' is neither a workflow nor a file in the workspace. The workflows are: %s."
              .formatted(name, String.join(", ", names)));
    }
    return Workflows.find(ConfinedPaths.real(file).toString(), call);
  }

  @Override
  public WorkbenchClient workbench() {
    return store;
  }

  /** One store holds the runs of all the user's projects. */
  @Override
  public boolean shows(RunResult<?> run) {
    return isOurs(run.workspace());
  }

  @Override
  public boolean mayShow(RunSummary run) {
    return isOurs(run.workspace().map(Path::of));
  }

  private boolean isOurs(Optional<Path> folder) {
    return folder.map(ConfinedPaths::real).filter(workspace::equals).isPresent();
  }

  @Override
  public Optional<String> summary(RunResult<?> run) {
    return Optional.ofNullable(byRun.get(run.runId())).flatMap(it -> it.launchable.summary(run));
  }

  @Override
  public Optional<String> commandLine(String... arguments) {
    return Optional.of(setup.command(arguments));
  }

  /** All at once, since a client waits only moments before it kills its server. */
  @Override
  public void close() {
    try (ExecutorService closing = Executors.newVirtualThreadPerTaskExecutor()) {
      byRun.values().forEach(loaded -> closing.execute(loaded.engine::close));
      closing.execute(store::close);
    }
  }
}
