package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Finding;
import io.agentworkbench.templates.blocks.internal.Reviews;
import io.agentworkbench.templates.develop.internal.answers.CodeReview;
import io.agentworkbench.templates.develop.internal.answers.Handoff;
import io.agentworkbench.templates.develop.internal.answers.Ruling;
import io.agentworkbench.templates.develop.internal.answers.TestReport;
import io.agentworkbench.templates.develop.internal.documents.FindingsView;
import io.agentworkbench.templates.develop.internal.documents.Page;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Families;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Crew;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The primary review beside the tester, and then a blind secondary review where the stakes ask for
 * one.
 */
final class IndependentReview {
  private IndependentReview() {}

  static Ref<Task> run(Flow flow, Kit kit, Ref<Task> task) {
    Parallel both = flow.parallel("examine");
    Ref<Optional<Opinion<CodeReview>>> primary =
        both.fork(
            "primary",
            fork ->
                fork.when(
                    "needed",
                    task.map(known -> Needs.review(known) && Needs.judging(known)),
                    each ->
                        opinion(
                            task,
                            withEarlierFindings(
                                    review(each, "review", kit, Crew.REVIEWER, task), task)
                                .with(
                                    "criteria that were not met",
                                    task.map(
                                        known ->
                                            Optional.of(Criteria.unmet(known))
                                                .filter(unmet -> !unmet.isEmpty())))
                                .with(
                                    "handoff",
                                    task.map(known -> known.handoff().map(Account::of))))));
    Ref<Optional<Opinion<TestReport>>> tester =
        both.fork(
            "tester",
            fork ->
                fork.when(
                    "needed",
                    task.map(Needs::tester),
                    each -> opinion(task, test(each, kit, task))));
    Ref<Task> examined = task.zip(primary, tester, IndependentReview::examined);

    // Each examiner can find something at stake that calls for another.
    examined = lateTester(flow, "after-primary", kit, task, task, examined);
    Ref<Task> seconded = secondOpinion(flow, kit, task, examined);
    examined = lateTester(flow, "after-secondary", kit, task, examined, seconded);

    Ref<Task> entered = examined.zip(task, IndependentReview::entered);
    return kit.publish(flow, entered, Page.REVIEW, Page.REVIEW_SECONDARY, Page.TEST_REPORT);
  }

  private static Ref<Task> lateTester(
      Flow flow, String id, Kit kit, Ref<Task> task, Ref<Task> before, Ref<Task> after) {
    return flow.when(
            id,
            before.zip(after, (earlier, now) -> !Needs.tester(earlier) && Needs.tester(now)),
            each -> opinion(task, test(each, kit, task)))
        .zip(after, (report, known) -> report.isPresent() ? known.withTestReport(report) : known);
  }

  // Its request is made from the task as it was before the primary answered, and review.md is
  // written only after it, so it can have seen nothing of this round's findings.
  private static Ref<Task> secondOpinion(Flow flow, Kit kit, Ref<Task> task, Ref<Task> examined) {
    return Kit.onlyIf(
        flow,
        "second-opinion",
        examined,
        known -> known.review().isPresent() && Needs.secondaryReviewStill(known),
        each ->
            each.branch(
                    "own-route",
                    task.map(known -> hasOwnSecondary(known.setup())),
                    yes -> secondary(yes, kit, Crew.SECONDARY_REVIEWER, task),
                    no -> secondary(no, kit, Crew.REVIEWER, task))
                .zip(
                    examined,
                    (review, known) ->
                        noting(known, Crew.SECONDARY_REVIEWER, review)
                            .withSecondaryReview(review)));
  }

  private static boolean hasOwnSecondary(Setup setup) {
    return setup.secondaryRouted()
        || setup.routesOf(Crew.REVIEWER).equals(setup.routesOf(Crew.SECONDARY_REVIEWER));
  }

  /** What reviewers are told of the handoff. */
  record Account(
      String summary,
      List<Handoff.Trace> requirements,
      List<Handoff.Trace> confirmedDecisions,
      String compatibility,
      List<String> limits) {
    static Account of(Handoff handoff) {
      return new Account(
          handoff.summary(),
          handoff.requirements(),
          handoff.confirmedDecisions(),
          handoff.compatibility(),
          handoff.limits());
    }
  }

  private static AgentStep<CodeReview> review(
      Flow flow, String id, Kit kit, Crew role, Ref<Task> task) {
    return kit.delegate(
            Reviews.of(flow, id, CodeReview.class, task.map(Task::diff)),
            role,
            task,
            Reviews.PROMPT,
            "develop/review")
        .familyOtherThan(task.map(Families::authors))
        .with("check results", task.map(IndependentReview::checkResults))
        .critic(
            Critic.<CodeReview, Task>judge(
                task, (answer, known) -> Criteria.allJudged(known, answer.criteria())));
  }

  private static Ref<Opinion<CodeReview>> secondary(Flow flow, Kit kit, Crew role, Ref<Task> task) {
    // A handoff that follows a fix round may speak of the primary's findings.
    return opinion(
        task,
        review(flow, "secondary-review", kit, role, task)
            .with(
                "handoff",
                task.map(
                    known ->
                        known
                            .handoff()
                            .filter(unused -> known.allFixRounds() == 0)
                            .map(Account::of))));
  }

  private static AgentStep<TestReport> test(Flow flow, Kit kit, Ref<Task> task) {
    return withEarlierFindings(
            kit.delegate(flow.agent("test", TestReport.class), Crew.TESTER, task, "develop/test"),
            task)
        .readOnly()
        .mayRun(task.map(Task::checks))
        .with("diff", task.map(known -> known.diff().patch()))
        .with("check results", task.map(IndependentReview::checkResults));
  }

  private static <T> AgentStep<T> withEarlierFindings(AgentStep<T> step, Ref<Task> task) {
    return step.with(
        "earlier findings",
        task.map(
            known ->
                Optional.of(
                        known.ledger().points().stream()
                            .filter(point -> point.open() || point.ruled(Ruling.Result.DISMISSED))
                            .toList())
                    .filter(points -> !points.isEmpty())
                    .map(FindingsView::forAgents)));
  }

  private static List<CheckRun.Result> checkResults(Task task) {
    return task.evidence().orElseThrow().checks().results();
  }

  private static <T> Ref<Opinion<T>> opinion(Ref<Task> task, AgentStep<T> step) {
    return task.zip(
        step,
        step.call(),
        (known, answer, call) ->
            new Opinion<T>(answer, call, known.reviews().size() + 1, known.diff()));
  }

  private static Task examined(
      Task task, Optional<Opinion<CodeReview>> primary, Optional<Opinion<TestReport>> tester) {
    Task reviewed =
        primary
            .map(
                review ->
                    noting(task, Crew.REVIEWER, review)
                        .withReviews(Lists.plus(task.reviews(), review)))
            .orElse(task);
    return tester.isPresent() ? reviewed.withTestReport(tester) : reviewed;
  }

  private static Task noting(Task task, Crew role, Opinion<CodeReview> review) {
    Task aware = task.atStake(review.answer().concerns());
    return Needs.change(task)
        ? aware.proposing(role.id(), review.answer().unrecordedDecisions())
        : aware;
  }

  private static Task entered(Task task, Task before) {
    int round = before.reviews().size() + 1;
    List<Point.Report> reports = new ArrayList<>();
    task.review()
        .filter(review -> review.round() == round)
        .ifPresent(review -> reports.addAll(reports(Crew.REVIEWER, review)));
    task.testReport()
        .filter(tests -> tests.round() == round)
        .ifPresent(
            tests -> reports.addAll(reports(Crew.TESTER, tests, tests.answer().findings(), false)));
    // The secondary was shown no ids, so any that it gives are its own.
    task.secondaryReview()
        .filter(review -> review.round() == round)
        .ifPresent(
            review ->
                reports(Crew.SECONDARY_REVIEWER, review)
                    .forEach(report -> reports.add(report.withoutId())));
    boolean codeChanged =
        before.review().filter(last -> last.diff().files().equals(task.diff().files())).isEmpty();
    return task.withLedger(task.ledger().verified(reports, codeChanged));
  }

  private static List<Point.Report> reports(Crew role, Opinion<CodeReview> review) {
    return Lists.union(
        reports(role, review, review.answer().findings(), false),
        reports(role, review, review.answer().undecided(), true));
  }

  private static List<Point.Report> reports(
      Crew role, Opinion<?> opinion, List<Finding> findings, boolean undecided) {
    return findings.stream()
        .map(
            finding ->
                new Point.Report(
                    role.id(), Optional.of(opinion.call()), opinion.round(), finding, undecided))
        .toList();
  }
}
