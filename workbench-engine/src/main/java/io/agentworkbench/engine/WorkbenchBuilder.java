package io.agentworkbench.engine;

import io.agentworkbench.Action;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.internal.interpreter.Roster;
import io.agentworkbench.engine.internal.interpreter.ToolFacts;
import io.agentworkbench.engine.internal.local.Caps;
import io.agentworkbench.engine.internal.local.Engine;
import io.agentworkbench.engine.internal.local.GuardedCarrier;
import io.agentworkbench.engine.internal.local.MdcCarrier;
import io.agentworkbench.engine.internal.local.SystemClock;
import io.agentworkbench.engine.internal.local.VirtualScheduler;
import io.agentworkbench.engine.internal.perform.FolderArtifacts;
import io.agentworkbench.engine.internal.perform.Prices;
import io.agentworkbench.engine.internal.perform.Sandboxing;
import io.agentworkbench.engine.internal.perform.Services;
import io.agentworkbench.engine.internal.process.ProcessCommands;
import io.agentworkbench.internal.dsl.ToolObjects;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.spi.ActionRunner;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.ArtifactStore;
import io.agentworkbench.spi.CommandRunner;
import io.agentworkbench.spi.ContextCarrier;
import io.agentworkbench.spi.Launcher;
import io.agentworkbench.spi.QuestionHandler;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spi.SharedRunStore;
import io.agentworkbench.spi.TextListener;
import io.agentworkbench.spi.ToolPolicy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Configures a {@link Workbench}. By default it keeps journals in {@link RunStores#defaultFolder},
 * runs 16 agents at once, applies {@link Limits#defaults}, and lets runs rest at their questions.
 */
public final class WorkbenchBuilder {
  private final Map<String, AgentRuntime> runtimes = new LinkedHashMap<>();
  private final Map<String, Role> roles = new HashMap<>();
  private final Map<String, Action<?, ?>> tools = new HashMap<>();
  private final Map<String, Integer> runtimeConcurrency = new HashMap<>();
  private final Map<String, Price> prices = new HashMap<>();
  private final List<RunListener> listeners = new ArrayList<>();
  private final List<ContextCarrier> carriers = new ArrayList<>(List.of(MdcCarrier.INSTANCE));
  private final List<Workflow<?, ?>> workflows = new ArrayList<>();
  private final List<SpendCap> caps = new ArrayList<>();
  private final List<String> outputPaths = new ArrayList<>();
  private Optional<String> defaultRuntime = Optional.empty();
  private Optional<Path> workspace = Optional.empty();
  private Optional<RunStore> store = Optional.empty();
  private Optional<ArtifactStore> artifacts = Optional.empty();
  private Optional<QuestionHandler> handler = Optional.empty();
  private RunClock clock = SystemClock.INSTANCE;
  private CommandRunner commands = new ProcessCommands();
  private SandboxSettings sandbox = SandboxSettings.builder().build();
  private Optional<Launcher> launcher = Optional.empty();
  private ActionRunner actions = Action::run;
  private ToolPolicy toolPolicy = call -> Optional.empty();
  private Limits limits = Limits.defaults();
  private int concurrency = 16;
  private boolean wakesStoredRuns = true;
  private boolean wakesAfterRecover;
  private List<String> setup = List.of();

  WorkbenchBuilder() {}

  /** Adds a runtime under its own name. The first is the default. */
  public WorkbenchBuilder runtime(AgentRuntime runtime) {
    return runtime(runtime.name(), runtime);
  }

  /** Adds a runtime under another name, as when one program is configured twice. */
  public WorkbenchBuilder runtime(String name, AgentRuntime runtime) {
    return putOnce(runtimes, "runtime", name, runtime);
  }

  /** Adds the runtime that the provider of this name makes, such as "claude-code". */
  public WorkbenchBuilder runtime(String name) {
    return runtime(name, Map.of());
  }

  /** The same with settings. */
  public WorkbenchBuilder runtime(String name, Map<String, ?> settings) {
    Set<String> known = new TreeSet<>();
    for (AgentRuntime.Provider provider : ServiceLoader.load(AgentRuntime.Provider.class)) {
      if (provider.name().equals(name)) {
        return runtime(name, provider.create(settings));
      }
      known.add(provider.name());
    }
    throw new WorkbenchException(
        "There is no runtime named '%s'. Add the module that provides it%s."
            .formatted(
                name, known.isEmpty() ? "" : ", or use one of: " + String.join(", ", known)));
  }

  /** The runtime for routes that name none. */
  public WorkbenchBuilder defaultRuntime(String name) {
    defaultRuntime = Optional.of(name);
    return this;
  }

  /**
   * Configures a role. Steps may name roles that are not configured; the default runtime plays
   * those.
   */
  public WorkbenchBuilder role(Role role) {
    return putOnce(roles, "role", role.name(), role);
  }

  /**
   * The folder that runs work in. Its uncommitted work is copied before a run begins, and writes
   * are compared with it. Without one, each run gets an empty folder where no writes are watched.
   */
  public WorkbenchBuilder workspace(Path folder) {
    workspace = Optional.of(folder);
    return this;
  }

  /**
   * Paths in the workspace, as {@linkplain io.agentworkbench.AgentStep patterns}, that builds write
   * to and that never count as changes.
   */
  public WorkbenchBuilder outputPaths(String... patterns) {
    outputPaths.addAll(List.of(patterns));
    return this;
  }

  /**
   * A program to run in each new private checkout and worktree, for what a build needs beyond the
   * dependencies that are copied there. What it writes should be ignored by git.
   */
  public WorkbenchBuilder setup(String... arguments) {
    setup = List.of(arguments);
    return this;
  }

  /** Where runs are kept; see {@link RunStores}. */
  public WorkbenchBuilder store(RunStore store) {
    this.store = Optional.of(store);
    return this;
  }

  /**
   * Where artifacts go; by default to "artifacts" in each run's {@linkplain RunStore#folder
   * folder}, or into a {@link SharedRunStore} itself.
   */
  public WorkbenchBuilder artifacts(ArtifactStore artifacts) {
    this.artifacts = Optional.of(artifacts);
    return this;
  }

  /** Adds a listener. */
  public WorkbenchBuilder listener(RunListener listener) {
    listeners.add(listener);
    return this;
  }

  /** Adds a listener to agents' text, which model APIs then stream. */
  public WorkbenchBuilder textListener(TextListener listener) {
    return listener(listener);
  }

  /** Asks people in place, so that a run need not rest at its questions. */
  public WorkbenchBuilder questions(QuestionHandler handler) {
    this.handler = Optional.of(handler);
    return this;
  }

  /** Replaces the system's clock, for tests. */
  public WorkbenchBuilder clock(RunClock clock) {
    this.clock = clock;
    return this;
  }

  /** Replaces the child processes of commands, checks and command critics. */
  public WorkbenchBuilder commands(CommandRunner commands) {
    this.commands = commands;
    return this;
  }

  /**
   * How agent programs, commands and checks are confined. By default those of isolated runs are.
   */
  public WorkbenchBuilder sandbox(SandboxSettings sandbox) {
    this.sandbox = sandbox;
    return this;
  }

  /** Starts the processes of all calls, of runs in place too, instead of this machine's sandbox. */
  public WorkbenchBuilder launcher(Launcher launcher) {
    this.launcher = Optional.of(launcher);
    return this;
  }

  /** Replaces the way in which the actions of tasks and tools are run. */
  public WorkbenchBuilder actions(ActionRunner actions) {
    this.actions = actions;
    return this;
  }

  /** Adds context to carry into every thread of a run. SLF4J's MDC is always carried. */
  public WorkbenchBuilder context(ContextCarrier carrier) {
    carriers.add(new GuardedCarrier(carrier));
    return this;
  }

  /** Registers an action as a tool, under its name. */
  public WorkbenchBuilder tool(Action<?, ?> tool) {
    return putOnce(tools, "tool", tool.name(), tool);
  }

  /**
   * Registers several, in any form that {@link io.agentworkbench.AgentStep#tools(Object...)} takes.
   */
  public WorkbenchBuilder tools(Object... several) {
    ToolObjects.actions(List.of(several)).forEach(this::tool);
    return this;
  }

  /**
   * Has the last word on each use of a registered tool, and on each tool call of an agent. By
   * default it refuses none.
   */
  public WorkbenchBuilder toolPolicy(ToolPolicy policy) {
    toolPolicy = policy;
    return this;
  }

  /** The limits of runs that are not given their own. */
  public WorkbenchBuilder limits(Limits limits) {
    this.limits = limits;
    return this;
  }

  /** Adds a cap on what runs spend together. Give every engine on one store the same. */
  public WorkbenchBuilder spendCap(SpendCap cap) {
    caps.add(cap);
    return this;
  }

  /**
   * Prices the calls whose runtime reports only tokens, in place of the built-in list. The model's
   * name also covers that name with a date. As {@code RUNTIME/MODEL} it counts for one runtime, and
   * with {@code *} after the slash for all of that runtime's models.
   */
  public WorkbenchBuilder price(String model, Price price) {
    if (model.isBlank() || model.replaceFirst("/\\*$", "").contains("*")) {
      throw new WorkbenchException(
          "'" + model + "' names no model to price. Write MODEL, RUNTIME/MODEL or RUNTIME/*.");
    }
    return putOnce(prices, "price of", model, price);
  }

  /** How many agents run at once, over all runs. */
  public WorkbenchBuilder concurrency(int agents) {
    concurrency = positive(agents);
    return this;
  }

  /** How many of them may be of this runtime. */
  public WorkbenchBuilder concurrency(String runtime, int agents) {
    return putOnce(runtimeConcurrency, "concurrency of the runtime", runtime, positive(agents));
  }

  /**
   * Lets this engine continue the workflow's runs by itself: after a reply or a signal, when a
   * sleep ends, at a deadline and in {@link Workbench#recover}.
   */
  public WorkbenchBuilder register(Workflow<?, ?> workflow) {
    workflows.add(workflow);
    return this;
  }

  /**
   * Whether the engine looks in its store for runs of registered workflows whose sleep has ended or
   * that another process has signalled, as it does by default. A short-lived program would only
   * begin their work and suspend it.
   */
  public WorkbenchBuilder wakeStoredRuns(boolean wake) {
    wakesStoredRuns = wake;
    return this;
  }

  /**
   * Has the engine take up no stored run by itself until {@link Workbench#recover} is first called,
   * for a host that is not ready to work as soon as the engine is built.
   */
  public WorkbenchBuilder wakeAfterRecover() {
    wakesAfterRecover = true;
    return this;
  }

  /** Builds an engine. Later changes to this builder do not reach it. */
  public Workbench build() {
    return new Workbench(engine(), wakesAfterRecover);
  }

  Engine engine() {
    Stream.concat(defaultRuntime.stream(), runtimeConcurrency.keySet().stream())
        .filter(name -> !runtimes.containsKey(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new WorkbenchException(
                  "There is no runtime '"
                      + name
                      + "'. Add it with runtime(...), or use one of: "
                      + runtimes.keySet()
                      + ".");
            });
    Prices priceList = new Prices(Map.copyOf(prices));
    Map<String, Roster.RuntimeFacts> facts = new HashMap<>();
    runtimes.forEach(
        (name, runtime) ->
            facts.put(
                name,
                new Roster.RuntimeFacts(
                    Set.copyOf(runtime.capabilities()),
                    runtime.family(),
                    priceList.known(name, runtime))));
    Roster roster =
        new Roster(
            defaultRuntime.or(() -> runtimes.keySet().stream().findFirst()),
            Map.copyOf(facts),
            Map.copyOf(roles),
            tools.values().stream()
                .collect(Collectors.toUnmodifiableMap(Action::name, Action::version)),
            ToolFacts.of(tools.values()));
    RunStore runs = store.orElseGet(() -> RunStores.journal(RunStores.defaultFolder()));
    Services services =
        new Services(
            Map.copyOf(runtimes),
            Map.copyOf(tools),
            toolPolicy,
            commands,
            new Sandboxing(sandbox, launcher),
            actions,
            artifacts.orElseGet(
                () ->
                    runs instanceof SharedRunStore shared
                        ? shared.artifacts()
                        : new FolderArtifacts(runs::folder)),
            clock,
            priceList,
            roster);
    return new Engine(
        services,
        runs,
        new VirtualScheduler(clock, List.copyOf(carriers), concurrency, runtimeConcurrency),
        Stream.concat(
                listeners.stream(),
                runtimes.values().stream().flatMap(runtime -> runtime.listener().stream()))
            .toList(),
        handler,
        workspace,
        List.copyOf(outputPaths),
        setup,
        limits,
        new Caps(caps, runs),
        List.copyOf(workflows),
        wakesStoredRuns);
  }

  private <V> WorkbenchBuilder putOnce(Map<String, V> map, String what, String name, V value) {
    if (map.putIfAbsent(name, value) != null) {
      throw new WorkbenchException("The " + what + " '" + name + "' is given twice. Keep one.");
    }
    return this;
  }

  private static int positive(int agents) {
    if (agents < 1) {
      throw new WorkbenchException("Concurrency must be at least 1, not " + agents + ".");
    }
    return agents;
  }
}
