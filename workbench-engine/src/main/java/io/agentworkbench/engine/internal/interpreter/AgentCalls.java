package io.agentworkbench.engine.internal.interpreter;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.spi.Capability;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gets one brief answered: by its record, or by the routes in turn, within slots and budget.
 *
 * @param override the step's own preference
 * @param earlier the call that it continues
 * @param others the calls whose families it must avoid
 * @param bound whether a read-only answer is about the tree that it saw
 */
record AgentCalls(
    Site site,
    Route override,
    @Nullable AgentCall earlier,
    List<AgentCall> others,
    boolean bound,
    @Nullable Duration timeout) {

  /** A settled call: an answer, or a failure that is the call's own. */
  Event.CallFinished obtain(String id, Brief brief, Predicate<CallBook.Entry> fits) {
    String fingerprint = fingerprint(brief);
    Event.CallFinished last = site.recall(id, fingerprint, fits);
    if (last != null && acceptable(last)) {
      return last;
    }
    List<Route> routes = routes(brief);
    // Routes up to the one whose answer was of the wrong family have had their turn.
    int next = last == null ? 0 : routes.indexOf(last.agent().orElseThrow().route()) + 1;
    RouteRotation rota = new RouteRotation(site, id, routes.subList(next, routes.size()));
    for (Route route = rota.next(); route != null; route = rota.next()) {
      Event.CallFinished ended = deliver(id, fingerprint, brief, route, rota);
      if (ended != null) {
        rota.ended(ended);
        if (ended.ending() == Event.Ending.SETTLED && acceptable(ended)) {
          return ended;
        }
        last = ended;
      }
    }
    throw unanswered(last);
  }

  private Stop unanswered(Event.@Nullable CallFinished last) {
    if (last != null && last.failure().isPresent()) {
      return site.pass.stop(last.failure().get());
    }
    return site.stop(
        Failure.Kind.FAMILY,
        "it needs a model of a known family other than "
            + others.stream().map(AgentCalls::family).distinct().collect(joining(" and "))
            + ", and "
            + (last == null
                ? "no route offers one"
                : "the model that answered is of " + family(last.agent().orElseThrow()))
            + ". Give its role a route to another family, or state the family of its model in the route.");
  }

  /**
   * Leaves out the host's routing and permissions, so that a change of runtime repeats nothing, and
   * the feedback, which follows from the calls before.
   */
  private String fingerprint(Brief brief) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    ObjectNode request =
        new ObjectNode(nodes, new TreeMap<>())
            .put("prompt", brief.prompt())
            .put("readOnly", brief.readOnly());
    request.set("data", new ObjectNode(nodes, brief.data()));
    if (brief.schema().isPresent()) {
      request.set("schema", brief.schema().get());
    }
    if (brief.role().isPresent()) {
      Role role = brief.role().get();
      request.put("role", role.name()).put("instructions", role.instructions().orElse(""));
    }
    put(request, "runtime", override.runtime());
    put(request, "model", override.model());
    put(request, "thinking", override.thinking());
    if (earlier != null) {
      request.put("continuing", earlier.id());
    }
    if (brief.mayWrite() != null) {
      request.set("mayWrite", Json.tree(brief.mayWrite()));
    }
    put(request, "commands", brief.commands());
    put(request, "produces", brief.produces());
    put(request, "images", brief.images());
    for (Skill skill : brief.skills()) {
      // A role's skills equip its agent, as its tools do.
      if (brief.role().filter(role -> role.skills().contains(skill)).isEmpty()) {
        request.withObjectProperty("skills").put(skill.name(), skill.instructions());
      }
    }
    if (!brief.tools().needed().isEmpty() || !brief.tools().turns().isEmpty()) {
      request.set("tools", Json.tree(brief.tools().identity()));
    }
    return Fingerprint.of(request);
  }

  private static void put(ObjectNode request, String key, Optional<String> value) {
    if (value.isPresent()) {
      request.put(key, value.get());
    }
  }

  private static void put(ObjectNode request, String key, List<String> values) {
    if (!values.isEmpty()) {
      values.forEach(request.putArray(key)::add);
    }
  }

  private List<Route> routes(Brief brief) {
    Roster.Casting casting =
        site.pass.casting(
            new Roster.Part(
                brief.role().map(Role::routes).orElse(List.of()), override, brief.needs()));
    Optional<String> obstacle = Preflight.unplayable(brief.role()).or(casting::obstacle);
    if (obstacle.isPresent()) {
      throw site.stop(Failure.Kind.FATAL, obstacle.get());
    }
    List<ToolTerms.Turn> turns = brief.tools().turns();
    if (earlier == null && others.isEmpty() && turns.isEmpty()) {
      return casting.able();
    }
    List<Route> routes = new ArrayList<>(casting.able());
    // The agent that did the earlier work goes on with it, even if it was a fallback.
    if (earlier != null && routes.remove(earlier.route())) {
      routes.addFirst(earlier.route());
    }
    if (!turns.isEmpty() && routes.remove(turns.getLast().route())) {
      routes.addFirst(turns.getLast().route());
    }
    routes.removeIf(route -> !mayDiffer(route.family()));
    return routes;
  }

  private boolean acceptable(Event.CallFinished call) {
    Optional<String> family = call.agent().flatMap(AgentCall::family);
    return others.isEmpty()
        || call.failure().isPresent()
        || (family.isPresent() && mayDiffer(family));
  }

  /** Nothing can be shown to differ from a call of unknown family. */
  private boolean mayDiffer(Optional<String> family) {
    for (AgentCall other : others) {
      if (other.family().isEmpty() || other.family().equals(family)) {
        return false;
      }
    }
    return true;
  }

  private static String family(AgentCall call) {
    return call.family().map(family -> "'" + family + "'").orElse("an unknown one");
  }

  /**
   * Null if, by the time that it has its slots, the service has told another call to wait. A call
   * that a note has interrupted goes on at once, with the same route and slots.
   */
  private Event.@Nullable CallFinished deliver(
      String id, String fingerprint, Brief brief, Route route, RouteRotation rota) {
    List<Scheduler.Slots> slots = slots(route);
    Scheduler.Slots.acquireAll(slots);
    try {
      Optional<String> unfinished = Optional.empty();
      while (!rota.heldBack()) {
        // A delivery that is interrupted before it begins names no session.
        unfinished = unfinished(id, fingerprint, route, unfinished);
        List<Event.NoteAdded> notes = site.pass.ledger.notes().all();
        try {
          return site.perform(
              admitted(call(id, fingerprint, brief, route, unfinished, notes), route));
        } catch (Site.Lost lost) {
          if (!site.pass.ledger.notes().hasMoreThan(notes)) {
            throw lost;
          }
        }
      }
      return null;
    } finally {
      Scheduler.Slots.releaseAll(slots);
    }
  }

  private Call call(
      String id,
      String fingerprint,
      Brief brief,
      Route route,
      Optional<String> unfinished,
      List<Event.NoteAdded> notes) {
    Set<Capability> can = site.pass.roster.capabilities(route);
    boolean lasting = can.contains(Capability.SESSIONS);
    Optional<String> session =
        Optional.ofNullable(earlier)
            .filter(call -> call.route().runtime().equals(route.runtime()))
            .filter(call -> lasting || can.contains(Capability.LIVE_SESSIONS))
            .flatMap(AgentCall::session);
    Optional<Effect.Exchange> exchange =
        (lasting && session.isPresent()) || earlier == null
            ? Optional.empty()
            : Optional.of(exchange(earlier));
    return site.call(
        id,
        fingerprint,
        new Effect.Agent(
            Conversation.forDelivery(site, brief, route),
            route,
            session,
            exchange,
            unfinished,
            notes),
        terms(brief));
  }

  /** Read from the record of the fault, so that a resumed run goes on in that session too. */
  private Optional<String> unfinished(
      String id, String fingerprint, Route route, Optional<String> known) {
    CallBook.Entry entry = site.pass.ledger.calls().unsettled(id, fingerprint, site.strand.after);
    return Optional.ofNullable(entry)
        .map(CallBook.Entry::finished)
        .flatMap(Event.CallFinished::agent)
        .filter(call -> call.route().runtime().equals(route.runtime()))
        .flatMap(AgentCall::session)
        .or(() -> known);
  }

  private Effect.Exchange exchange(AgentCall call) {
    CallBook.Entry entry = site.pass.ledger.calls().get(call.id());
    if (entry == null || entry.started() == null || entry.finished() == null) {
      throw site.stop(
          Failure.Kind.DEFINITION,
          "it continues the call '" + call.id() + "', which is not a finished call of this run.");
    }
    return new Effect.Exchange(
        Prompts.quoted(entry.started().prompt()), Answers.text(entry.finished().value()));
  }

  private Call.Terms terms(Brief brief) {
    List<String> mayWrite = brief.mayWrite();
    Call.Access access;
    if (brief.readOnly()) {
      access = new Call.Access(List.of(), true, bound);
    } else if (mayWrite == null) {
      access =
          new Call.Access(WorkSteps.grant(List.of("**", ".git"), brief.produces()), false, false);
    } else {
      access = new Call.Access(WorkSteps.grant(mayWrite, brief.produces()), true, false);
    }
    return new Call.Terms(access, brief.produces(), brief.mayOmit(), timeout);
  }

  /**
   * Slots are always taken from the narrowest to the widest, and held only while the agent runs.
   */
  private List<Scheduler.Slots> slots(Route route) {
    site.goLive();
    List<Scheduler.Slots> shared = site.pass.scheduler.agentSlots(route.runtime().orElseThrow());
    return site.env.slots().isEmpty()
        ? shared
        : Stream.concat(site.env.slots().stream(), shared.stream()).toList();
  }

  /** Counts the call against the budget, once it has its slots. */
  private Call admitted(Call call, Route route) {
    site.goLive();
    boolean repeat =
        site.pass.ledger.calls().unsettled(call.id(), call.fingerprint(), call.after()) != null;
    Optional<String> refusal =
        site.pass
            .limits
            .maxCostUsd()
            .flatMap(limit -> site.pass.roster.unpriced(route))
            .or(() -> site.pass.effects.capped(route, () -> site.pass.roster.unpriced(route)))
            .or(() -> site.pass.budget.admit(repeat));
    if (refusal.isPresent()) {
      throw site.stop(Failure.Kind.LIMIT, refusal.get());
    }
    return call;
  }
}
