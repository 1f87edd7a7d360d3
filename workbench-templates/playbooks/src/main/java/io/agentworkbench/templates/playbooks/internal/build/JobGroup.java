package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.playbooks.internal.lessons.Learned;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One group of jobs. Their agents overlap; the checks wait for all of them, since a check beside a
 * half-written neighbour would say nothing. Work that is not accepted leaves the tree, so that it
 * cannot fail the checks of other tasks.
 */
record JobGroup(JobPolicy policy, int mostAtOnce) implements Stage<BuildProgress, BuildProgress> {
  /** Jobs that are checked one after another, and the changes that were taken out of the tree. */
  private record Turns(
      List<JobState> waiting, List<JobState> judged, List<RemovedChanges> removed) {
    Turns after(JobState state, List<RemovedChanges> moved) {
      return new Turns(
          waiting.subList(1, waiting.size()),
          concat(judged, List.of(state)),
          concat(removed, moved));
    }

    /** All are accepted at once if the evidence passes, and shows the diffs that were reviewed. */
    Turns together(Evidence evidence) {
      List<JobState> all = waiting.stream().map(it -> it.measured(evidence)).toList();
      return all.stream().allMatch(JobState::accepted)
          ? new Turns(List.of(), concat(judged, all), removed)
          : this;
    }

    /**
     * A job that was accepted before a resume ran it again, and has changed nothing since, stands.
     */
    List<JobResult> results(Checkpoint now) {
      List<JobResult> failed = new ArrayList<>();
      for (JobState state : only(judged, it -> !it.accepted() && !it.needsFiles())) {
        Optional<RemovedChanges> changes = RemovedChanges.of(state.job(), removed);
        if (changes.isPresent() || now.accepted().stream().noneMatch(it -> it.isOf(state.job()))) {
          String problem =
              state.problem().orElse("it was not checked").replaceFirst("\\.?\\s*$", ".");
          failed.add(
              JobResult.of(
                  state.job(),
                  TaskResult.Status.FAILED,
                  problem + changes.map(RemovedChanges::note).orElse("")));
        }
      }
      return concat(failed, now.accepted());
    }
  }

  @Override
  public Ref<BuildProgress> define(Flow flow, Ref<BuildProgress> progress) {
    Ref<List<JobState>> written =
        flow.pipeline(
                "tasks",
                progress.zip(
                    policy.backlog(), (it, list) -> it.next(list.stacked() ? 1 : mostAtOnce)),
                policy::write)
            .key(Job::key);
    // Agents that overlap are held only to the union of their files, so one may have written in
    // another's after its review.
    Ref<List<JobState>> seen =
        flow.pipeline("confirm", written, this::confirm).key(it -> it.job().key());
    Ref<List<JobState>> unsound = seen.map(all -> only(all, it -> !it.sound()));
    Ref<List<RemovedChanges>> removed = remove(flow, "failed", unsound);

    Ref<Turns> turns =
        seen.map(all -> only(all, JobState::sound)).zip(unsound, removed, Turns::new);
    turns = flow.update("together", turns, it -> it.waiting().size() > 1, this::checkTogether);
    turns = flow.update("apart", turns, it -> !it.waiting().isEmpty(), this::checkApart);

    Ref<List<JobState>> accepted = turns.map(it -> only(it.judged(), JobState::accepted));
    Memory.save(
        flow,
        accepted.map(
            all -> Learned.of(all.stream().flatMap(it -> it.answer().learned().stream()))));
    Ref<Checkpoint> now = Checkpoint.tick(flow, policy.build(), policy.backlog(), accepted);
    return progress.zip(
        turns,
        now,
        (before, all, last) -> before.after(all.judged(), all.results(last), last.tree()));
  }

  private Ref<JobState> confirm(Flow flow, Ref<JobState> state) {
    return flow.update(
        "sound",
        state,
        JobState::sound,
        (sound, it) ->
            JobPolicy.attempt(
                sound, it.map(JobState::job), each -> policy.lookAndReview(each, it)));
  }

  /** One run of the checks serves all if it is green. */
  private Ref<Turns> checkTogether(Flow flow, Ref<Turns> turns) {
    Ref<String> base = turns.map(it -> it.waiting().getFirst().base());
    Ref<Scope> scope =
        turns.map(
            it ->
                it.waiting().stream()
                    .map(each -> each.job().scope())
                    .reduce((all, next) -> all.and(next.paths()))
                    .orElseThrow());
    Ref<Outcome<Evidence>> found =
        flow.attempt(
            "try",
            each -> {
              Ref<Evidence> evidence = policy.change(base, scope).measure(each);
              JobPolicy.blockOnStrays(each, evidence);
              return evidence;
            });
    return turns.zip(found, (it, outcome) -> outcome.value().map(it::together).orElse(it));
  }

  /** Each job faces the checks by itself, on top of those that have passed. */
  private Ref<Turns> checkApart(Flow flow, Ref<Turns> turns) {
    Ref<List<RemovedChanges>> later =
        remove(flow, "later", turns.map(it -> it.waiting().stream().skip(1).toList()));
    return flow.<Turns>loop(
            "turn",
            turns,
            (turn, before) -> {
              Ref<JobState> next = before.map(it -> it.waiting().getFirst());
              RemovedChanges.bringBack(
                  turn, policy.build(), next.map(JobState::job).zip(later, RemovedChanges::of));
              Ref<JobState> checked = policy.check(turn, next);
              Ref<List<JobState>> failed =
                  checked.map(it -> it.accepted() ? List.of() : List.of(it));
              return before.zip(checked, remove(turn, "failed", failed), Turns::after);
            })
        .until(it -> it.waiting().isEmpty())
        .maxRounds(mostAtOnce);
  }

  private Ref<List<RemovedChanges>> remove(Flow flow, String id, Ref<List<JobState>> states) {
    return RemovedChanges.remove(
        flow, id, policy.build(), states.map(all -> all.stream().map(JobState::job).toList()));
  }

  private static List<JobState> only(List<JobState> states, Predicate<JobState> test) {
    return states.stream().filter(test).toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
