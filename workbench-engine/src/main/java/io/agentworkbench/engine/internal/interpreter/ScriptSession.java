package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Body;
import io.agentworkbench.Outcome;
import io.agentworkbench.Script;
import io.agentworkbench.ScriptCall;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.agent.Role;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.Definition;
import io.agentworkbench.internal.graph.Graph;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Spend;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One run of a script's code.
 *
 * <p>Each call is first tried on its records alone. Those that finish so are handed back before any
 * live one, earliest first, which retraces the earlier run. A call starts after the highest order
 * handed back so far, so whatever follows a live result finds its old record too early to use.
 */
final class ScriptSession implements ScriptContext {
  private static final class Started<T> extends Forks.Fork implements ScriptCall<T> {
    final int number;
    final long startedAfter;
    ScriptOrder.Place place = new ScriptOrder.Place(0, 0);
    @Nullable Outcome<T> outcome;

    Started(int number, String name, Strand from, Function<Strand, Object> body) {
      super(name, from, body);
      this.number = number;
      startedAfter = from.after;
    }

    /** Whether it has records that a resume would use. */
    boolean hasWork() {
      return strand.after > startedAfter && !stopped(Stop.Kind.FAILED);
    }

    @SuppressWarnings("unchecked") // The body that made the value was a Body<T>.
    void handBack() {
      outcome =
          new Outcome<>(
              Optional.ofNullable((T) value),
              stop == null ? List.of() : Stop.marked(stop.failures, true));
    }

    @Override
    public Outcome<T> outcome() {
      if (outcome == null) {
        throw new IllegalStateException("This call has not been returned by next() yet.");
      }
      return outcome;
    }

    @Override
    public Spend spend() {
      return strand.spend;
    }
  }

  private final Site site;
  private final ActionContext host;
  private final boolean pure;
  private final Forks live;
  private final Strand strand;
  private final ScriptOrder order;
  private final Map<String, Integer> occurrences = new HashMap<>();
  private final Set<Started<?>> pending = new LinkedHashSet<>();
  private final Queue<Started<?>> recorded =
      new PriorityQueue<>(
          Comparator.<Started<?>, ScriptOrder.Place>comparing(call -> call.place)
              .thenComparingInt(call -> call.number));

  /** The failures that no finished work can depend on, each with the number of the next call. */
  private final Map<Failure, Integer> freeToRetry = new LinkedHashMap<>();

  private int started;
  private boolean retracing;
  private @Nullable Stop ending;

  ScriptSession(Site site, ActionContext host, boolean pure) {
    this.site = site;
    this.host = host;
    this.pure = pure;
    live = new Forks(site, Integer.MAX_VALUE, false);
    strand = site.strand.fork(site.strand.recalling);
    order = new ScriptOrder(site);
    retracing = strand.recalling || (pure && site.earlierStatus != null);
  }

  @SuppressWarnings("unchecked") // The DSL checked the input's type.
  <I> Performed run(Script<I, ?> script, Object input) {
    JsonNode output = NullNode.getInstance();
    Optional<Failure> failure = Optional.empty();
    try (live) {
      try {
        output = Json.tree(requireNonNull(script.run((I) input, this), "the script returned null"));
        Schemas.requireFit(script.output(), output, "The script's output");
      } catch (InterruptedException e) {
        end(Stop.cancelled());
      } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
        failure = Optional.of(Texts.failure(site.path, Failure.Kind.TASK, "the script threw ", e));
      }
      if (ending != null && ending.kind != Stop.Kind.CANCELLED) {
        letCallsFinish();
      }
    }
    List<Stop> stops = settlePending();
    site.strand.after = strand.after;
    site.strand.spend = site.strand.spend.plus(strand.spend);
    if (stops.isEmpty()) {
      return new Performed(
          Event.Ending.SETTLED,
          ScriptSteps.pack(output, strand.tolerated),
          failure,
          Optional.empty());
    }
    if (Stop.merge(stops).kind == Stop.Kind.HALTED) {
      // They may share the halt's cause, so a resume retries those that cost nothing else.
      strand.tolerated.removeAll(freeToRetry.keySet());
      List<Failure> retried = Stop.marked(List.copyOf(freeToRetry.keySet()), false);
      stops.addFirst(new Stop(Stop.Kind.FAILED, retried, List.of()));
    }
    site.strand.tolerated.addAll(strand.tolerated);
    throw Stop.merge(stops);
  }

  private void absorb(Started<?> call) {
    strand.absorb(call.strand);
    if (call.hasWork()) {
      freeToRetry.values().removeIf(next -> next <= call.number);
    }
  }

  private void getOver(List<Failure> failures) {
    for (Failure failure : Stop.marked(failures, true)) {
      strand.tolerated.add(failure);
      freeToRetry.put(failure, started);
    }
  }

  /** Calls in flight are paid for, so a run that halts or blocks records them first. */
  private void letCallsFinish() {
    try {
      live.drain();
      while (live.busy()) {
        live.poll(null);
      }
    } catch (Stop cancelled) {
      ending = cancelled;
    }
  }

  /** Takes in what the calls that were never handed back came to, and gives the reasons to stop. */
  private List<Stop> settlePending() {
    List<Stop> stops = new ArrayList<>();
    for (Started<?> call : pending) {
      absorb(call);
      Stop stop = call.stop;
      if (stop != null && stop.kind == Stop.Kind.PARKED && ending != null) {
        stops.add(stop);
      } else if (stop != null && stop.abandoned().kind != Stop.Kind.FAILED) {
        stops.add(stop.abandoned());
      } else if (stop != null) {
        getOver(stop.failures);
      }
    }
    if (ending != null) {
      stops.add(ending);
    }
    return stops;
  }

  @Override
  public <T> ScriptCall<T> start(String label, Object key, Body<T> body) {
    checkGoingOn();
    Graph graph = Definition.fragment(label, body);
    String content = Fingerprint.of(key).substring(0, 12);
    String name = content + "-" + occurrences.merge(content, 1, Integer::sum);
    Env env = site.env.scripted(graph, site.phase(), label);
    Started<T> call =
        new Started<>(
            started++,
            name,
            strand,
            on -> site.run(graph.root(), "[" + name + "]", Interpreter.NOTHING, on, env));
    pending.add(call);
    order.claim(name);
    call.run(site, true);
    if (!call.stopped(Stop.Kind.PARKED)) {
      call.place = order.of(name, call.strand.after);
      recorded.add(call);
    } else if (!strand.recalling) {
      retracing = false;
      live.add(call);
    }
    return call;
  }

  @Override
  public ScriptCall<?> next() {
    if (pending.isEmpty()) {
      throw new IllegalStateException("No call is pending, so next() would wait for ever.");
    }
    while (true) {
      Optional<ScriptCall<?>> call = await(null);
      if (call.isPresent()) {
        return call.get();
      }
    }
  }

  @Override
  public Optional<ScriptCall<?>> next(Duration timeout) {
    Instant deadline = site.pass.scheduler.now().plus(timeout);
    Optional<ScriptCall<?>> call = await(timeout);
    while (call.isEmpty() && !strand.recalling && site.pass.scheduler.now().isBefore(deadline)) {
      call = await(Duration.between(site.pass.scheduler.now(), deadline));
    }
    return call;
  }

  private Optional<ScriptCall<?>> await(@Nullable Duration timeout) {
    checkGoingOn();
    Started<?> call = recorded.poll();
    if (call != null) {
      order.retraced(call.place);
    } else {
      if (pure && !live.busy() && !pending.isEmpty() && (timeout == null || strand.recalling)) {
        throw end(Stop.parked(List.of()));
      }
      try {
        call = (Started<?>) live.poll(timeout);
      } catch (Stop cancelled) {
        throw end(cancelled);
      }
      if (call == null) {
        return Optional.empty();
      }
      if (call.stop == null || call.stopped(Stop.Kind.FAILED)) {
        order.arrived(call.name, call.strand.after);
      }
    }
    pending.remove(call);
    absorb(call);
    if (call.stop != null && call.stop.kind != Stop.Kind.FAILED) {
      throw end(call.stop);
    }
    call.handBack();
    getOver(call.outcome().failures());
    return Optional.of(call);
  }

  /** Remembers the stop, so that a script cannot go on by catching it. */
  private Stop end(Stop stop) {
    if (ending == null) {
      ending = stop;
    }
    return stop;
  }

  private void checkGoingOn() {
    if (ending != null) {
      throw ending;
    }
    try {
      site.pass.scheduler.checkCancelled();
    } catch (Stop cancelled) {
      throw end(cancelled);
    }
  }

  @Override
  public void log(String text) {
    if (!retracing) {
      host.activity(text);
    }
  }

  @Override
  public void tolerate(String message, String detail) {
    strand.tolerated.add(
        new Failure(
            site.path, Failure.Kind.TASK, Texts.detail(message), Texts.detail(detail), true));
  }

  @Override
  public int pending() {
    return pending.size();
  }

  @Override
  public Optional<Role> role(String name) {
    return Optional.ofNullable(site.pass.roster.roles().get(name));
  }

  @Override
  public Limits limits() {
    return site.pass.limits;
  }

  @Override
  public ActionContext host() {
    return host;
  }
}
