package io.agentworkbench.engine.internal.interpreter;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.Outcome;
import io.agentworkbench.Reply;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.Scope;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The reminders and the escalation of an approval, which run beside its question. */
final class FollowUps {
  private final Site site;
  private final Map<String, Scope> bodies;
  private final Strand before;

  /** Must be made before the step's record is read. */
  FollowUps(Site site, Map<String, Scope> bodies) {
    this.site = site;
    this.bodies = bodies;
    before = site.strand.fork(site.strand.recalling);
  }

  /** Each time that the question is asked, their delays begin anew. */
  private List<Contest.Entrant> entrants() {
    Strand from = before.fork(before.recalling);
    from.after = Math.max(from.after, site.pass.ledger.questions().lastAsked(site.path));
    // They serve the approval that would make up for one which has lost a race.
    from.unapproved = Set.of();
    return bodies.entrySet().stream()
        .map(
            body ->
                Contest.entrant(
                    site,
                    body.getKey(),
                    body.getValue(),
                    from,
                    body.getKey().equals(Op.Ask.ESCALATION)))
        .toList();
  }

  /**
   * Runs them until the question, which must be open, is settled.
   *
   * @param settle records the question's own reply, or parks
   * @return the reply or the failure that came before any such reply
   */
  Optional<Outcome<Reply>> await(Consumer<Site> settle) {
    Contest.Entrant question =
        new Contest.Entrant(
            "",
            site.path,
            true,
            before,
            strand -> {
              settle.accept(site.on(strand));
              return Interpreter.NOTHING;
            });
    Contest.Entrant first =
        new Contest(site, Stream.concat(Stream.of(question), entrants().stream()).toList()).run();
    if (first.equals(question)) {
      return Optional.empty();
    }
    if (first.stop != null) {
      Failure cause =
          first.stop.failures.stream()
              .filter(failure -> Stop.of(failure).kind == Stop.Kind.BLOCKED)
              .findFirst()
              .orElseThrow();
      return failed(
          "its "
              + first.name
              + " stopped at "
              + StepPaths.display(cause.step())
              + ": "
              + cause.message(),
          cause.detail());
    }
    Reply reply = (Reply) requireNonNull(first.value);
    return reply.approved() && !first.strand.approvals.contains(reply)
        ? failed(
            "its escalation gave an approval that no person has given. Return an approval step from it, or a refusal.",
            "")
        : Optional.of(new Outcome<>(Optional.of(reply), List.of()));
  }

  private Optional<Outcome<Reply>> failed(String message, String detail) {
    return Optional.of(
        new Outcome<>(
            Optional.empty(),
            List.of(
                new Failure(
                    site.path, Failure.Kind.NOT_APPROVED, Texts.detail(message), detail, false))));
  }

  /** Ends them, now that the step has its record. */
  void dismiss(Event.CallFinished record) {
    int known = site.strand.tolerated.size();
    new Contest(site, entrants()).dismiss(any -> true);
    if (record.failure().isPresent()) {
      site.strand.tolerated.subList(known, site.strand.tolerated.size()).clear();
    }
  }
}
