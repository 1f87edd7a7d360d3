package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.Answered;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.develop.answers.CodeReview;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.answers.TestReport;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Results;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.FileChange;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Enters into a task what each examiner says in one round and, at its close, all their findings.
 */
final class Round {
  private Round() {}

  static Task open(Task task) {
    return task.with(task.results().withRounds(task.results().rounds() + 1));
  }

  static boolean lacksTester(Task task) {
    return Needs.tester(task.contract())
        && ofThisRound(task, task.results().testReport().stream()).findAny().isEmpty();
  }

  static Task reviewed(Task task, Answered<CodeReview> review) {
    return noting(
            task.with(Criteria.superseding(task.contract(), review.value().criteria())),
            Duty.REVIEWER,
            review.value())
        .with(
            task.results()
                .withReviews(Lists.plus(task.results().reviews(), opinion(task, review))));
  }

  static Task seconded(Task task, Answered<CodeReview> review) {
    return noting(task, Duty.SECONDARY_REVIEWER, review.value())
        .with(task.results().withSecondaryReview(opinion(task, review)));
  }

  static Task tested(Task task, Answered<TestReport> report) {
    return task.with(task.results().withTestReport(opinion(task, report)));
  }

  static Task reviewedBy(String role, Task task, Answered<ReviewAnswer> review) {
    Map<String, Opinion<ReviewAnswer>> all = new LinkedHashMap<>(task.results().furtherReviews());
    all.put(role, opinion(task, review));
    return task.with(task.results().withFurtherReviews(all));
  }

  static Task close(Task task) {
    Results results = task.results();
    List<Point.Report> reports =
        Stream.of(
                ofThisRound(task, results.review().stream())
                    .flatMap(review -> reports(Duty.REVIEWER, review)),
                ofThisRound(task, results.testReport().stream())
                    .flatMap(
                        tests ->
                            reports(Duty.TESTER.id(), tests, tests.answer().findings(), false)),
                results.furtherReviews().entrySet().stream()
                    .flatMap(
                        by ->
                            ofThisRound(task, Stream.of(by.getValue()))
                                .flatMap(
                                    review ->
                                        reports(
                                            by.getKey(),
                                            review,
                                            review.answer().findings(),
                                            false))),
                // The secondary was shown no ids, so any that it gives are its own.
                ofThisRound(task, results.secondaryReview().stream())
                    .flatMap(review -> reports(Duty.SECONDARY_REVIEWER, review))
                    .map(Point.Report::withoutId))
            .flatMap(each -> each)
            .toList();
    List<FileChange> files = task.diff().files();
    return task.with(
        results
            .withFindings(
                results
                    .findings()
                    .verified(
                        reports, !files.equals(results.examined()), shownEarlierFindings(task)))
            .withExamined(files)
            .withExaminedWalkthrough(task.work().handoff().map(Handoff::walkthrough))
            .withExaminedRevision(task.contract().revision())
            .withExaminedRed(!results.failedChecks().isEmpty()));
  }

  private static Set<String> shownEarlierFindings(Task task) {
    Results results = task.results();
    return Stream.of(
            ofThisRound(task, results.review().stream()).map(review -> Duty.REVIEWER.id()),
            ofThisRound(task, results.testReport().stream()).map(tests -> Duty.TESTER.id()),
            results.furtherReviews().entrySet().stream()
                .filter(by -> by.getValue().round() == results.rounds())
                .map(Map.Entry::getKey))
        .flatMap(roles -> roles)
        .collect(Collectors.toSet());
  }

  private static <T> Opinion<T> opinion(Task task, Answered<T> answer) {
    return new Opinion<>(answer.value(), answer.call(), task.results().rounds(), task.diff());
  }

  private static Task noting(Task task, Duty reviewer, CodeReview review) {
    Contract aware = task.contract().atStake(review.concerns());
    return task.with(
        Needs.change(aware) ? aware.proposing(reviewer, review.unrecordedDecisions()) : aware);
  }

  private static <T> Stream<Opinion<T>> ofThisRound(Task task, Stream<Opinion<T>> opinions) {
    return opinions.filter(opinion -> opinion.round() == task.results().rounds());
  }

  private static Stream<Point.Report> reports(Duty reviewer, Opinion<CodeReview> review) {
    return Stream.concat(
            reports(reviewer.id(), review, review.answer().findings(), false),
            reports(reviewer.id(), review, review.answer().undecided(), true))
        .distinct();
  }

  private static Stream<Point.Report> reports(
      String role, Opinion<?> opinion, List<Finding> findings, boolean undecided) {
    return findings.stream()
        .map(
            finding ->
                new Point.Report(
                    role, Optional.of(opinion.call()), opinion.round(), finding, undecided));
  }
}
