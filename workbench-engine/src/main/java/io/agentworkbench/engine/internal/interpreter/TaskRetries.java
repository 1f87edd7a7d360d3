package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.Retry;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Makes a task's call until it ends otherwise than by a failure that its step names. Such a failure
 * is recorded as a fault, which leaves the call its key, and holds the time of the next attempt.
 */
record TaskRetries(Site site, Retry retry, Call call) {
  private static final String RETRY_AT = "retryAt";

  /** Makes any step's call for real. */
  static Event.CallFinished perform(Site site, Call call) {
    Retry retry =
        site.node.op() instanceof Op.Task task && call.effect() instanceof Effect.Task
            ? task.work().retry()
            : null;
    return retry == null || site.pass.ledger.start().dryRun()
        ? site.perform(call)
        : new TaskRetries(site, retry, call).settle();
  }

  private Event.CallFinished settle() {
    while (true) {
      site.goLive();
      CallBook.Entry earlier =
          site.pass.ledger.calls().unsettled(call.id(), call.fingerprint(), call.after());
      int faults = earlier == null ? 0 : site.pass.ledger.calls().faults(earlier);
      Optional.ofNullable(earlier).map(CallBook.Entry::finished).ifPresent(this::await);
      Event.CallFinished ended = site.perform(call, result -> judge(result, faults));
      if (ended.ending() == Event.Ending.SETTLED) {
        return ended;
      }
    }
  }

  private void await(Event.CallFinished last) {
    if (last.value().has(RETRY_AT)) {
      Instant until = Instant.parse(last.value().path(RETRY_AT).asText());
      Duration left = Duration.between(site.pass.scheduler.now(), until);
      if (left.isPositive()) {
        site.pass.effects.record(
            new Event.CallPostponed(
                call.id(), site.path, until, last.failure().orElseThrow().message(), true));
        site.pass.pause(left);
      }
    }
  }

  private Performed judge(Performed result, int faults) {
    if (result.failure().isEmpty() || !named(result)) {
      return result;
    }
    Failure failure = result.failure().get();
    if (faults + 1 >= retry.attempts()) {
      String message =
          failure.message() + " (attempt " + (faults + 1) + " of " + retry.attempts() + ")";
      return result.failedWith(
          new Failure(failure.step(), failure.kind(), message, failure.detail(), false));
    }
    Duration pause =
        new Backoff(retry.backoff(), retry.maxBackoff())
            .after(faults, site.pass.ledger.runId(), call.id());
    return new Performed(
        Event.Ending.FAULTED,
        Json.object().put(RETRY_AT, site.pass.scheduler.now().plus(pause).toString()),
        Optional.of(
            new Failure(
                failure.step(),
                Failure.Kind.TRANSIENT,
                failure.message(),
                failure.detail(),
                false)),
        Optional.empty());
  }

  private boolean named(Performed result) {
    List<String> thrown =
        result.failure().orElseThrow().kind() == Failure.Kind.TIMEOUT
            ? List.of("java.util.concurrent.TimeoutException", "java.lang.Exception")
            : result.thrown();
    return thrown.stream()
        .anyMatch(
            type ->
                retry.failures().stream().anyMatch(name -> dotted(type).endsWith(dotted(name))));
  }

  private static String dotted(String name) {
    return "." + name.replace('$', '.');
  }
}
