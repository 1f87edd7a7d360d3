package io.agentworkbench.templates.develop.internal.policy;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.Checklist;
import io.agentworkbench.templates.develop.answers.Assessment;
import io.agentworkbench.templates.develop.answers.Brief;
import io.agentworkbench.templates.develop.answers.Criterion;
import io.agentworkbench.templates.develop.answers.DirectChange;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds answers to the task's acceptance criteria and decisions, which code has numbered. */
public final class Criteria {
  private Criteria() {}

  public static List<String> ids(Contract contract) {
    return IntStream.rangeClosed(1, contract.criteria().size()).mapToObj(n -> "AC" + n).toList();
  }

  /** Those that hold only once they have been tried in the running product. */
  public static List<Checklist.Item> toTry(Contract contract) {
    return IntStream.rangeClosed(1, contract.criteria().size())
        .filter(n -> Needs.change(contract) && contract.brief().criteriaToTry().contains(n))
        .mapToObj(n -> Checklist.Item.of("AC" + n, contract.criteria().get(n - 1)))
        .filter(item -> !contract.supersededCriteria().contains(item.id()))
        .toList();
  }

  /** For a critic: a number that names no criterion would leave one untried. */
  public static Judgement numbered(Brief brief) {
    return brief.criteriaToTry().stream()
            .allMatch(
                n ->
                    n >= 1
                        && n <= brief.acceptanceCriteria().size()
                        && !brief.acceptanceCriteria().get(n - 1).isBlank())
        ? Judgement.pass("")
        : Judgement.fail(
            "'criteriaToTry' must hold numbers of your acceptance criteria, counted from 1.");
  }

  /** The ids that no entry is about. Entries that cite no id at all are taken in order. */
  public static List<String> missing(List<String> ids, List<String> entries) {
    List<String> uncited =
        ids.stream().filter(id -> entries.stream().noneMatch(citing(id))).toList();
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

  /**
   * For a critic. Only what a later request has come after can be superseded, and a reviewer must
   * judge each such decision.
   */
  public static Judgement acceptable(
      Contract contract, List<Criterion> judged, boolean byReviewer) {
    List<String> decisions = contract.earlierDecisions().stream().map(Decision::id).toList();
    List<String> earlier =
        Stream.of(
                earlierIds(contract),
                decisions,
                contract.decisions(Decision.Status.SUPERSEDED).stream().map(Decision::id).toList())
            .flatMap(List::stream)
            .toList();
    List<String> unfounded =
        judged.stream()
            .filter(
                each ->
                    each.result() == Criterion.Result.SUPERSEDED
                        && earlier.stream().noneMatch(id -> cites(each, id)))
            .map(Criterion::id)
            .toList();
    if (!unfounded.isEmpty()) {
      return Judgement.fail(
          "No request of the developer's has come after "
              + String.join(", ", unfounded)
              + ", so SUPERSEDED does not apply.");
    }
    List<String> skipped =
        decisions.stream()
            .filter(
                id ->
                    byReviewer
                        && judged.stream()
                            .noneMatch(each -> cites(each, id) && !each.evidence().isBlank()))
            .toList();
    return skipped.isEmpty()
        ? allJudged(contract, judged)
        : Judgement.unchecked(
            "'criteria' has no entry with evidence for the earlier decisions "
                + String.join(", ", skipped)
                + ".");
  }

  /** The contract with what a reviewer has found overruled. */
  public static Contract superseding(Contract contract, List<Criterion> judged) {
    Predicate<String> overruled =
        id ->
            judged.stream()
                .anyMatch(each -> each.result() == Criterion.Result.SUPERSEDED && cites(each, id));
    return contract
        .superseding(
            contract.earlierDecisions().stream()
                .filter(decision -> overruled.test(decision.id()))
                .toList())
        .withSupersededCriteria(earlierIds(contract).stream().filter(overruled).toList());
  }

  /** The criteria that a request has come after. The last one is that request. */
  private static List<String> earlierIds(Contract contract) {
    return contract.changesWanted().isEmpty()
        ? List.of()
        : ids(contract).subList(0, contract.criteria().size() - 1);
  }

  private static boolean cites(Criterion criterion, String id) {
    return citing(id).test(criterion.id());
  }

  private static Predicate<String> citing(String id) {
    return Pattern.compile("(?i)\\b" + id + "\\b").asPredicate();
  }
}
