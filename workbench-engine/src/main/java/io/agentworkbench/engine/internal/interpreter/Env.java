package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.internal.graph.Graph;
import io.agentworkbench.internal.graph.Use;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What steps inherit from the steps around them.
 *
 * @param output what becomes of the value of their graph
 * @param depth how many workflows and scripts deep they are
 * @param slots the agent slots of the pipelines around them, innermost first
 * @param label what the script that laid them out called them, if one did
 */
record Env(
    Graph graph,
    Use output,
    Optional<String> phase,
    int depth,
    List<String> worktree,
    List<Scheduler.Slots> slots,
    Optional<String> label,
    boolean fromScript) {
  static Env root(Graph graph) {
    return new Env(
        graph, Use.PASSED_ON, Optional.empty(), 0, List.of(), List.of(), Optional.empty(), false);
  }

  Env calling(Graph called, Use result, Optional<String> callerPhase) {
    return new Env(
        called, result, callerPhase, depth + 1, worktree, slots, Optional.empty(), fromScript);
  }

  Env scripted(Graph fragment, Optional<String> scriptPhase, String name) {
    return new Env(
        fragment,
        Use.PASSED_ON,
        scriptPhase,
        depth + 1,
        worktree,
        slots,
        Optional.of(name).filter(text -> !text.isEmpty()),
        true);
  }

  Env inWorktree(String name) {
    return new Env(
        graph,
        output,
        phase,
        depth,
        Stream.concat(worktree.stream(), Stream.of(name)).toList(),
        slots,
        label,
        fromScript);
  }

  Env cappedBy(Scheduler.Slots cap) {
    return new Env(
        graph,
        output,
        phase,
        depth,
        worktree,
        Stream.concat(Stream.of(cap), slots.stream()).toList(),
        label,
        fromScript);
  }
}
