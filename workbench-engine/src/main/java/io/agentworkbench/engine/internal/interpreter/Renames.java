package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.StepView;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.internal.graph.Node;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the finished work that a new step may be, under another name. The request cannot tell: it
 * holds an inline task's id, and the edit may have changed its input.
 */
final class Renames {
  private Renames() {}

  /** The work of a step that an edit has removed, if this call may repeat it. */
  static Optional<CallBook.Abandoned> candidate(Site site, Call call) {
    CallBook calls = site.pass.ledger.calls();
    if (calls.get(call.id()) != null) {
      return Optional.empty();
    }
    List<CallBook.Abandoned> alike =
        calls
            .abandonedBefore(call.id())
            .filter(
                old ->
                    old.started().kind() == call.effect().kind()
                        && old.started().call().equals(old.started().step()))
            .filter(old -> old.started().watch().filter(Event.Watch::examines).isEmpty())
            .toList();
    return alike.stream()
        .filter(old -> standsInPlaceOf(old, site))
        .findFirst()
        .or(() -> alike.isEmpty() ? Optional.empty() : moved(site, call, alike));
  }

  /** Not if the old step is still there, nor after a step that used to follow it. */
  private static boolean standsInPlaceOf(CallBook.Abandoned old, Site site) {
    if (!scope(old.started().step()).equals(scope(site.path))) {
      return false;
    }
    for (Node sibling : site.frame.scope.nodes()) {
      String path = scope(site.path) + sibling.segment();
      long began = site.pass.ledger.steps().firstStart(path).orElse(0L);
      if (path.equals(old.started().step())
          || (sibling.slot().position() <= site.node.slot().position()
              && began > old.entry().startSequence()
              && began < old.since())) {
        return false;
      }
    }
    return true;
  }

  /**
   * Work whose step is nowhere in the definition. Once a person has been asked about it, only a
   * step with the same input is asked about too, or every later step of the run would be.
   */
  private static Optional<CallBook.Abandoned> moved(
      Site site, Call call, List<CallBook.Abandoned> alike) {
    Set<String> ids = new HashSet<>();
    collect(site.pass.graph().root().nodes(), ids);
    collect(site.env.graph().root().nodes(), ids);
    List<CallBook.Abandoned> gone =
        alike.stream().filter(old -> !ids.contains(id(old.started().step()))).toList();
    CallBook calls = site.pass.ledger.calls();
    return Stream.<Predicate<CallBook.Abandoned>>of(
            old -> calls.get(site.path + question(old)) != null,
            old ->
                call.effect() instanceof Effect.Task task
                    && task.input().equals(old.started().request().path("input")),
            old -> calls.settled().noneMatch(asked -> asked.call().endsWith(question(old))))
        .flatMap(likely -> gone.stream().filter(likely))
        .findFirst();
  }

  private static void collect(List<? extends StepView> steps, Set<String> ids) {
    for (StepView step : steps) {
      ids.add(StepPaths.escape(step.id()));
      step.scopes().values().forEach(inner -> collect(inner, ids));
    }
  }

  private static String question(CallBook.Abandoned old) {
    return CallBook.REPEAT + old.entry().startSequence();
  }

  private static String scope(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  private static String id(String path) {
    return path.substring(scope(path).length());
  }
}
