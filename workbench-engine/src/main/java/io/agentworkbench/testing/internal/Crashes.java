package io.agentworkbench.testing.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.agentworkbench.Shape;
import io.agentworkbench.StepKind;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Reruns a scenario with a crash at each record, and holds each recovery to the run without one.
 */
public final class Crashes {
  private Crashes() {}

  public static <I, O> List<RunOutcome<O>> everywhere(ScenarioSettings<I, O> setup) {
    RunOutcome<O> whole = ScenarioRun.once(setup);
    String expected = summary(whole, setup);
    RunOutcome<O> again = ScenarioRun.once(setup);
    if (!summary(again, setup).equals(expected)) {
      throw again.failure(
          "Two runs differ even without a crash. Look for a clock, a random value or state that outlives a run in the workflow's functions and actions.\n"
              + Wording.diff("first run", expected, "second run", summary(again, setup)),
          null);
    }
    List<RunOutcome<O>> recoveries = new ArrayList<>();
    for (long record = 1; ; record++) {
      long lost = record;
      ScenarioRun<I, O> play = new ScenarioRun<>(setup, Map.of(), lost);
      RunOutcome<O> run =
          play.run(played -> "\n\nThis was after a crash " + where(played, lost) + ".");
      if (!play.crashed()) {
        return List.copyOf(recoveries);
      }
      if (!summary(run, setup).equals(expected)) {
        throw run.failure(
            "The run ends differently after a crash "
                + where(run, lost)
                + ".\n"
                + Wording.diff("without a crash", expected, "after the crash", summary(run, setup)),
            null);
      }
      Optional<String> twice = play.ranTwice();
      if (twice.isPresent()) {
        throw run.failure(
            twice.get()
                + " ran twice after a crash "
                + where(run, lost)
                + ": its effect was done, and not yet on record. Pass context.idempotencyKey() to whatever it changes or, if a second run does no harm, mark the step repeatable().",
            null);
      }
      recoveries.add(run);
    }
  }

  private static String where(RunOutcome<?> run, long lost) {
    Set<String> inFlight = new TreeSet<>();
    String last = "";
    for (RunEvent entry : Iterables.limit(run.events(), (int) lost - 1)) {
      switch (entry.event()) {
        case Event.CallStarted call -> inFlight.add(call.call());
        case Event.CallFinished call -> inFlight.remove(call.call());
        case Event.StepStarted step -> last = ", once " + step.step() + " had begun";
        case Event.StepFinished step -> last = ", once " + step.step() + " had ended";
        default -> {}
      }
    }
    return "at record "
        + lost
        + (inFlight.isEmpty()
            ? last
            : ", with " + Texts.list(List.copyOf(inFlight)) + " in flight");
  }

  /** All that must not depend on a crash. Spend, times and the reports that show them may. */
  private static String summary(RunOutcome<?> run, ScenarioSettings<?, ?> setup) {
    RunResult<?> result = run.result();
    List<String> facts = new ArrayList<>();
    result
        .failures()
        .forEach(failure -> facts.add("failure: " + failure.kind() + " at " + failure.step()));
    result
        .gates()
        .forEach(
            gate ->
                gate.rules()
                    .forEach(
                        rule ->
                            facts.add(
                                "gate "
                                    + gate.step()
                                    + ": "
                                    + rule.judgement().status()
                                    + " "
                                    + rule.name())));
    result.rejections().forEach(rejected -> facts.add("rejected: " + rejected.call()));
    result.questions().forEach(question -> facts.add("waits at: " + question.step()));
    result.waits().forEach(wait -> facts.add("waits at: " + wait.step()));
    result.messages().forEach(message -> facts.add("message: " + message.text()));
    run.all(Event.CallFinished.class)
        .filter(
            call ->
                call.ending() == Event.Ending.SETTLED && !Calls.confirms(call.call(), call.step()))
        .forEach(call -> facts.add("finished: " + call.call()));
    setup.effects.forEach(
        (name, effects) -> effects.forEach(effect -> facts.add(name + ": " + effect)));
    Collections.sort(facts);
    facts.addFirst("status: " + result.status());
    if (result.status() == RunStatus.COMPLETED) {
      facts.add(1, "output: " + Json.text(Shape.toJson(requireNonNull(result.output()))));
    }
    Map<String, String> files = new TreeMap<>(run.artifacts());
    run.files().ifPresent(files::putAll);
    Set<String> reports =
        run.all(Event.StepStarted.class)
            .filter(step -> step.kind() == StepKind.REPORT)
            .map(Event.StepStarted::step)
            .collect(Collectors.toSet());
    result.artifacts().stream()
        .filter(artifact -> reports.contains(artifact.step()))
        .forEach(report -> files.remove(report.path()));
    files.forEach((path, text) -> text.lines().forEach(line -> facts.add(path + ": " + line)));
    return String.join("\n", facts).replace(run.folder().toString(), "<workspace>");
  }
}
