package io.agentworkbench.cli.internal.goal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.agentworkbench.Action;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.internal.workspace.GitWorkspace;
import io.agentworkbench.internal.files.AtomicFiles;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.playbooks.Goal;
import io.agentworkbench.templates.playbooks.GoalResult;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The goal of one workspace, kept in the state folder so that the agent's edits do not reach it.
 * The tree as it was when the goal was set is the baseline of a run in a store of its own, where
 * {@code prune} leaves it.
 */
final class ActiveGoal {
  private static final Workflow<String, String> BASELINE =
      Workflow.define(
          "goal-baseline",
          String.class,
          String.class,
          (flow, goal) -> {
            Action<String, String> digest =
                Action.of(
                    "digest", String.class, String.class, (any, it) -> it.workspace().digest());
            return flow.task("digest", digest, goal).repeatable();
          });

  /**
   * One review.
   *
   * @param changes a digest of what was reviewed
   * @param runId the run that holds its prompts, answers and cost; empty if none could start
   */
  record Entry(Instant time, String changes, String runId, GoalResult result) {}

  /**
   * What is known about the goal.
   *
   * @param baseline the id of the run that holds the tree and the options
   * @param sentBack how many stops were blocked since the goal was set or last found clean
   * @param settings a digest of the configuration and the prompts when the goal was set
   */
  record State(
      String goal,
      Instant set,
      String baseline,
      int sentBack,
      List<Entry> reviews,
      Optional<String> settings) {
    State with(Entry review) {
      List<Entry> all = Stream.concat(reviews.stream(), Stream.of(review)).toList();
      boolean clean = review.result().status() == GoalResult.Status.CLEAN;
      return new State(goal, set, baseline, clean ? 0 : sentBack, all, settings);
    }

    State sentBackAgain() {
      return new State(goal, set, baseline, sentBack + 1, reviews, settings);
    }
  }

  private static final List<String> SETTINGS = List.of(ProjectConfig.PATH, ".agents/workbench");

  private final Setup setup;
  private final Path folder;

  private ActiveGoal(Setup setup, Path workspace) {
    this.setup = setup.withDir(workspace);
    String name = Hashing.sha256().hashString(workspace.toString(), UTF_8).toString();
    folder = setup.state().resolve("goals").resolve(name.substring(0, 24));
  }

  /** The goal of this folder, or of the nearest one above it that has one. */
  static Optional<ActiveGoal> around(Path start, Setup setup) throws IOException {
    Path first = Files.isDirectory(start) ? start.toRealPath() : start;
    return Stream.iterate(first, Objects::nonNull, Path::getParent)
        .map(workspace -> new ActiveGoal(setup, workspace))
        .filter(goal -> Files.exists(goal.file()))
        .findFirst();
  }

  /** Starts from the tree as it is now, in place of any earlier goal. */
  static ActiveGoal set(String text, Setup setup) throws IOException {
    ActiveGoal goal = new ActiveGoal(setup, setup.dir().toRealPath());
    if (ConfinedPaths.contains(setup.dir(), setup.state())) {
      throw new WorkbenchException(
          "The state folder "
              + setup.state()
              + " is inside the workspace, where the agent could edit the goal. Choose another --state or --dir.");
    }
    RunOptions options = RunOptions.defaults();
    for (Map.Entry<String, String> label : setup.labelsFor(Goal.NAME).entrySet()) {
      options = options.withLabel(label.getKey(), label.getValue());
    }
    try (Workbench baselines = goal.baselines()) {
      RunResult<String> run = baselines.run(BASELINE, text, options);
      if (!run.succeeded()) {
        throw new WorkbenchException("The goal was not set: " + run.failures());
      }
      goal.save(
          new State(text, run.started(), run.runId(), 0, List.of(), Optional.of(goal.settings())));
      baselines.runs().stream()
          .map(RunResult::runId)
          .filter(id -> !id.equals(run.runId()))
          .forEach(baselines::delete);
    }
    return goal;
  }

  Path workspace() {
    return setup.dir();
  }

  State state() throws IOException {
    try {
      return Shape.of(State.class).fromJson(Json.read(Files.readString(file())));
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new WorkbenchException(file() + " is damaged. Set the goal again, or clear it.", e);
    }
  }

  /** Whether nobody has cleared or replaced the goal since this state was read. */
  boolean holds(State state) throws IOException {
    return Files.exists(file()) && state().baseline().equals(state.baseline());
  }

  /** The agent can edit these files, and they choose the checks, the reviewer and its program. */
  void requireSameSettings(State state) throws IOException {
    if (state.settings().isPresent() && !state.settings().get().equals(settings())) {
      throw new WorkbenchException(
          "The review's own settings (%s) have changed since the goal was set. Undo that or, if you want it, set the goal again."
              .formatted(String.join(" or ", SETTINGS)));
    }
  }

  /** Read from the disk, since git may ignore them. */
  private String settings() throws IOException {
    Hasher digest = Hashing.sha256().newHasher();
    for (Path top : SETTINGS.stream().map(workspace()::resolve).filter(Files::exists).toList()) {
      try (Stream<Path> tree = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
          digest.putString(
              file + "\0" + MoreFiles.asByteSource(file).hash(Hashing.sha256()), UTF_8);
        }
      }
    }
    return digest.hash().toString();
  }

  void save(State state) throws IOException {
    AtomicFiles.write(file(), Json.text(Shape.toJson(state)));
  }

  /** What differs from the tree as it was when the goal was set, whatever has been committed. */
  List<FileChange> changes(State state) {
    try (Workbench baselines = baselines()) {
      return baselines.changes(state.baseline());
    }
  }

  /** A new folder with these files as they were when the goal was set. The caller removes it. */
  Path originals(State state, List<FileChange> changes) throws IOException {
    Path copies = Files.createTempDirectory(folder, ".originals");
    GitWorkspace.reopen(RunStores.journal(folder).folder(state.baseline()))
        .orElseThrow()
        .copyOriginals(changes.stream().map(FileChange::path).toList(), copies);
    return copies;
  }

  /** This call, with the options that the goal was set with. */
  Setup options(State state) {
    try (Workbench baselines = Workbench.builder().store(RunStores.journal(folder)).build()) {
      return setup.resuming(baselines.result(state.baseline()));
    }
  }

  /** Forgets the goal. Its reviews stay in the run store. */
  void clear() throws IOException {
    Files.delete(file());
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private Path file() {
    return folder.resolve("goal.json");
  }

  private Workbench baselines() {
    return Workbench.builder()
        .store(RunStores.journal(folder))
        .workspace(setup.dir())
        .outputPaths(setup.config().outputPaths().toArray(String[]::new))
        .build();
  }
}
