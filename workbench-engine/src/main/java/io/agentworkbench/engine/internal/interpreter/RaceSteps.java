package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The step that takes the first of several branches. Its own record names the winner. */
final class RaceSteps {
  private static final String FINGERPRINT = Fingerprint.of("race");

  private RaceSteps() {}

  static Object race(Site site, Op.Race race) {
    Map<String, Contest.Entrant> entrants = new LinkedHashMap<>();
    race.bodies()
        .forEach(
            (name, body) ->
                entrants.put(name, Contest.entrant(site, name, body, site.strand, true)));
    Contest contest = new Contest(site, List.copyOf(entrants.values()));
    boolean dryRun = site.pass.ledger.start().dryRun();
    Event.CallFinished decided = site.recall(site.path, FINGERPRINT, earlier -> false);
    Contest.Entrant winner =
        dryRun
            ? entrants.values().iterator().next()
            : decided == null ? null : entrants.get(decided.value().asText());
    if (winner != null) {
      winner.run(site, site.strand.recalling);
    } else {
      winner = contest.run();
      site.record(FINGERPRINT, TextNode.valueOf(winner.name), Optional.empty());
    }
    site.strand.absorb(winner.strand);
    site.strand.unapproved = winner.strand.unapproved;
    List<Contest.Entrant> losers =
        dryRun ? List.of() : contest.dismiss(Predicate.not(winner::equals));
    String first = winner.name;
    List<Failure> unapproved =
        winner.strand.approvals.isEmpty()
            ? losers.stream()
                .filter(loser -> lacksApproval(site, loser))
                .map(loser -> notApproved(site, first, loser.name))
                .toList()
            : List.of();
    if (winner.stop != null) {
      // An attempt must not get past the approval on the winner's failure.
      throw winner.stopped(Stop.Kind.FAILED) && !unapproved.isEmpty()
          ? Stop.merge(List.of(winner.stop, Stop.of(unapproved.getFirst())))
          : winner.stop;
    }
    site.frame.set(race.winnerSlot(), first);
    unapproved.forEach(
        failure -> site.pass.unjudged.addLostApproval(site, race.winnerSlot(), failure));
    return requireNonNull(winner.value);
  }

  private static boolean lacksApproval(Site site, Contest.Entrant loser) {
    return loser.strand.unanswered
        || loser.strand.approvals.size()
            < approvals(requireNonNull(site.node.scopes().get(loser.name)));
  }

  private static Failure notApproved(Site site, String winner, String loser) {
    return new Failure(
        site.path,
        Failure.Kind.NOT_APPROVED,
        "'%s' ended first, so the approval in '%s' was not given. Resume the run to race again. To go on without it, branch on the race's value or its winner."
            .formatted(winner, loser),
        "",
        false);
  }

  private static long approvals(List<StepView> steps) {
    return steps.stream()
        .mapToLong(
            step ->
                step.kind() == StepKind.APPROVAL
                    ? 1
                    : step.scopes().values().stream().mapToLong(RaceSteps::approvals).sum())
        .sum();
  }
}
