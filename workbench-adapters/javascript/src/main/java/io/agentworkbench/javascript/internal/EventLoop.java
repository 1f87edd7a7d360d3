package io.agentworkbench.javascript.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Outcome;
import io.agentworkbench.ScriptCall;
import io.agentworkbench.ScriptContext;
import io.agentworkbench.WorkbenchException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/**
 * One pass through a script. Its requests go to the engine, and whenever it is idle it gets the one
 * result that the engine hands back next. Nothing else reaches it, so the same results in the same
 * order make it do the same again.
 */
final class EventLoop {
  /** A chain of this many waits, none of them for an agent, is taken for an endless loop. */
  private static final int MAX_EMPTY_WAITS = 1_000;

  /**
   * Something that the script waits for.
   *
   * @param emptyWaits the length of the chain of waits without an agent that led to it
   */
  private record Wait(int id, int emptyWaits, Request request) {}

  /** A message for the script. */
  private record Wake(ObjectNode message, int emptyWaits) {}

  private final Source source;
  private final Settings settings;
  private final Optional<JavaScript.Caller> caller;
  private final ScriptContext context;
  private final Sandbox sandbox;
  private final AgentRequests agents;
  private final WorkflowRequests workflows;
  private final IdentityHashMap<ScriptCall<?>, Wait> calls = new IdentityHashMap<>();
  private final Set<Integer> promises = new HashSet<>();
  private final Timers timers = new Timers();
  private final Queue<Wake> wakes = new ArrayDeque<>();
  private long spent;

  EventLoop(
      Source source,
      Settings settings,
      Optional<JavaScript.Caller> caller,
      ScriptContext context,
      Sandbox sandbox) {
    this.source = source;
    this.settings = settings;
    this.caller = caller;
    this.context = context;
    this.sandbox = sandbox;
    agents = new AgentRequests(settings, context);
    workflows = new WorkflowRequests(source, settings, context.host());
    spent = caller.map(JavaScript.Caller::spent).orElse(0L);
  }

  JsonNode run(JsonNode args) throws InterruptedException {
    try {
      return takeTurns(args);
    } finally {
      timers.clearAll();
      workflows.endSession();
    }
  }

  private JsonNode takeTurns(JsonNode args) throws InterruptedException {
    for (Wake wake = new Wake(start(args), 0); ; wake = nextWake()) {
      if (wake.emptyWaits() > MAX_EMPTY_WAITS) {
        throw sandbox.stopped(
            "waited "
                + MAX_EMPTY_WAITS
                + " times in a row with no agent at work. It seems to spin: look for an endless loop.");
      }
      timers.nextTurn();
      List<JsonNode> requests = new ArrayList<>();
      for (JsonNode message : sandbox.turn(wake.message().put("spent", spent))) {
        switch (message.path("op").asText()) {
          case "log" -> context.log(message.path("text").asText());
          case "tolerated" -> tolerate(message);
          case "failed" -> throw failure(ScriptError.from(message.path("error")));
          case "returned" -> {
            // What it asked for in its last turn would be cancelled at once, so it is not started.
            noteUnawaited(requests);
            return Objects.requireNonNullElse(message.get("value"), NullNode.instance);
          }
          default -> requests.add(message);
        }
      }
      for (JsonNode request : requests) {
        serve(request, wake.emptyWaits());
      }
    }
  }

  /** A forgotten {@code await} would otherwise look like work that was done. */
  private void noteUnawaited(List<JsonNode> unstarted) {
    long count = promises.size() + unstarted.stream().filter(call -> call.has("content")).count();
    if (count > 0) {
      context.log(
          source.file()
              + " returned without waiting for "
              + (count == 1 ? "1 call, which is" : count + " calls, which are")
              + " cancelled.");
    }
  }

  private ObjectNode start(JsonNode args) {
    ObjectNode start =
        Sandbox.message("start")
            .put("source", source.body())
            .put("marked", LineMarks.add(source.body()))
            .put("file", source.file())
            .put("maxItems", settings.maxItems())
            .putNull("total");
    context.limits().maxOutputTokens().ifPresent(total -> start.put("total", total));
    return args.isMissingNode() ? start : start.set("args", args);
  }

  private void serve(JsonNode message, int emptyWaits) {
    int id = message.path("id").asInt();
    String op = message.path("op").asText();
    if (op.equals("clear")) {
      timers.clear(id);
      return;
    }
    if (op.equals("timer")) {
      launch(new Wait(id, emptyWaits, timers.set(id, message.path("delay").asLong())));
      return;
    }
    Request request;
    try {
      request = op.equals("agent") ? agents.from(message) : nested(message);
    } catch (WorkbenchException e) {
      refuse(id, emptyWaits, e);
      return;
    }
    try {
      launch(new Wait(id, emptyWaits, request));
      promises.add(id);
    } catch (DefinitionException e) {
      refuse(id, emptyWaits, e);
    }
  }

  private Request nested(JsonNode message) {
    if (caller.isPresent()) {
      throw new WorkbenchException(
          "workflow() goes one level deep, and this script was itself started by workflow().");
    }
    return workflows.from(message, spent);
  }

  private void launch(Wait wait) {
    Request request = wait.request();
    calls.put(context.start(request.label(), request.key(), request.body()), wait);
  }

  private void refuse(int id, int emptyWaits, WorkbenchException reason) {
    ScriptError error = ScriptError.error(String.valueOf(reason.getMessage()), true);
    wakes.add(
        new Wake(
            Sandbox.message("settle").put("id", id).set("error", error.toJson()), emptyWaits + 1));
  }

  private Wake nextWake() {
    while (wakes.isEmpty()) {
      if (promises.isEmpty() && timers.isEmpty()) {
        throw sandbox.nearlyFull()
            ? sandbox.outOfMemory()
            : sandbox.stopped(
                "waits on a promise that can never settle: no agent, workflow or timer is pending.");
      }
      ScriptCall<?> call = context.next();
      Wait wait = requireNonNull(calls.remove(call));
      spent += call.spend().outputTokens();
      if (promises.remove(wait.id())) {
        wakes.add(
            new Wake(
                settlement(wait, call.outcome()),
                call.spend().calls() > 0 ? 0 : wait.emptyWaits() + 1));
      } else if (timers.isSet(wait.id()) && Timers.cutShort(call.outcome())) {
        launch(wait);
      } else if (timers.isSet(wait.id())) {
        int emptyWaits = promises.isEmpty() ? wait.emptyWaits() + 1 : 0;
        timers
            .takeDue(wait.id())
            .forEach(id -> wakes.add(new Wake(Sandbox.message("fire").put("id", id), emptyWaits)));
      }
    }
    return wakes.remove();
  }

  private static ObjectNode settlement(Wait wait, Outcome<?> outcome) {
    ObjectNode message = Sandbox.message("settle").put("id", wait.id()).putNull("value");
    if (outcome.succeeded()) {
      message.set("value", (JsonNode) outcome.value().orElseThrow());
    } else {
      wait.request()
          .onFailure()
          .apply(outcome.failures())
          .ifPresent(error -> message.set("error", error.toJson()));
    }
    return message;
  }

  private void tolerate(JsonNode message) {
    ScriptError thrown = ScriptError.from(message.path("error"));
    if (exhausted(thrown)) {
      throw sandbox.outOfMemory();
    }
    context.tolerate(
        thrown.describe(source.file()) + " (" + message.path("label").asText() + " is null)",
        thrown.stack());
  }

  private WorkbenchException failure(ScriptError thrown) {
    if (exhausted(thrown)) {
      return sandbox.outOfMemory();
    }
    caller.ifPresent(parent -> parent.onThrow().accept(thrown));
    return new WorkbenchException(thrown.describe(source.file()));
  }

  /** With no room left even for an error, QuickJS throws null. */
  private boolean exhausted(ScriptError thrown) {
    return thrown.summary().equals("InternalError: out of memory")
        || (thrown.name().isEmpty() && sandbox.nearlyFull());
  }
}
