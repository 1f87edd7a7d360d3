package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.develop.answers.Assessment;
import io.agentworkbench.templates.develop.answers.DirectChange;
import io.agentworkbench.templates.develop.answers.Handoff;
import java.util.List;

/** A task: what is to be done, and each stage's part in doing it. */
public record Task(
    Contract contract, Work work, Results results, Acceptance acceptance, Closing closing) {
  /** A task on which no work has begun. */
  public static Task of(Contract contract) {
    return new Task(
        contract,
        ImmutableWork.builder().build(),
        ImmutableResults.builder().build(),
        Acceptance.NOT_ASKED,
        Closing.OPEN);
  }

  public Task with(Contract next) {
    return new Task(next, work, results, acceptance, closing);
  }

  public Task with(Work next) {
    return new Task(contract, next, results, acceptance, closing);
  }

  public Task with(Results next) {
    return new Task(contract, work, next, acceptance, closing);
  }

  public Task with(Acceptance next) {
    return new Task(contract, work, results, next, closing);
  }

  public Task with(Closing next) {
    return new Task(contract, work, results, acceptance, next);
  }

  /** Whether the contract has been revised since the work was last finished. */
  public boolean workIsDue() {
    return work.revision() < contract.revision();
  }

  /** The task with its work finished, for the contract as it is now. */
  public Task worked() {
    return with(work.withRevision(contract.revision()));
  }

  /**
   * The task sent back by the developer, with its fix rounds renewed. Main does not get a second
   * try.
   */
  public Task reopened(String why) {
    Contract due = contract.revised().withAmending(true);
    return with(due.level() == Level.L2 ? due : due.levelled(Level.L2, why))
        .with(work.withFixRounds(0));
  }

  /** The task whose checks must run again, and that needs a new approval after them. */
  public Task toBeMeasuredAgain() {
    return with(results.withOutdated(true)).with(acceptance.seal(true));
  }

  /**
   * The task after a change of its code that is no fix round, for which the reviews so far are
   * history.
   */
  public Task nextVersion() {
    return with(results.withEarlierRounds(results.rounds()));
  }

  public Diff diff() {
    return results.evidence().orElseThrow().diff();
  }

  /** The lessons that its author has proposed, and that Main has yet to rule on. */
  public List<Handoff.Lesson> proposedLessons() {
    return work
        .handoff()
        .map(Handoff::knowledge)
        .or(() -> work.direct().map(DirectChange::knowledge))
        .orElse(List.of())
        .stream()
        .filter(lesson -> !lesson.text().isBlank())
        .filter(lesson -> closing.lessons().stream().noneMatch(it -> it.proposal().equals(lesson)))
        .distinct()
        .toList();
  }

  /** What was done, in the words of whoever did it. */
  public String summary() {
    return work.handoff()
        .map(Handoff::summary)
        .or(() -> work.direct().map(DirectChange::summary))
        .or(() -> results.assessment().map(Assessment::summary))
        .or(() -> results.review().map(review -> review.answer().summary()))
        .orElse("");
  }
}
