package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Answered;
import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.develop.answers.CodeReview;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.answers.Ruling;
import io.agentworkbench.templates.develop.answers.TestReport;
import io.agentworkbench.templates.develop.internal.documents.FindingsView;
import io.agentworkbench.templates.develop.internal.documents.View;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Families;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Setup;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Those who examine the work, none of whom sees what another finds in this round. Each is briefed
 * from the task as it was submitted, and review.md is written only after them all.
 */
record IndependentReview(Team team) implements Stage<Task, Task> {
  /** What reviewers are told of the handoff. */
  record Account(
      String summary,
      List<Handoff.Trace> requirements,
      List<Handoff.Trace> confirmedDecisions,
      String compatibility,
      List<String> limits,
      Handoff.Walkthrough walkthrough) {
    static Account of(Handoff handoff) {
      return new Account(
          handoff.summary(),
          handoff.requirements(),
          handoff.confirmedDecisions(),
          handoff.compatibility(),
          handoff.limits(),
          handoff.walkthrough());
    }
  }

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> submitted) {
    Ref<Task> task = sideBySide(flow, submitted);
    // Each examiner can find something at stake that calls for another.
    task =
        flow.update(
            "after-primary",
            task,
            Round::lacksTester,
            (late, it) -> it.zip(test(late, submitted), Round::tested));
    task =
        flow.update(
            "second-opinion",
            task,
            Needs::secondaryReviewStill,
            (late, it) -> it.zip(secondary(late, submitted), Round::seconded));
    task =
        flow.update(
            "after-secondary",
            task,
            Round::lacksTester,
            (late, it) -> it.zip(test(late, submitted), Round::tested));
    return task.map(Round::close);
  }

  private Ref<Task> sideBySide(Flow flow, Ref<Task> submitted) {
    Ref<Contract> contract = submitted.map(Task::contract);
    Parallel all = flow.parallel("examiners");
    Ref<Task> task = submitted.map(Round::open);
    task =
        fork(
            all,
            "primary",
            task,
            submitted.map(Needs::review),
            each -> primary(each, submitted),
            Round::reviewed);
    task =
        fork(
            all,
            "tester",
            task,
            contract.map(Needs::tester),
            each -> test(each, submitted),
            Round::tested);
    for (String role : team.settings().additions().reviewers().keySet()) {
      task =
          fork(
              all,
              role,
              task,
              submitted.map(Needs::furtherReviews),
              each -> further(each, role, submitted),
              (it, answer) -> Round.reviewedBy(role, it, answer));
    }
    return task;
  }

  private static <T> Ref<Task> fork(
      Parallel all,
      String id,
      Ref<Task> task,
      Ref<Boolean> needed,
      Body<T> examiner,
      BiFunction<Task, T, Task> enter) {
    Ref<Optional<T>> answer = all.fork(id, fork -> fork.when("needed", needed, examiner));
    return task.zip(answer, (it, given) -> given.map(value -> enter.apply(it, value)).orElse(it));
  }

  private Ref<Answered<CodeReview>> primary(Flow flow, Ref<Task> task) {
    return review(
            Team.Choice.of(Duty.REVIEWER),
            task,
            task.map(it -> earlierFindings(it).isPresent() || !Criteria.unmet(it).isEmpty()))
        .with("earlier findings", task.map(IndependentReview::earlierFindings))
        .with("criteria that were not met", task.map(it -> Lists.ifAny(Criteria.unmet(it))))
        .with("handoff", task.map(it -> it.work().handoff().map(Account::of)))
        .run(flow, "review", task.map(Task::diff));
  }

  private Ref<Answered<CodeReview>> secondary(Flow flow, Ref<Task> task) {
    Team.Choice reviewer =
        Team.Choice.between(
            task.map(it -> hasOwnSecondary(it.contract().setup())),
            Duty.SECONDARY_REVIEWER,
            Duty.REVIEWER);
    // A handoff that follows a fix round may speak of the primary's findings.
    return review(reviewer, task, Ref.of(false))
        .with(
            "handoff",
            task.map(
                it ->
                    it.work()
                        .handoff()
                        .filter(unused -> it.work().allFixRounds() == 0)
                        .map(Account::of)))
        .run(flow, "secondary-review", task.map(Task::diff));
  }

  private Review<CodeReview> review(Team.Choice reviewer, Ref<Task> task, Ref<Boolean> followsUp) {
    return team.review(reviewer, task.map(Task::contract), followsUp)
        .with("check results", task.map(it -> CheckRun.text(it.results().checkResults())))
        .configure(agent -> agent.familyOtherThan(task.map(Families::authors)));
  }

  private Ref<Answered<ReviewAnswer>> further(Flow flow, String role, Ref<Task> task) {
    return team.furtherReview(role, task.map(Task::contract))
        .with("earlier findings", task.map(IndependentReview::earlierFindings))
        .run(flow, role, task.map(Task::diff));
  }

  private Ref<Answered<TestReport>> test(Flow flow, Ref<Task> task) {
    return team.delegate(
            flow.agent("test", TestReport.class),
            Duty.TESTER,
            task.map(Task::contract),
            "develop/test")
        .readOnly()
        .mayRun(task.map(it -> it.contract().yardsticks().checks()))
        .with("earlier findings", task.map(IndependentReview::earlierFindings))
        .with("diff", task.map(it -> it.diff().patch()))
        .with("check results", task.map(it -> CheckRun.text(it.results().checkResults())))
        .answered();
  }

  private static boolean hasOwnSecondary(Setup setup) {
    return setup.secondaryRouted()
        || setup.routesOf(Duty.REVIEWER).equals(setup.routesOf(Duty.SECONDARY_REVIEWER));
  }

  private static Optional<List<View>> earlierFindings(Task task) {
    return Lists.ifAny(
            task.results().findings().points().stream()
                .filter(point -> point.open() || point.ruled(Ruling.Result.DISMISSED))
                .toList())
        .map(FindingsView::forAgents);
  }
}
