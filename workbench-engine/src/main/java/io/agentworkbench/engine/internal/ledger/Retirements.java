package io.agentworkbench.engine.internal.ledger;

import io.agentworkbench.StepKind;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Which records a resume gives up. */
public final class Retirements {
  /**
   * A bad exit code, a merge conflict, a missing file or a refusal can be recorded as a value, and
   * then fail the step.
   */
  private static final Set<Failure.Kind> JUDGED_AFTERWARDS =
      Set.of(
          Failure.Kind.COMMAND,
          Failure.Kind.BLOCKED,
          Failure.Kind.ARTIFACT,
          Failure.Kind.NOT_APPROVED);

  private Retirements() {}

  /**
   * The calls behind the failures that ended the run and, on request, behind the tolerated ones.
   */
  public static Event.Retired ofFailures(Ledger ledger, boolean toleratedToo) {

    Map<String, Failure.Kind> failed = new HashMap<>();
    for (Failure failure : ledger.lastStop().map(Event.RunStopped::failures).orElse(List.of())) {
      if (toleratedToo || (ledger.ended() && !failure.tolerated())) {
        failed.put(failure.step(), failure.kind());
      }
    }
    // Only a step's last call: its earlier attempts are finished work that the last one built on.
    Map<String, Event.CallFinished> last = new LinkedHashMap<>();
    ledger
        .calls()
        .settled()
        .filter(call -> failed.containsKey(call.step()))
        // A verdict is not what failed: a critic may pass a command that exited with an error.
        .filter(
            call ->
                call.failure().isPresent()
                    || call.call().indexOf("-critic", call.step().length()) < 0)
        .forEach(call -> last.put(call.step(), call));
    Set<String> calls = new LinkedHashSet<>();
    last.forEach(
        (step, call) -> {
          if (call.failure().isPresent() || JUDGED_AFTERWARDS.contains(failed.get(step))) {
            calls.add(call.call());
          }
        });
    ledger
        .calls()
        .refusals()
        .filter(refusal -> failed.containsKey(refusal.step()))
        .forEach(refusal -> calls.add(refusal.call()));
    // A race that an approval has lost is run again, and its timers must not win at once.
    failed.forEach(
        (step, kind) -> {
          if (kind == Failure.Kind.NOT_APPROVED && ledger.steps().kind(step) == StepKind.RACE) {
            ledger
                .calls()
                .settled()
                .filter(call -> StepPaths.within(call.step(), step))
                .filter(call -> ledger.steps().kind(call.step()) == StepKind.SLEEP)
                .forEach(call -> calls.add(call.call()));
          }
        });
    return retire(ledger, calls, Event.Retired.Cause.RETRY);
  }

  /** With the signal that it had, a rerun from the very step that took it would change nothing. */
  public static Event.Retired ofSignals(Ledger ledger, String name) {
    return new Event.Retired(
        ledger.steps().matching(name).stream()
            .filter(step -> ledger.steps().kind(step) == StepKind.SIGNAL)
            .sorted()
            .toList(),
        Event.Retired.Cause.SIGNAL_REFUSED);
  }

  /** The calls of the named step and of everything that is ordered after it. */
  public static Event.Retired from(Ledger ledger, String name) {
    Set<String> steps = ledger.steps().matching(name);
    if (steps.isEmpty()) {
      throw new WorkbenchException(
          "Run '"
              + ledger.runId()
              + "' has not reached a step '"
              + name
              + "'. Its steps are: "
              + Texts.list(ledger.steps().names())
              + ".");
    }
    Set<String> calls = new TreeSet<>();
    Set<String> withCalls = new HashSet<>();
    ledger
        .calls()
        .entries()
        .keySet()
        .forEach(
            call ->
                enclosing(ownStep(call))
                    .filter(steps::contains)
                    .forEach(
                        step -> {
                          calls.add(call);
                          withCalls.add(step);
                        }));
    // What follows a retired call loses its record by the order alone. A gate has no call to
    // retire.
    steps.removeAll(withCalls);
    ledger
        .calls()
        .entries()
        .forEach(
            (call, entry) -> {
              if (steps.stream().anyMatch(step -> follows(ledger, call, entry, step))) {
                calls.add(call);
              }
            });
    return retire(ledger, calls, Event.Retired.Cause.FORCED);
  }

  /**
   * Goes by when the steps at which the two paths part first began. The call itself may be younger
   * than the step and yet come before it, if it has been rerun.
   */
  private static boolean follows(Ledger ledger, String call, CallBook.Entry entry, String step) {
    if (StepPaths.concurrent(call, step)) {
      return false;
    }
    List<String> toCall = enclosing(ownStep(call)).toList().reversed();
    List<String> toStep = enclosing(step).toList().reversed();
    for (int i = 0; i < Math.min(toCall.size(), toStep.size()); i++) {
      if (!toCall.get(i).equals(toStep.get(i))) {
        return ledger.steps().firstStart(toCall.get(i)).orElse(entry.startSequence())
            > ledger.steps().firstStart(toStep.get(i)).orElseThrow();
      }
    }
    return false;
  }

  /** A finished script or race stands for all its calls, so it goes when one of them does. */
  private static Event.Retired retire(Ledger ledger, Set<String> calls, Event.Retired.Cause cause) {
    Set<String> all = new LinkedHashSet<>(calls);
    calls.stream()
        .flatMap(call -> enclosing(ownStep(call)).skip(1))
        .filter(step -> ledger.calls().get(step) != null)
        .forEach(all::add);
    return new Event.Retired(List.copyOf(all), cause);
  }

  private static String ownStep(String call) {
    int attempt = call.indexOf('@');
    return attempt < 0 ? call : call.substring(0, attempt);
  }

  private static Stream<String> enclosing(String step) {
    return Stream.iterate(
            Optional.of(step), Optional::isPresent, path -> path.flatMap(StepPaths::parent))
        .map(Optional::orElseThrow);
  }
}
