package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.ToolBook;
import io.agentworkbench.engine.internal.schema.TurnRecord;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.spi.ToolTurn;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One attempt of an agent that has Java tools. Each turn is a recorded call, so after a crash or a
 * wait for a person the attempt goes on from its last one.
 */
final class Conversation {
  private static final int MOST_LISTED = 50;

  private final Site site;
  private final Toolbox toolbox;
  private final ToolCalls tools;
  private final List<ToolTerms.Turn> turns = new ArrayList<>();

  /** The tool calls whose results the agent still knows from its earlier turns. */
  private final List<ToolCall> remembered = new ArrayList<>();

  /** Its turns so far, and the calls that it made while it ran. */
  private int used;

  Conversation(Site site, Toolbox toolbox) {
    this.site = site;
    this.toolbox = toolbox;
    tools = new ToolCalls(site, toolbox);
  }

  /** The call that answered, or failed. */
  Event.CallFinished obtain(
      AgentCalls calls, String attempt, Brief brief, Predicate<CallBook.Entry> fits) {
    try {
      return converse(calls, attempt, brief, fits);
    } finally {
      site.pass.effects.endTools(site.path);
    }
  }

  private Event.CallFinished converse(
      AgentCalls calls, String attempt, Brief brief, Predicate<CallBook.Entry> fits) {
    while (true) {
      String id = turns.isEmpty() ? attempt : attempt + "-turn" + (turns.size() + 1);
      Event.CallFinished call =
          take(
              calls,
              id,
              brief.with(
                  new ToolTerms(
                      toolbox.specs(), List.copyOf(turns), List.of(), toolbox.forSkills())),
              fits);
      Optional<TurnRecord> turn =
          call.failure().isPresent() ? Optional.empty() : TurnRecord.in(call.value());
      if (turn.isEmpty()) {
        return call;
      }
      serve(call, turn.get());
    }
  }

  /**
   * The brief with the tools for this route, and the effects that the agent must not repeat, as
   * they stand just before a delivery.
   */
  static Brief forDelivery(Site site, Brief brief, Route route) {
    if (brief.tools().specs().isEmpty()) {
      return brief;
    }
    ToolTerms terms = brief.tools().on(site.pass.roster.capabilities(route));
    if (terms.needed().isEmpty()) {
      return brief.with(terms);
    }
    Set<String> told =
        terms.turns().stream().flatMap(turn -> turn.keys().stream()).collect(Collectors.toSet());
    List<ToolCall> made =
        ToolCalls.effects(site).stream()
            .filter(
                call ->
                    !told.contains(call.key())
                        && terms.specs().stream()
                            .anyMatch(spec -> spec.name().equals(call.tool()) && !spec.readOnly()))
            .toList();
    return brief.with(
        new ToolTerms(
            terms.specs(),
            terms.turns(),
            made.subList(Math.max(0, made.size() - MOST_LISTED), made.size()),
            terms.forSkills()));
  }

  private Event.CallFinished take(
      AgentCalls calls, String id, Brief brief, Predicate<CallBook.Entry> fits) {
    Runnable close = site.pass.effects.serveTools(id, request -> serveNow(id, request));
    try {
      return calls.obtain(id, brief, earlier -> isTurn(earlier) || fits.test(earlier));
    } finally {
      close.run();
    }
  }

  /** Whether the attempt has turned to tools, such as those for skills that have gone since. */
  static boolean hasBegun(Site site, String attempt) {
    CallBook.Entry entry = site.pass.ledger.calls().get(attempt);
    return entry != null && isTurn(entry);
  }

  private static boolean isTurn(CallBook.Entry entry) {
    Event.CallFinished finished = entry.finished();
    return finished != null && TurnRecord.in(finished.value()).isPresent();
  }

  /** For an agent that is still running. Empty if a person must be asked first. */
  private Optional<ToolResult> serveNow(String call, ToolRequest request) {
    List<ToolCall> own = madeWhileRunning(call);
    requireTurn(used + own.size());
    List<ToolCall> known = Stream.concat(remembered.stream(), own.stream()).toList();
    try {
      return tools
          .make(call + "-live" + (own.size() + 1), call, request, known, false)
          .map(made -> result(request, made));
    } catch (Site.Lost lost) {
      throw Stop.cancelled();
    } catch (Stop stop) {
      // A run that halts starts no tool, but lets the agent come to an end that is worth recording.
      if (stop.kind == Stop.Kind.HALTED) {
        return Optional.empty();
      }
      throw stop;
    }
  }

  private void serve(Event.CallFinished call, TurnRecord turn) {
    List<ToolCall> own = madeWhileRunning(call.call());
    used += own.size();
    requireTurn(used++);
    remembered.addAll(own);
    List<ToolResult> results = new ArrayList<>();
    List<String> keys = new ArrayList<>();
    for (ToolRequest request : turn.requests()) {
      // An agent that asks for the same thing twice in one turn has seen neither result.
      List<ToolCall> known =
          remembered.stream()
              .filter(
                  earlier ->
                      !(keys.contains(earlier.key())
                          && earlier.tool().equals(request.tool())
                          && earlier.input().equals(request.arguments())))
              .toList();
      ToolCall made =
          tools.obtain(
              call.call() + ToolCalls.IN_TURN + (results.size() + 1), call.call(), request, known);
      remembered.add(made);
      results.add(result(request, made));
      keys.add(made.key());
    }
    if (turn.deferred() && turn.state().isEmpty()) {
      // Without a session, the agent starts again from its prompt.
      remembered.clear();
    }
    turns.add(
        new ToolTerms.Turn(
            call.agent().orElseThrow().route(),
            new ToolTurn(call.value().path("text").asText(), turn.state(), results),
            keys));
  }

  /** Those of the call's latest delivery. */
  private List<ToolCall> madeWhileRunning(String call) {
    return tools
        .since(call)
        .map(ToolBook.Entry::call)
        .filter(made -> made.id().startsWith(call + "-live"))
        .toList();
  }

  private void requireTurn(int taken) {
    if (taken >= toolbox.maxTurns()) {
      throw site.stop(
          Failure.Kind.AGENT,
          "its agent was still calling tools after "
              + toolbox.maxTurns()
              + " turns. If the work takes more, raise the step's maxTurns, or its role's, and resume.");
    }
  }

  private static ToolResult result(ToolRequest request, ToolCall made) {
    return new ToolResult(
        request, made.result(), !made.succeeded(), made.status() == ToolCall.Status.REUSED);
  }
}
