package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.playbooks.TaskResult;
import io.agentworkbench.templates.playbooks.internal.lessons.Learned;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One group of jobs. Their agents overlap; the checks wait for all of them, since a check beside a
 * half-written neighbour would say nothing. Work that is not accepted leaves the tree, so that it
 * cannot fail the checks of other tasks.
 */
record Group(Craft craft, int mostAtOnce) implements Stage<Progress, Progress> {
  /** Jobs that are checked one after another, and the changes that were taken out of the tree. */
  private record Turns(List<Work> waiting, List<Work> judged, List<Aside> asides) {
    static Turns over(List<Work> judged) {
      return new Turns(List.of(), judged, List.of());
    }

    Turns after(Work work, List<Aside> moved) {
      return new Turns(
          waiting.subList(1, waiting.size()), concat(judged, List.of(work)), concat(asides, moved));
    }
  }

  @Override
  public Ref<Progress> define(Flow flow, Ref<Progress> progress) {
    Tree tree = craft.tree();
    Ref<List<Job>> jobs = progress.map(it -> it.next(mostAtOnce));
    Ref<List<Work>> worked = flow.pipeline("tasks", jobs, craft::work).key(Job::key);
    Ref<List<Ending>> earlier = tree.earlier(flow, jobs);
    Ref<List<Work>> fresh =
        worked.zip(
            earlier,
            (all, done) ->
                only(
                    all, work -> done.stream().noneMatch(it -> it.key().equals(work.job().key()))));

    // Agents that overlap are held only to the union of their files, so one may have written in
    // another's after its review.
    Ref<List<Work>> seen =
        flow.pipeline("confirm", fresh, this::confirm).key(work -> work.job().key());
    Ref<List<Work>> unsound = seen.map(all -> only(all, work -> !work.sound()));
    Ref<List<Aside>> dropped = tree.setAside(flow, "failed", unsound.map(Group::jobs));
    Ref<Turns> checked = check(flow, seen.map(all -> only(all, Work::sound)));

    Ref<List<Work>> all = unsound.zip(checked.map(Turns::judged), Group::concat);
    Ref<List<Work>> accepted = all.map(works -> only(works, Work::accepted));
    Memory.save(
        flow,
        accepted.map(
            works ->
                Learned.of(works.stream().flatMap(work -> work.handoff().learned().stream()))));
    Ref<List<Ending>> ended =
        all.zip(dropped.zip(checked.map(Turns::asides), Group::concat), Group::failures)
            .zip(tree.tick(flow, accepted), Group::concat);
    return progress.zip(all, ended.zip(earlier, Group::concat), Progress::after);
  }

  private Ref<Work> confirm(Flow flow, Ref<Work> work) {
    return flow.branch(
        "sound",
        work.map(Work::sound),
        sound -> attempt(sound, work, each -> craft.review(each, work)),
        failed -> work);
  }

  /** One run of the checks serves all if it is green. If not, each job faces them by itself. */
  private Ref<Turns> check(Flow flow, Ref<List<Work>> works) {
    Ref<Optional<CheckRun>> green =
        flow.<Outcome<CheckRun>>when(
                "together",
                works.map(all -> all.size() > 1),
                several ->
                    several.attempt(
                        "try", each -> craft.settings().check(each, "checks", craft.project())))
            .map(run -> run.flatMap(Outcome::value).filter(it -> it.judgement().passed()));
    return flow.branch(
        "accept",
        green.map(Optional::isPresent),
        passed ->
            works.zip(
                green,
                (all, run) ->
                    Turns.over(all.stream().map(work -> work.checked(run.orElseThrow())).toList())),
        apart -> {
          Ref<List<Aside>> later =
              craft
                  .tree()
                  .setAside(apart, "later", works.map(all -> jobs(all.stream().skip(1).toList())));
          return apart
              .<Turns>loop(
                  "turn",
                  works.map(all -> new Turns(all, List.of(), List.of())),
                  (turn, turns) -> turn(turn, turns, later))
              .until(turns -> turns.waiting().isEmpty())
              .maxRounds(mostAtOnce);
        });
  }

  private Ref<Turns> turn(Flow flow, Ref<Turns> turns, Ref<List<Aside>> later) {
    Ref<Work> next = turns.map(it -> it.waiting().getFirst());
    craft.tree().bringBack(flow, next.map(Work::job), later);
    Ref<Work> work =
        attempt(
            flow,
            next,
            each -> checked(each, "again", craft.fixOnce(each, checked(each, "first", next))));
    Ref<List<Aside>> moved =
        craft
            .tree()
            .setAside(
                flow, "failed", work.map(it -> it.accepted() ? List.of() : List.of(it.job())));
    return turns.zip(work, moved, Turns::after);
  }

  private Ref<Work> checked(Flow flow, String id, Ref<Work> work) {
    return flow.branch(
        id,
        work.map(it -> it.sound() && it.checks().isEmpty()),
        due -> work.zip(craft.settings().check(due, "checks", craft.project()), Work::checked),
        settled -> work);
  }

  private static Ref<Work> attempt(Flow flow, Ref<Work> work, Body<Work> body) {
    return work.map(Work::job).zip(flow.attempt("try", body), Work::of);
  }

  private static List<Ending> failures(List<Work> works, List<Aside> asides) {
    return only(works, work -> !work.accepted() && !work.needsFiles()).stream()
        .map(
            work ->
                Ending.of(
                    work.job(),
                    TaskResult.Status.FAILED,
                    work.problem().orElse("it was not checked").replaceFirst("\\.?\\s*$", ".")
                        + Aside.of(work.job(), asides).note()))
        .toList();
  }

  private static List<Job> jobs(List<Work> works) {
    return works.stream().map(Work::job).toList();
  }

  private static List<Work> only(List<Work> works, Predicate<Work> test) {
    return works.stream().filter(test).toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
