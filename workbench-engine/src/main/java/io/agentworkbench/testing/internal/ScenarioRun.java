package io.agentworkbench.testing.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.RunStore;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of a scenario, on an engine, a store and a workspace of its own. */
public final class ScenarioRun<I, O> {
  private final ScenarioSettings<I, O> setup;
  private final SimulatedTime timeline = new SimulatedTime();
  private final FakeDispatcher director;
  private final FakeParticipants players;
  private final RunStore store = RunStores.inMemory();
  private final FakeSignals signals;
  private final String runId;
  private final AtomicLong crashAt;
  private volatile boolean crashed;
  private volatile Optional<Path> checkout = Optional.empty();
  private volatile @Nullable WorkspaceCopy copy;

  /** The record with the number {@code crashAt}, if the run has as many, is never written. */
  ScenarioRun(ScenarioSettings<I, O> setup, Map<ScriptedChoice.Point, Integer> plan, long crashAt) {
    this.setup = setup;
    this.crashAt = new AtomicLong(crashAt);
    runId = setup.replay.map(Replay::runId).orElse("test");
    director = new FakeDispatcher(plan, timeline);
    players = new FakeParticipants(setup, director, timeline, this::workspace);
    signals = new FakeSignals(setup, director, timeline, store, players.gaps);
  }

  /** Runs it with every first choice. */
  public static <I, O> RunOutcome<O> once(ScenarioSettings<I, O> setup) {
    return new ScenarioRun<>(setup, Map.of(), Long.MAX_VALUE).run(played -> "");
  }

  Optional<String> ranTwice() {
    return players.actions.ranTwice();
  }

  boolean crashed() {
    return crashed;
  }

  /** Runs it. If the test is at fault, {@code context} says in which of many runs. */
  RunOutcome<O> run(Function<RunOutcome<O>, String> context) {
    setup.agents.requireFinished();
    setup.commands.requireFinished();
    setup.tasks.requireFinished();
    setup.people.requireFinished();
    setup.senders.requireFinished();
    RunOutcome<O> played = inFreshFolders();
    ScenarioError gap = players.gaps.peek();
    Optional<String> fault =
        Optional.ofNullable(gap)
            .map(ScenarioError::getMessage)
            .or(() -> setup.replay.flatMap(replay -> replay.departure(played)));
    if (fault.isPresent()) {
      throw played.failure(
          fault.get() + context.apply(played), gap == null ? null : gap.getCause());
    }
    setup.observers.forEach(observer -> observer.accept(played));
    return played;
  }

  private RunOutcome<O> inFreshFolders() {
    setup.effects.values().forEach(Collection::clear);
    copy = setup.workspace.map(WorkspaceCopy::of).orElse(null);
    try {
      Optional<RunOutcome<O>> played = session(true);
      while (played.isEmpty() || wakes(played.get().result())) {
        if (played.isEmpty()) {
          crashAt.set(Long.MAX_VALUE);
          players.crashed();
        }
        played = session(store.read(runId, 0).isEmpty());
      }
      return played.get();
    } finally {
      store.runs().forEach(store::delete);
      Optional.ofNullable(copy).ifPresent(WorkspaceCopy::close);
    }
  }

  /**
   * The run's working folder: its private checkout, its workspace, or without one a scratch folder.
   */
  private Path workspace() {
    return checkout.orElseGet(this::ownFolder);
  }

  private Path ownFolder() {
    return copy != null ? copy.root() : store.folder(runId).resolve("scratch");
  }

  /**
   * Lets time pass until a resting run has a signal or the end of a sleep to act on, if it ever
   * has.
   */
  private boolean wakes(RunResult<O> run) {
    if (run.status() != RunStatus.WAITING || !players.gaps.isEmpty()) {
      return false;
    }
    Ledger ledger = Ledger.of(runId, store.read(runId, 0));
    try {
      return !ledger.waits().open().isEmpty()
          && timeline.moveOn(ledger.nextTime())
          && players.gaps.isEmpty();
    } catch (InterruptedException e) {
      players.gaps.add(new ScenarioError("The test was interrupted.", e));
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Empty if it crashed. */
  private Optional<RunOutcome<O>> session(boolean first) {
    boolean crashedBefore = crashed;
    try (Workbench workbench = workbench()) {
      players.steerThrough(note -> workbench.steer(runId, "tester", note));
      RunHandle<O> handle =
          first
              ? workbench.start(setup.workflow, setup.input, setup.options.withId(runId))
              : workbench.resume(setup.workflow, runId);
      drive(workbench);
      RunResult<O> result = handle.await();
      return crashed && !crashedBefore ? Optional.empty() : Optional.of(collect(workbench, result));
    }
  }

  private void drive(Workbench workbench) {
    try {
      timeline.drive();
    } catch (ScenarioError stuck) {
      players.gaps.add(stuck);
      workbench.close();
    } catch (InterruptedException e) {
      players.gaps.add(
          new ScenarioError(
              "The test was interrupted. Time stands still while an action or a real program runs.",
              e));
      workbench.close();
      Thread.currentThread().interrupt();
    }
  }

  private Workbench workbench() {
    WorkbenchBuilder builder = Workbench.builder();
    Stream.of(
            setup.runtimes,
            setup.replay.map(Replay::runtimes).orElse(Set.of()),
            Set.of(players.name()))
        .flatMap(Set::stream)
        .distinct()
        .forEach(name -> builder.runtime(name, players));
    setup.replay.ifPresent(replay -> builder.limits(replay.limits()));
    setup.engine.forEach(settings -> settings.accept(builder));
    if (copy != null) {
      builder.workspace(copy.root());
    }
    return builder
        .store(new ObservedStore(store, this::appending))
        .wakeStoredRuns(false)
        .clock(timeline)
        .context(timeline.stillness)
        .commands(players)
        .actions(players)
        .questions(players)
        .build();
  }

  private void appending(RunEvent entry) {
    timeline.stillness.moved();
    if (entry.sequence() >= crashAt.get()) {
      crashed = true;
      throw new WorkbenchException(
          "The test kit simulates a crash at record " + entry.sequence() + ".");
    }
    if (entry.event() instanceof Event.CheckoutChanged changed && changed.folder().isPresent()) {
      checkout = changed.folder().map(Path::of);
    }
    director.recorded(entry.event());
    signals.recorded(entry);
  }

  private RunOutcome<O> collect(Workbench workbench, RunResult<O> result) {
    Map<String, String> artifacts = new TreeMap<>();
    for (Artifact artifact : result.artifacts()) {
      Edits.content(workbench, runId, artifact)
          .ifPresent(bytes -> artifacts.put(artifact.path(), new String(bytes, UTF_8)));
    }
    return new RunOutcome<>(
        setup.outline,
        result,
        store.read(runId, 0),
        List.copyOf(players.requests),
        artifacts,
        Optional.ofNullable(copy).map(WorkspaceCopy::files),
        director.takes(),
        workspace());
  }
}
