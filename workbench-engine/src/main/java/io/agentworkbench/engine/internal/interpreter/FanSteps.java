package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** The steps that overlap work. */
final class FanSteps {
  /**
   * Keeps agents busy while other items run their commands, without starting everything at once.
   */
  private static final int ITEMS_PER_AGENT = 2;

  private static final int FEWEST_ITEMS = 32;

  private FanSteps() {}

  static Object parallel(Site site, Op.Fan fan) {
    List<Forks.Fork> forks = new ArrayList<>();
    fan.bodies()
        .forEach((name, body) -> forks.add(fork(site, name, body, Interpreter.NOTHING, site.env)));
    join(site, forks, Integer.MAX_VALUE, fan.failFast(), "branches");
    forks.forEach(
        fork ->
            site.frame.set(requireNonNull(fan.slots().get(fork.name)), requireNonNull(fork.value)));
    return Interpreter.NOTHING;
  }

  static List<Object> pipeline(Site site, Op.Pipeline pipeline) {
    List<Object> items = site.list(pipeline.items());
    Scheduler scheduler = site.pass.scheduler;
    boolean capped = pipeline.concurrency() > 0;
    Env env = capped ? site.env.cappedBy(scheduler.slots(pipeline.concurrency())) : site.env;
    Function<Object, String> keyOf = pipeline.key();
    Set<String> keys = new HashSet<>();
    List<Forks.Fork> forks = new ArrayList<>(items.size());
    for (Object item : items) {
      String key =
          keyOf == null
              ? Integer.toString(forks.size())
              : site.guard(() -> requireNonNull(keyOf.apply(item), "an item's key is null"));
      if (!keys.add(key)) {
        throw site.stop(
            Failure.Kind.DEFINITION,
            "two items have the key '" + key + "', so none was started. Make the keys unique.");
      }
      forks.add(fork(site, key, pipeline.body(), item, env));
    }
    int window =
        capped
            ? pipeline.concurrency()
            : Math.clamp(
                (long) ITEMS_PER_AGENT * scheduler.concurrency(), FEWEST_ITEMS, Integer.MAX_VALUE);
    join(site, forks, window, pipeline.failFast(), "items");
    return forks.stream().map(fork -> requireNonNull(fork.value)).toList();
  }

  private static Forks.Fork fork(Site site, String name, Scope body, Object parameter, Env env) {
    return new Forks.Fork(
        name,
        site.strand,
        strand -> site.run(body, "[" + StepPaths.escape(name) + "]", parameter, strand, env));
  }

  /** Runs the forks, and returns only if each has a value. */
  private static void join(
      Site site, List<Forks.Fork> forks, int window, boolean failFast, String noun) {
    List<Stop> stops = new ArrayList<>();
    boolean cutShort = false;
    try {
      // A recorded failure must be found before the siblings that it cancelled are paid for again.
      if (site.strand.recalling || (failFast && site.earlierStatus != null)) {
        drive(site, forks, window, false, true);
        // A halt is told only once, so a second walk would stop without its reason.
        cutShort =
            failFast
                && forks.stream().anyMatch(fork -> failed(fork) || fork.stopped(Stop.Kind.HALTED));
      }
      if (!site.strand.recalling && !cutShort) {
        forks.forEach(fork -> fork.stop = null);
        cutShort = drive(site, forks, window, failFast, false);
      }
    } catch (Stop cancelled) {
      stops.add(cancelled);
    }
    List<String> failed = new ArrayList<>();
    for (Forks.Fork fork : forks) {
      site.strand.absorb(fork.strand);
      Stop stop = fork.stop;
      if (stop != null) {
        stops.add(cutShort ? stop.abandoned() : stop);
      }
      if (fork.stopped(Stop.Kind.FAILED)) {
        failed.add(fork.name);
      }
    }
    if (!failed.isEmpty()) {
      stops.add(
          site.stop(
              Failure.Kind.ITEMS,
              failed.size()
                  + " of "
                  + forks.size()
                  + " "
                  + noun
                  + " failed: "
                  + Texts.list(failed)
                  + "."));
    }
    if (!stops.isEmpty()) {
      throw Stop.merge(stops);
    }
  }

  /** Gives whether a failure cut the others short. */
  private static boolean drive(
      Site site, List<Forks.Fork> forks, int window, boolean failFast, boolean recalling) {
    try (Forks group = new Forks(site, window, recalling)) {
      forks.forEach(group::add);
      while (group.busy()) {
        Forks.Fork ended = group.poll(null);
        if (ended != null && failFast && failed(ended)) {
          return true;
        }
        if (ended != null && ended.stopped(Stop.Kind.HALTED)) {
          group.drain();
        }
      }
      return false;
    }
  }

  private static boolean failed(Forks.Fork fork) {
    return fork.stopped(Stop.Kind.FAILED) || fork.stopped(Stop.Kind.BLOCKED);
  }
}
