package io.agentworkbench.templates.develop.internal.policy;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.develop.answers.Assessment;
import io.agentworkbench.templates.develop.answers.Criterion;
import io.agentworkbench.templates.develop.answers.DirectChange;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds answers to the task's acceptance criteria and decisions, which code has numbered. */
public final class Criteria {
  private Criteria() {}

  public static List<String> ids(Contract contract) {
    return IntStream.rangeClosed(1, contract.criteria().size()).mapToObj(n -> "AC" + n).toList();
  }

  /** The ids that no entry is about. Entries that cite no id at all are taken in order. */
  public static List<String> missing(List<String> ids, List<String> entries) {
    List<String> uncited =
        ids.stream()
            .filter(
                id ->
                    entries.stream()
                        .noneMatch(Pattern.compile("(?i)\\b" + id + "\\b").asPredicate()))
            .toList();
    return uncited.size() < ids.size()
        ? uncited
        : ids.subList(Math.min(entries.size(), ids.size()), ids.size());
  }

  /** Whether every criterion was judged, whatever the result. */
  public static Judgement allJudged(Contract contract, List<Criterion> judged) {
    List<String> missing =
        missing(
            ids(contract),
            judged.stream().filter(each -> !each.evidence().isBlank()).map(Criterion::id).toList());
    return missing.isEmpty()
        ? Judgement.pass("")
        : Judgement.unchecked(
            "'criteria' has no entry with evidence for " + String.join(", ", missing) + ".");
  }

  /**
   * The judgements that count: an L2 change is judged by its reviewers, never by its author. What
   * the secondary reviewer found unmet stands until the code changes.
   */
  public static List<Criterion> judged(Task task) {
    if (Needs.review(task)) {

      return Stream.concat(
              task.results().review().stream(),
              task.results().secondaryReview().stream()
                  .filter(
                      second ->
                          second
                              .diff()
                              .files()
                              .equals(task.results().review().orElseThrow().diff().files()))
                  .filter(second -> second.answer().criteria().stream().anyMatch(Criteria::unmet)))
          .flatMap(review -> review.answer().criteria().stream())
          .toList();
    }
    return (Needs.change(task.contract())
            ? task.work().direct().map(DirectChange::criteria)
            : task.results().assessment().map(Assessment::criteria))
        .orElse(List.of());
  }

  public static List<Criterion> unmet(Task task) {
    return judged(task).stream().filter(Criteria::unmet).toList();
  }

  private static boolean unmet(Criterion criterion) {
    return criterion.result() == Criterion.Result.NOT_MET;
  }
}
