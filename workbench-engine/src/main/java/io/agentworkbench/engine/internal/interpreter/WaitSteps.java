package io.agentworkbench.engine.internal.interpreter;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import io.agentworkbench.Shape;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.ledger.WaitBook;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Placeholders;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Signal;
import io.agentworkbench.run.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The steps that wait for a time or a signal. Like a question, they park their branch. */
final class WaitSteps {
  /** Stands for any later time, which a store or a reader might not take. */
  private static final Instant LAST = Instant.parse("9999-12-31T00:00:00Z");

  private static final Shape<Instant> TIME = Shape.of(Instant.class);

  private WaitSteps() {}

  static Instant sleep(Site site, Op.Sleep sleep) {
    Object end = site.value(sleep.end());
    String fingerprint = Fingerprint.of("sleep", end.toString());
    Event.CallFinished ended = site.recall(site.path, fingerprint, earlier -> fits(earlier, TIME));
    if (ended != null) {
      return site.read(ended, TIME);
    }
    site.mayWait();
    WaitBook.Entry entry = entry(site);
    Instant now = site.pass.scheduler.now();
    Instant since = entry == null ? now : entry.waiting().since();
    Instant until = until(since, end);
    if (!site.pass.ledger.start().dryRun()) {
      begin(site, entry, new Wait(site.path, since, Optional.of(until), Optional.empty()));
      if (until.isAfter(now)) {
        site.pass.timers.set(site.path, until);
        throw Stop.parked(List.of(site.path));
      }
    }
    site.pass.timers.cancel(site.path);
    return site.read(site.conclude(fingerprint, Json.tree(until), Optional.empty()), TIME);
  }

  private static Instant until(Instant since, Object end) {
    if (end instanceof Duration duration) {
      return duration.compareTo(Duration.between(since, LAST)) > 0
          ? LAST
          : since.plus(Comparators.max(duration, Duration.ZERO));
    }
    return Comparators.min(Comparators.max((Instant) end, Instant.EPOCH), LAST);
  }

  static Object signal(Site site, Op.Receive receive) {
    Shape<?> shape = receive.shape();
    JsonNode schema = Schemas.of(shape).json();
    String fingerprint = Fingerprint.of("signal", receive.name(), schema);
    Event.CallFinished ended = site.recall(site.path, fingerprint, earlier -> fits(earlier, shape));
    if (ended != null) {
      return site.read(ended, shape);
    }
    site.mayWait();
    if (site.pass.ledger.start().dryRun()) {
      return site.read(
          site.conclude(fingerprint, Placeholders.of(schema), Optional.empty()), shape);
    }
    // News only in a workflow that was computed during the run.
    site.pass.effects.record(new Event.SignalDeclared(receive.name(), schema));
    WaitBook.Entry entry = entry(site);
    Instant since = entry == null ? site.pass.scheduler.now() : entry.waiting().since();
    begin(site, entry, new Wait(site.path, since, Optional.empty(), Optional.of(receive.name())));
    Signal signal = requireNonNull(entry(site)).signal();
    if (signal == null) {
      throw Stop.parked(List.of(site.path));
    }
    // Its sender may have had only the schema, which cannot say all that the type demands.
    Optional<Failure> unfit =
        SignalRules.misfit(shape, signal.value())
            .map(
                problem ->
                    new Failure(
                        site.path,
                        Failure.Kind.INVALID_ANSWER,
                        Texts.detail(
                            "the signal '%s' cannot be used: %s. Resume the run to wait for another."
                                .formatted(receive.name(), problem)),
                        Texts.detail(signal.value().toString()),
                        false));
    return site.read(site.conclude(fingerprint, signal.value(), unfit), shape);
  }

  /** The step's wait, unless something before the step has run again since it began. */
  private static WaitBook.@Nullable Entry entry(Site site) {
    WaitBook.Entry entry = site.pass.ledger.waits().of(site.path);
    return entry != null && entry.sequence() > site.strand.after ? entry : null;
  }

  private static void begin(Site site, WaitBook.@Nullable Entry entry, Wait wait) {
    if (entry == null || !entry.waiting().equals(wait)) {
      site.announce();
      site.pass.effects.record(new Event.WaitStarted(wait));
    }
  }

  private static boolean fits(CallBook.Entry earlier, Shape<?> shape) {
    return earlier.started() == null
        && RecordMatching.readable(
            earlier, value -> checkArgument(SignalRules.misfit(shape, value).isEmpty()));
  }

  /** Takes back a wait, and gives any signal that was set aside for it to the next. */
  static void withdraw(Pass pass, String step) {
    pass.timers.cancel(step);
    pass.effects.record(new Event.WaitWithdrawn(step));
  }
}
