package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.ledger.OpenKeys;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts each call between two durable records, and reads the real tree at both. Each reading and its
 * record are one atomic act, so that the journal's order is the order of the trees.
 */
final class Recorder {
  private static final int PROMPT_PART = 1024 * 1024;
  private static final String SEPARATOR = "\n";

  /** A call whose start is recorded. */
  private record Begun(
      Event.CallStarted started, long order, boolean redelivery, List<String> prompt) {}

  /** Who is asked, and for what form of answer. */
  private record Addressee(
      Optional<String> role, Route route, Optional<JsonNode> schema, boolean readOnly) {}

  private volatile Map.@Nullable Entry<Addressee, JsonNode> lastAddressee;
  private final Effects effects;
  private final Ledger ledger;
  private final Scheduler.Mutex watching;

  /** So that no two calls side by side take over one key. */
  private final Set<OpenKeys.Try> takenOver = ConcurrentHashMap.newKeySet();

  Recorder(Scheduler scheduler, Effects effects) {
    this.effects = effects;
    ledger = effects.ledger();
    watching = scheduler.mutex();
  }

  /**
   * Readies the workspace, and closes the calls that a crash left open.
   *
   * @param working false if the run is only to be stopped
   * @return why its private checkout cannot be had
   */
  Optional<Failure> prepare(boolean working) {
    List<Event.CallStarted> inFlight = ledger.calls().inFlight();
    effects.prepare(
        Stream.concat(inFlight.stream().map(Event.CallStarted::key), ledger.tools().unfinished())
            .toList());
    Optional<Failure> failure = working ? checkout(false) : Optional.empty();
    inFlight.forEach(call -> finish(call, 0, interrupted(call)));
    return failure;
  }

  /**
   * Opens the run's private checkout if it has one, or removes it if all is delivered. That can
   * always be done again, so it is no recorded call.
   */
  Optional<Failure> checkout(boolean close) {
    if (!ledger.isolated()) {
      return ledger
          .start()
          .destination()
          .filter(any -> !ledger.start().dryRun())
          .map(
              any ->
                  new Failure(
                      "",
                      Failure.Kind.FATAL,
                      "a run without a workspace cannot deliver a branch. Start one with a workspace.",
                      "",
                      false));
    }
    boolean retried =
        ledger
            .lastStop()
            .filter(stop -> stop.status() == RunStatus.BLOCKED || stop.status() == RunStatus.FAILED)
            .isPresent();
    Call call =
        new Call(
            "checkout",
            "",
            "",
            0,
            List.of(),
            new Effect.Isolate(
                Effect.Isolate.CHECKOUT, close, retried, ledger.start().destination()),
            Call.Terms.NONE);
    Performed result = effects.deliver(call, effects.nextKey(), false, List.of()).result();
    return result.ending() == Event.Ending.INTERRUPTED
        ? Optional.of(
            new Failure(
                "",
                Failure.Kind.FATAL,
                "making the private checkout was cut short. Resume the run.",
                "",
                false))
        : result.failure();
  }

  /** An agent that never reported back has still used something, though nobody knows how much. */
  private static Effects.Delivered interrupted(Event.CallStarted call) {
    Function<String, Optional<String>> asked =
        key -> Optional.ofNullable(call.request().path(key).textValue());
    AgentCall facts =
        new AgentCall(
            call.call(),
            call.step(),
            asked.apply("role"),
            new Route(
                asked.apply("runtime"),
                asked.apply("model"),
                Optional.empty(),
                asked.apply("thinking")),
            Optional.empty(),
            Optional.empty(),
            false,
            Optional.empty(),
            Usage.unknown(),
            List.of(),
            List.of());
    return new Effects.Delivered(
        Performed.interrupted(Optional.of(facts).filter(unused -> call.kind() == StepKind.AGENT)),
        "");
  }

  /** {@code judge} has its say on how the call ended, before that is recorded. */
  Event.CallFinished perform(Call call, UnaryOperator<Performed> judge) {
    Begun begun = begin(call);
    effects.sync();
    Effects.Delivered delivered;
    try {
      delivered = effects.deliver(call, begun.started.key(), begun.redelivery, begun.prompt);
    } catch (Stop fromWithin) {
      finish(begun.started, begun.order, interrupted(begun.started));
      throw fromWithin;
    }
    Event.CallFinished finished =
        finish(
            begun.started,
            begun.order,
            new Effects.Delivered(judge.apply(delivered.result()), delivered.stderr()));
    effects.syncResult(call);
    return finished;
  }

  private Begun begin(Call call) {
    CallBook.Entry earlier = ledger.calls().unsettled(call.id(), call.fingerprint(), call.after());
    String key = earlier == null ? key(call) : requireNonNull(earlier.started()).key();
    boolean redelivery = earlier != null && earlier.interrupted();
    long order = ledger.calls().inheritedOrder(call.id(), call.fingerprint(), call.after());
    List<String> prompt = effects.prompt(call, redelivery);
    Event.CallStarted started =
        start(
            call,
            watch ->
                new Event.CallStarted(
                    call.id(),
                    call.step(),
                    call.effect().kind(),
                    call.fingerprint(),
                    key,
                    earlier != null,
                    describe(call.effect()),
                    clipped(prompt),
                    watch));
    return new Begun(started, order, redelivery, prompt);
  }

  private String key(Call call) {
    // Drawn in any case, so that a cluster's replay numbers the later keys as its history does.
    String fresh = effects.nextKey();
    return ledger
        .calls()
        .openKeys()
        .before(call.id(), call.fingerprint())
        .filter(takenOver::add)
        .map(OpenKeys.Try::key)
        .orElse(fresh);
  }

  /** Runs a script's code without recording a call, for a script that is replayed each time. */
  Performed host(Call script) {
    Performed result = effects.deliver(script, effects.nextKey(), false, List.of()).result();
    if (result.ending() == Event.Ending.INTERRUPTED) {
      throw Stop.cancelled();
    }
    return result;
  }

  /** The digest of a workspace as it is now, never a recorded one; empty if it is not guarded. */
  Optional<String> tree(List<String> worktree) {
    return ledger.guarded()
        ? Optional.of(effects.snapshot(worktree, Optional.empty(), false).digest())
        : Optional.empty();
  }

  /** The checks, reviews and approvals that saw a tree which someone has edited since. */
  List<String> stale() {
    return ledger.tree().hasExaminations()
        ? ledger.tree().stale(tree(List.of()).orElseThrow())
        : List.of();
  }

  /** Renders and writes a report, and says what failed, if anything. */
  Optional<Failure> publish(Report report, Function<Ledger, RunResult<?>> picture) {
    try {
      String text = requireNonNull(report.render().apply(effects.read(picture)));
      effects.save(
          report.step(),
          new Effect.Save(report.path(), TextNode.valueOf(text), report.inWorkspace()));
      return Optional.empty();
    } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
      return Optional.of(
          Texts.failure(
              report.step(),
              Failure.Kind.ARTIFACT,
              "the report '" + report.path() + "' could not be written: ",
              e));
    }
  }

  private Event.CallStarted start(
      Call call, Function<Optional<Event.Watch>, Event.CallStarted> event) {
    Call.Access access = call.terms().access();
    if (access == null || !ledger.guarded()) {
      return record(event.apply(Optional.empty()));
    }
    return watching.exclusively(
        () -> {
          Effects.Tree before = effects.snapshot(call.worktree(), Optional.empty(), false);
          return record(
              event.apply(
                  Optional.of(
                      new Event.Watch(
                          String.join(SEPARATOR, call.worktree()),
                          before.state(),
                          before.digest(),
                          access.grant(),
                          access.enforced(),
                          access.examines()))));
        });
  }

  private Event.CallFinished finish(
      Event.CallStarted started, long order, Effects.Delivered delivered) {
    Performed result = delivered.result();
    BiFunction<Optional<String>, Optional<Event.Breach>, Event.CallFinished> event =
        (tree, breach) ->
            new Event.CallFinished(
                started.call(),
                started.step(),
                started.fingerprint(),
                order,
                result.ending(),
                result.value(),
                result.failure(),
                result.agent(),
                delivered.stderr(),
                tree,
                breach);
    if (started.watch().isEmpty()) {
      return record(event.apply(Optional.empty(), Optional.empty()));
    }
    Event.Watch watch = started.watch().get();
    return watching.exclusively(
        () -> {
          Effects.Tree after =
              effects.snapshot(
                  Splitter.on(SEPARATOR).omitEmptyStrings().splitToList(watch.worktree()),
                  Optional.of(watch.state()),
                  ledger.tree().besideCommand(started.call()));
          return record(
              event.apply(
                  Optional.of(after.digest()),
                  ledger
                      .tree()
                      .breach(started.call(), after.written(), after.gone(), after.overwritten())));
        });
  }

  private static List<String> clipped(List<String> prompt) {
    for (String part : prompt) {
      if (part.length() > PROMPT_PART) {
        return prompt.stream().map(text -> Texts.clip(text, PROMPT_PART)).toList();
      }
    }
    return List.copyOf(prompt);
  }

  private <E extends Event> E record(E event) {
    effects.record(event);
    return event;
  }

  /** What the journal shows of a call's request, besides the prompt. */
  private JsonNode describe(Effect effect) {
    ObjectNode request = Json.MAPPER.createObjectNode();
    switch (effect) {
      case Effect.Agent agent -> {
        return describe(
            new Addressee(
                agent.brief().role().map(Role::name),
                agent.route(),
                agent.brief().schema(),
                agent.brief().readOnly()));
      }
      case Effect.Command command ->
          command.arguments().forEach(request.putArray("arguments")::add);
      case Effect.Task task -> request.put("name", task.name()).set("input", task.input());
      case Effect.Save save -> request.put("path", save.path());
      case Effect.Isolate isolate -> request.put("worktree", isolate.name());
      case Effect.Integrate integrate -> request.put("worktree", integrate.worktree().name());
      case Effect.Tool tool ->
          throw new IllegalStateException("An agent's tool calls have records of their own.");
      case Effect.Deliver deliver -> {}
      case Effect.Run run -> {}
    }
    return request;
  }

  /**
   * Most calls go to the same addressee as the one before, and then share its description, which a
   * run keeps for each.
   */
  private JsonNode describe(Addressee addressee) {
    Map.Entry<Addressee, JsonNode> last = lastAddressee;
    if (last != null && last.getKey().equals(addressee)) {
      return last.getValue();
    }
    ObjectNode request = Json.MAPPER.createObjectNode();
    addressee.role.ifPresent(role -> request.put("role", role));
    addressee.route.runtime().ifPresent(runtime -> request.put("runtime", runtime));
    addressee.route.model().ifPresent(model -> request.put("model", model));
    addressee.route.thinking().ifPresent(thinking -> request.put("thinking", thinking));
    addressee.schema.ifPresent(schema -> request.set("schema", schema));
    lastAddressee = Map.entry(addressee, request.put("readOnly", addressee.readOnly));
    return request;
  }
}
