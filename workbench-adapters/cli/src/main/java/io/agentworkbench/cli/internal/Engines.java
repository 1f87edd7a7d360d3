package io.agentworkbench.cli.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.config.RuntimeConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Puts an engine together from the project's configuration and the options. */
public final class Engines {
  private static final String DEFAULT_RUNTIME = "claude-code";
  private static final String EXEC = "exec";

  private Engines() {}

  /** An engine with the store, workspace, runtimes, roles, tools and limits, and no terminal. */
  public static WorkbenchBuilder builder(Setup setup) {
    return builder(setup, List.of());
  }

  /** The same, with what one workflow brings along. */
  public static WorkbenchBuilder builder(Setup setup, Launchable launchable) {
    return builder(setup, List.of(launchable));
  }

  /** The same for several. */
  public static WorkbenchBuilder builder(Setup setup, List<Launchable> launchables) {
    WorkbenchBuilder engine =
        withRoles(setup, launchables.stream().flatMap(it -> it.roles().stream()).toList());
    launchables.forEach(it -> it.customize(engine));
    return engine;
  }

  private static WorkbenchBuilder withRoles(Setup setup, List<Role> ownRoles) {
    ProjectConfig config = setup.config();
    WorkbenchBuilder engine =
        Workbench.builder()
            .store(setup.store())
            .workspace(setup.dir())
            .sandbox(config.sandbox())
            .outputPaths(config.outputPaths().toArray(String[]::new))
            .limits(setup.limits());
    config.prices().forEach(engine::price);
    config.setup().ifPresent(line -> engine.setup("sh", "-c", line));
    Map<String, AgentRuntime> runtimes = runtimes(setup);
    runtimes.forEach(engine::runtime);
    String chosen = defaultRuntime(setup);
    if (!runtimes.containsKey(chosen)) {
      String where =
          setup.options(EngineOptions::new).runtime == null ? config.where("runtime") + ": " : "";
      throw unknown(where + "There is no runtime", chosen, runtimes.keySet());
    }
    engine.defaultRuntime(chosen);
    List<Role> roles = roles(setup, ownRoles);
    roles.forEach(engine::role);
    if (!setup.dryRun()) {
      List<AgentRuntime> likely = likely(runtimes, chosen, roles);
      likely.forEach(Engines::requireMade);
      likely.stream()
          .flatMap(runtime -> runtime.notes().stream())
          .distinct()
          .forEach(setup.shell()::note);
    }
    concurrency(setup).ifPresent(engine::concurrency);
    for (RuntimeConfig runtime : config.runtimes()) {
      runtime.concurrency().ifPresent(most -> engine.concurrency(runtime.name(), most));
    }
    Services.all(EngineCustomizer.class).forEach(it -> it.customize(engine, setup));
    return engine;
  }

  /** The name of the runtime for steps whose role names none. */
  public static String defaultRuntime(Setup setup) {
    EngineOptions options = setup.options(EngineOptions::new);
    return Optional.ofNullable(options.runtime)
        .or(() -> Optional.ofNullable(options.program).map(any -> EXEC))
        .or(setup.config()::defaultRuntime)
        .orElse(DEFAULT_RUNTIME);
  }

  /** Every provider's runtime and every configured one, by name. None starts a program yet. */
  public static Map<String, AgentRuntime> runtimes(Setup setup) {
    Map<String, AgentRuntime.Provider> providers = new TreeMap<>();
    Services.all(AgentRuntime.Provider.class).forEach(it -> providers.put(it.name(), it));
    Map<String, RuntimeConfig> configs = new TreeMap<>();
    providers
        .keySet()
        .forEach(it -> configs.put(it, new RuntimeConfig(it, it, Map.of(), OptionalInt.empty())));
    setup.config().runtimes().forEach(config -> configs.put(config.name(), config));
    Map<String, AgentRuntime> runtimes = new TreeMap<>();
    configs.forEach(
        (name, config) -> {
          AgentRuntime.Provider provider = providers.get(config.provider());
          if (provider == null) {
            String where = setup.config().where("runtimes", name, "provider");
            throw unknown(where + ": there is no provider", config.provider(), providers.keySet());
          }
          runtimes.put(name, create(provider, config, setup));
        });
    return runtimes;
  }

  /** The roles from all sources. The configuration overrides the parts of one that it sets. */
  public static List<Role> roles(Setup setup, List<Role> ownRoles) {
    Map<String, Role> roles = new TreeMap<>();
    Stream.of(
            ownRoles.stream(),
            Services.all(EngineCustomizer.class).stream().flatMap(it -> it.roles(setup).stream()),
            setup.config().roles().stream())
        .flatMap(source -> source)
        .forEach(role -> roles.merge(role.name(), role, (base, later) -> later.over(base)));
    return List.copyOf(roles.values());
  }

  /** The runtimes that a run is likely to call. */
  private static List<AgentRuntime> likely(
      Map<String, AgentRuntime> runtimes, String chosen, List<Role> roles) {
    Stream<String> routed =
        roles.stream().flatMap(role -> role.routes().stream()).flatMap(it -> it.runtime().stream());
    return Stream.concat(Stream.of(chosen), routed)
        .distinct()
        .flatMap(name -> Stream.ofNullable(runtimes.get(name)))
        .toList();
  }

  /** It must fail now, and not once other steps have been paid for. */
  private static void requireMade(AgentRuntime runtime) {
    if (runtime instanceof MisconfiguredRuntime unmade) {
      throw new WorkbenchException(unmade.problem());
    }
  }

  private static AgentRuntime create(
      AgentRuntime.Provider provider, RuntimeConfig config, Setup setup) {
    Map<String, Object> settings = new HashMap<>(config.settings());
    EngineOptions.Program program = setup.options(EngineOptions::new).program;
    if (config.name().equals(EXEC) && program != null) {
      settings.put("program", program.words());
    }
    settings.computeIfPresent("program", (key, value) -> fromProject(value, setup.dir()));
    if (config.name().equals(EXEC) && !settings.containsKey("program")) {
      return new MisconfiguredRuntime(
          EXEC, "The exec runtime needs a program. Add --exec PROGRAM.");
    }
    try {
      return provider.create(settings);
    } catch (WorkbenchException e) {
      String where =
          config.settings().isEmpty()
              ? ""
              : setup.config().where("runtimes", config.name(), "settings") + ": ";
      return new MisconfiguredRuntime(config.name(), where + e.getMessage());
    }
  }

  /** A configured path means the same whichever folder the command is started in. */
  private static Object fromProject(Object program, Path project) {
    if (program instanceof List<?> words && !words.isEmpty()) {
      List<Object> resolved = new ArrayList<>(words);
      resolved.set(0, fromProject(words.getFirst(), project));
      return resolved;
    }
    return program instanceof String path && path.contains("/")
        ? project.resolve(path).toString()
        : program;
  }

  /** How many agents run at once, if the options or the configuration say. */
  public static OptionalInt concurrency(Setup setup) {
    Integer given = setup.options(EngineOptions::new).concurrency;
    if (given != null && given < 1) {
      throw new WorkbenchException("--concurrency must be at least 1, not " + given + ".");
    }
    return given == null ? setup.config().concurrency() : OptionalInt.of(given);
  }

  private static WorkbenchException unknown(String refusal, String name, Set<String> known) {
    return new WorkbenchException(
        "%s '%s'. Use one of: %s.".formatted(refusal, name, String.join(", ", known)));
  }
}
