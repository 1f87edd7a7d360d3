package io.agentworkbench.templates.blocks;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.blocks.internal.EvidenceLine;
import io.agentworkbench.templates.blocks.internal.Listing;
import io.agentworkbench.templates.blocks.internal.Verdicts;
import java.util.List;
import java.util.Optional;

/** Puts to a person what no agent can clear: a lost test, a changed expectation, a flaky pass. */
final class Doubts {
  private static final String STEP = "test-changes";

  private record Shown(List<String> doubts, String diff) {}

  private Doubts() {}

  /** A refusal makes the check red, so that the person's words go back to the author. */
  static Ref<Evidence> settle(Flow flow, Ref<Evidence> evidence, Ref<List<String>> testFiles) {
    EvidenceLine.state(flow, evidence.map(EvidenceLine::of));
    return flow.update(
        "doubts",
        evidence,
        it -> !it.tests().settled() && it.strays().isEmpty(),
        (scope, doubted) -> {
          Ref<Shown> shown =
              doubted.zip(
                  testFiles,
                  (it, paths) ->
                      new Shown(
                          it.tests().doubts().stream()
                              .map(TestEvidence.Doubt::text)
                              .distinct()
                              .toList(),
                          it.diff()
                              .only(path -> paths.contains(path) || path.endsWith(".rs"))
                              .patch()));
          Ref<List<Reply>> earlier =
              scope
                  .task("asked-before", shown, Shape.listOf(Reply.class), Doubts::approvals)
                  .repeatable();
          Ref<Optional<Reply>> now =
              scope.when(
                  "new",
                  earlier.map(List::isEmpty),
                  ask ->
                      ask.approval(STEP)
                          .mayRefuse()
                          .question(
                              "The checks are green, but they may not check what they did. Approve if this is meant, or reject and say what the author must do.")
                          .showing("diff", shown.map(Shown::diff))
                          .showing("doubts", shown.map(Shown::doubts)));
          Ref<Evidence> ruled =
              doubted.zip(
                  earlier,
                  now,
                  (it, before, reply) -> ruled(it, reply.orElseGet(before::getFirst)));
          EvidenceLine.state(scope, ruled.map(EvidenceLine::of));
          return ruled;
        });
  }

  /** A later round that leaves the same doubts, and the same tests, is not asked about again. */
  private static List<Reply> approvals(Shown shown, ActionContext context) {
    return context.run().replies().stream()
        .filter(
            replied ->
                replied.reply().approved()
                    && !replied.lapsed()
                    && StepPaths.matches(replied.question().step(), STEP))
        .filter(replied -> Shape.toJson(replied.question().shown()).equals(Shape.toJson(shown)))
        .map(RunResult.Replied::reply)
        .toList();
  }

  private static Evidence ruled(Evidence evidence, Reply reply) {
    if (reply.approved()) {
      return evidence.with(evidence.checks(), evidence.tests().accepted(reply.by()));
    }
    List<CheckRun.Result> results =
        evidence.checks().results().stream()
            .map(
                result -> {
                  List<String> doubts =
                      evidence.tests().doubts().stream()
                          .filter(doubt -> doubt.command().equals(result.command()))
                          .map(TestEvidence.Doubt::text)
                          .toList();
                  return doubts.isEmpty()
                      ? result
                      : Verdicts.ruled(
                          result,
                          Optional.of(
                              Judgement.fail(
                                  (reply.by()
                                          + " does not accept that "
                                          + Listing.of(doubts)
                                          + ". "
                                          + reply.text())
                                      .strip())));
                })
            .toList();
    return evidence.with(evidence.checks().withResults(results), evidence.tests());
  }
}
