package io.agentworkbench.cli.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.temporal.TemporalSettings;
import io.agentworkbench.temporal.TemporalWorkbench;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One call of the command: its options, its workspace, the project's configuration, the store. */
public final class Setup {
  private static final String WORKFLOW_LABEL = "cli.workflow";
  private static final String OPTIONS_LABEL = "cli.options";

  private final Shell shell;
  private final boolean json;
  private final Optional<Path> state;
  private final Optional<Path> dir;
  private final Arguments arguments;
  private final Map<String, String> labels;
  private final Supplier<Optional<String>> goal = Suppliers.memoize(() -> Goals.of(this));
  private final Supplier<ProjectConfig> config = Suppliers.memoize(() -> ProjectConfig.load(dir()));

  Setup(
      Shell shell,
      boolean json,
      Optional<Path> state,
      Optional<Path> dir,
      Arguments arguments,
      Map<String, String> labels) {
    this.shell = shell;
    this.json = json;
    this.state = state;
    this.dir = dir;
    this.arguments = arguments;
    this.labels = labels;
  }

  public Shell shell() {
    return shell;
  }

  /** Whether standard output is to be one JSON object. */
  public boolean json() {
    return json;
  }

  /** The workspace, which exists: {@code --dir}, or else the current folder. */
  public Path dir() {
    Path folder = dir.orElse(shell.folder());
    if (!Files.isDirectory(folder)) {
      throw new WorkbenchException(
          "The workspace "
              + folder
              + " is not a folder. "
              + (labels.isEmpty() ? "Check --dir." : "The run works there, so put it back."));
    }
    return folder;
  }

  /** {@code --dir}, if it was given. */
  public Optional<Path> givenDir() {
    return dir;
  }

  /** Whether the run is one of {@code --dir}, which may be gone by now, or no folder was named. */
  public boolean covers(RunResult<?> run) {
    return coversWorkspace(run.workspace());
  }

  /** The same for a run's workspace. */
  public boolean coversWorkspace(Optional<Path> workspace) {
    return dir.isEmpty() || workspace.map(ConfinedPaths::real).equals(dir.map(ConfinedPaths::real));
  }

  /** The folder of the run store. */
  public Path state() {
    return state.orElseGet(RunStores::defaultFolder);
  }

  /** The database that {@code --store} names, or else the journals in the state folder. */
  public RunStore store() {
    String url = options(StoreOptions::new).url;
    return url == null ? RunStores.journal(state()) : Stores.open(this, url);
  }

  /** Where that is, for a message. */
  public String storeName() {
    String url = options(StoreOptions::new).url;
    return url == null ? state().toString() : Stores.shown(url);
  }

  /** The workspace's {@code .agents/workbench.yaml}, read on first use. */
  public ProjectConfig config() {
    return config.get();
  }

  /** An {@link OptionGroup}, filled in from what was given now or when the run began. */
  public <T> T options(Supplier<T> group) {
    return arguments.fill(group.get(), shell);
  }

  public Optional<String> goal() {
    return goal.get();
  }

  public boolean dryRun() {
    return options(StartOptions::new).dryRun;
  }

  /** The command lines of {@code --check} or, without any, of the configuration. */
  public List<String> checks() {
    List<String> given = options(EngineOptions::new).checks;
    if (given.stream().anyMatch(String::isBlank)) {
      throw new WorkbenchException("--check was given an empty command, which checks nothing.");
    }
    return given.isEmpty() ? config().checks() : List.copyOf(given);
  }

  /** The patterns of {@code --may-change-tests}. */
  public String[] mayChangeTests() {
    List<String> given = options(EngineOptions::new).mayChangeTests;
    if (given.stream().anyMatch(String::isBlank)) {
      throw new WorkbenchException(
          "--may-change-tests was given an empty pattern. Name test files, such as 'tests/**'.");
    }
    return given.toArray(String[]::new);
  }

  /** The configured limits, under the options. */
  public Limits limits() {
    return options(LimitOptions::new).over(config().limits());
  }

  /** A label of the run that is being resumed. */
  public Optional<String> label(String key) {
    return Optional.ofNullable(labels.get(key));
  }

  /** The same call in another workspace. */
  public Setup withDir(Path workspace) {
    return new Setup(shell, json, state, Optional.of(workspace), arguments, labels);
  }

  /** The same call with options, each written {@code --name=value}, that the user's override. */
  public Setup withDefaults(String... options) {
    return new Setup(
        shell, json, state, dir, arguments.over(new Arguments(List.of(options))), labels);
  }

  /** The same call with its runs in another state folder, unless the user has named one. */
  public Setup withDefaultState(Path folder) {
    return new Setup(shell, json, state.or(() -> Optional.of(folder)), dir, arguments, labels);
  }

  /** The same call without the options that a run keeps, so that they override none of a run's. */
  public Setup withoutRunOptions() {
    List<String> others = new ArrayList<>(arguments.all());
    others.removeAll(remembered());
    return new Setup(shell, json, state, dir, new Arguments(others), labels);
  }

  /** The same call in the run's workspace, with the options that the run had under its own. */
  public Setup resuming(RunResult<?> run) {
    List<String> earlier = new ArrayList<>();
    try {
      Json.read(run.labels().getOrDefault(OPTIONS_LABEL, "[]"))
          .forEach(option -> earlier.add(option.asText()));
    } catch (JsonProcessingException e) {
      throw new WorkbenchException("The label " + OPTIONS_LABEL + " of the run is not JSON.", e);
    }
    return new Setup(
        shell,
        json,
        state,
        // The workspace of a run on a cluster is on its worker.
        cluster().isPresent() && dir.isPresent() ? dir : run.workspace().or(() -> dir),
        arguments.over(new Arguments(earlier)),
        run.labels());
  }

  /** The name or file that the run being resumed was started by, if this command started it. */
  public Optional<String> reference() {
    return label(WORKFLOW_LABEL);
  }

  /** The labels by which {@link #resuming} finds the workflow and the options again. */
  public Map<String, String> labelsFor(String reference) {
    return Map.of(WORKFLOW_LABEL, reference, OPTIONS_LABEL, Shape.toJson(remembered()).toString());
  }

  /** Reads and answers the stored runs: those of the cluster, if one is named. Close it. */
  public WorkbenchClient client() {
    return cluster()
        .<WorkbenchClient>map(TemporalWorkbench::connect)
        .orElseGet(() -> Workbench.builder().store(store()).build());
  }

  /** The Temporal cluster that {@code --temporal} names. */
  public Optional<TemporalSettings> cluster() {
    ClusterOptions given = options(ClusterOptions::new);
    return given.address == null ? Optional.empty() : Optional.of(given.settings(state(), shell));
  }

  /** The options that a run keeps, each as {@code --name=value}. */
  public List<String> remembered() {
    return arguments.remembered().all();
  }

  /** The engine would refuse too, but only after it has put a journal into the user's files. */
  public void requireStateOutsideWorkspace() {
    if (ConfinedPaths.contains(dir(), state().toAbsolutePath())) {
      throw new WorkbenchException(
          "The run store %s is inside the workspace %s, where agents could edit it. Choose another --state or --dir."
              .formatted(state(), dir()));
    }
  }

  /** Prints the command's result on standard output, in the form that was asked for. */
  public void print(ObjectNode forPrograms, String forPeople) {
    if (json) {
      shell.print(forPrograms);
    } else if (!forPeople.isEmpty()) {
      shell.print(forPeople);
    }
  }

  /** A command line for the user to copy, which finds the same run store. */
  public String command(String... words) {
    Stream<String> store =
        state.stream().flatMap(folder -> Stream.of("--state", folder.toString()));
    return Stream.of(
            Stream.of(Cli.program()),
            Stream.of(words),
            store,
            options(StoreOptions::new).arguments(Stores::shown).stream(),
            options(ClusterOptions::new).arguments().stream())
        .flatMap(part -> part.map(Text::quoted))
        .collect(joining(" "));
  }
}
