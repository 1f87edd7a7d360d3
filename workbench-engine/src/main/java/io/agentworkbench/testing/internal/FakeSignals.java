package io.agentworkbench.testing.internal;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.Wait;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.RunStore;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;

/** Sends the scripted signals of one run. Like any sender, it outlives the run's crashes. */
final class FakeSignals {
  private final ScenarioSettings<?, ?> setup;
  private final FakeDispatcher director;
  private final SimulatedTime timeline;
  private final RunStore store;
  private final Queue<ScenarioError> gaps;
  private final Map<String, RunClock.Alarm> underWay = new ConcurrentHashMap<>();

  FakeSignals(
      ScenarioSettings<?, ?> setup,
      FakeDispatcher director,
      SimulatedTime timeline,
      RunStore store,
      Queue<ScenarioError> gaps) {
    this.setup = setup;
    this.director = director;
    this.timeline = timeline;
    this.store = store;
    this.gaps = gaps;
  }

  /** Takes in an event that has reached the journal. */
  void recorded(RunEvent entry) {
    switch (entry.event()) {
      case Event.WaitStarted(Wait wait) when wait.signal().isPresent() -> {
        cancel(wait.step());
        setup
            .senders
            .find(wait)
            .map(part -> director.choose(part, "signal", wait.step(), ""))
            .or(() -> setup.replay.flatMap(replay -> replay.signal(wait.step())))
            .filter(choice -> choice.act().isPresent())
            .ifPresent(
                choice ->
                    underWay.put(
                        wait.step(),
                        timeline.after(
                            wait.step(), choice.time(), () -> send(entry, wait, choice))));
      }
      case Event.WaitWithdrawn(String step) -> cancel(step);
      case Event.CallFinished call -> cancel(call.call());
      default -> {}
    }
  }

  private void cancel(String step) {
    Optional.ofNullable(underWay.remove(step)).ifPresent(RunClock.Alarm::cancel);
  }

  private void send(RunEvent began, Wait wait, ScriptedCalls.Choice<Wait, Object> choice) {
    try (Workbench sender = Workbench.builder().store(store).clock(timeline).build()) {
      sender.signal(
          began.runId(),
          wait.signal().orElseThrow(),
          choice.act().orElseThrow().play(wait),
          "scripted-" + began.sequence());
    } catch (WorkbenchException | IOException | InterruptedException e) {
      gaps.add(
          new ScenarioError(
              "The scripted signal for " + wait.step() + " was refused: " + e.getMessage(), e));
    }
  }
}
