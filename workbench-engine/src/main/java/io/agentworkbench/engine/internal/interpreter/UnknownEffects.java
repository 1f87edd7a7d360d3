package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.run.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The work that was stopped halfway, and that the run went on without. Nobody knows whether it took
 * effect, so the run is no plain success, whatever the winner of a race or an agent says.
 */
final class UnknownEffects {
  private record Lost(Call call, String key, String what) {}

  private final Map<String, Lost> lost = new ConcurrentHashMap<>();
  private final Set<String> toolsWithEffects = ConcurrentHashMap.newKeySet();

  private final Set<String> unrepeatable = ConcurrentHashMap.newKeySet();

  /** Whether stopping now would leave work of which only a person can say if it may run again. */
  boolean underWay(Ledger ledger) {
    return ledger.calls().inFlight().stream().anyMatch(call -> unrepeatable.contains(call.call()))
        || ledger.tools().unfinished().findAny().isPresent();
  }

  void cannotRepeat(Call call) {
    unrepeatable.add(call.id());
  }

  /** Notes a command or task with effects, if its branch lost a race while it was under way. */
  void cameBy(Site site, Call call, String what) {
    if (!site.strand.lost || site.followsUp()) {
      return;
    }
    CallBook.Entry entry = site.pass.ledger.calls().get(call.id());
    if (entry != null && !entry.settled()) {
      lost.put(call.id(), new Lost(call, requireNonNull(entry.started()).key(), what));
    }
  }

  void cameBy(Toolbox toolbox) {
    toolbox.specs().stream()
        .filter(tool -> !tool.readOnly())
        .forEach(tool -> toolsWithEffects.add(tool.name()));
  }

  boolean lostRace(String call) {
    return lost.containsKey(call);
  }

  List<Failure> failures(Ledger ledger) {
    List<Failure> failures = new ArrayList<>();
    for (Lost work : new TreeMap<>(lost).values()) {
      if (ledger.calls().openKeys().isOpen(work.call.fingerprint(), work.key)) {
        failures.add(
            failure(
                work.call.step(),
                work.what + " was under way when its branch lost the race",
                work.key));
      }
    }
    List<ToolCall> calls = ledger.tools().all();
    Set<String> told =
        calls.stream()
            .filter(ToolCall::succeeded)
            .map(ToolCall::key)
            .collect(Collectors.toCollection(HashSet::new));
    for (ToolCall call : calls) {
      if (call.status() == ToolCall.Status.UNKNOWN
          && toolsWithEffects.contains(call.tool())
          && told.add(call.key())) {
        failures.add(
            failure(call.step(), "The tool '" + call.tool() + "' was cut short", call.key()));
      }
    }
    return failures;
  }

  private static Failure failure(String step, String event, String key) {
    return new Failure(
        step,
        Failure.Kind.UNKNOWN_EFFECT,
        Texts.detail(
            event
                + ", and may or may not have taken effect. Check what it changes; its idempotency key is "
                + key
                + "."),
        "",
        true);
  }
}
