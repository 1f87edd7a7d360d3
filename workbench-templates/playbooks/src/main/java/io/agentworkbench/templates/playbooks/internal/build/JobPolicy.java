package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Answered;
import io.agentworkbench.Body;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.RepairPolicy;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.internal.Disputes;
import io.agentworkbench.templates.playbooks.internal.Briefing;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.List;
import java.util.function.Function;

/**
 * How a job is developed, reviewed and mended. It gets one fix: for a P0, for a review that finds
 * it incomplete, or for red checks.
 *
 * @param whole the change of the whole build
 * @param excused the failures that the user lets stay
 * @param build as in {@link Checkpoint#build}
 */
record JobPolicy(
    Briefing briefing,
    Ref<Backlog> backlog,
    Change whole,
    Ref<List<String>> excused,
    Ref<String> build,
    Ref<Casting> casting)
    implements RepairPolicy<JobState> {

  /**
   * All that can be done beside other jobs, which is all but the checks. A failure is the job's
   * alone.
   */
  Ref<JobState> write(Flow flow, Ref<Job> job) {
    return attempt(
        flow,
        job,
        each ->
            each.update(
                "faulty",
                lookAndReview(each, develop(each, job)),
                this::sendsBack,
                (faulty, state) -> review(faulty, seen(faulty, mend(faulty, state)))));
  }

  /**
   * Has the job checked, and mended if it still has its fix. No other job may be unchecked in the
   * tree.
   */
  Ref<JobState> check(Flow flow, Ref<JobState> state) {
    // A resume may have tried a step again whose job had since left the tree, hence the last look.
    return attempt(
        flow,
        state.map(JobState::job),
        each -> look(each, Repair.rounds(each, state, this, Ref.of(1)), "last"));
  }

  /** Reviews the job's diff as it is now, unless that is the one that was reviewed already. */
  Ref<JobState> lookAndReview(Flow flow, Ref<JobState> state) {
    return review(flow, look(flow, state, "now"));
  }

  static Ref<JobState> attempt(Flow flow, Ref<Job> job, Body<JobState> body) {
    return job.zip(flow.attempt("work", body), JobState::of);
  }

  /** What has changed since an accepted tree, and may be written in this scope. */
  Change change(Ref<String> base, Ref<Scope> scope) {
    return Change.since(base, whole.checks())
        .withBaseline(whole.baseline())
        .excusing(excused)
        .leavingDoubts()
        .within(scope.map(Scope::grant));
  }

  @Override
  public Change change(Ref<JobState> state) {
    return change(state.map(JobState::base), state.map(it -> it.job().scope()));
  }

  @Override
  public Ref<JobState> judge(Flow flow, Ref<JobState> state, Ref<Evidence> evidence) {
    blockOnStrays(flow, evidence);
    return review(flow, state.zip(evidence, JobState::measured));
  }

  /** Removing the job would not undo them, and the next job would be accepted on top of them. */
  static void blockOnStrays(Flow flow, Ref<Evidence> evidence) {
    flow.blockIf("strays", evidence, it -> !it.strays().isEmpty(), it -> it.judgement().evidence());
  }

  @Override
  public boolean sendsBack(JobState state) {
    return state.needsFix();
  }

  @Override
  public Ref<JobState> mend(Flow flow, Ref<JobState> state) {
    Ref<ImplementerAnswer> fix =
        undisputed(
            flow,
            scope ->
                implementer(scope, "fix", state.map(JobState::job))
                    .with("diff so far", state.map(it -> it.diff().patch()))
                    .with(
                        "review",
                        state.map(
                            it -> it.review().filter(review -> !review.objections().isEmpty())))
                    .with(
                        "failed checks",
                        state.map(
                            it ->
                                it.evidence()
                                    .flatMap(found -> CheckRun.text(found.checks().failed()))))
                    .with("objection", state.map(JobState::problem)));
    return rebased(flow, state.zip(fix, (it, answer) -> it.mended(answer.given(List.of()))));
  }

  private Ref<JobState> develop(Flow flow, Ref<Job> job) {
    var lessons = Memory.recall(flow, job.map(it -> it.text() + "\n" + it.scope().paths()));
    Ref<ImplementerAnswer> answer =
        undisputed(flow, scope -> implementer(scope, "develop", job).with("lessons", lessons));
    return job.zip(answer.zip(lessons, ImplementerAnswer::given), JobState::of);
  }

  private static Ref<ImplementerAnswer> undisputed(
      Flow flow, Function<Flow, AgentStep<ImplementerAnswer>> author) {
    return Disputes.settle(flow, author, ImplementerAnswer::dispute).map(Answered::value);
  }

  private Ref<JobState> look(Flow flow, Ref<JobState> state, String id) {
    return flow.group(id, now -> seen(now, rebased(now, state)));
  }

  private Ref<JobState> rebased(Flow flow, Ref<JobState> state) {
    return state.zip(Checkpoint.latestTree(flow, build), JobState::on);
  }

  private Ref<JobState> seen(Flow flow, Ref<JobState> state) {
    return state.zip(change(state).diff(flow, "diff"), JobState::seeing);
  }

  private Ref<JobState> review(Flow flow, Ref<JobState> state) {
    Review<TaskReview> review =
        about(state.map(JobState::job))
            .review(TaskReview.class, "reviewer", "build/review")
            .with("task", state.map(it -> it.job().text()))
            .with("documents", backlog.map(Backlog::documents));
    return flow.update(
        "unreviewed",
        state,
        JobState::needsReview,
        (due, it) ->
            it.zip(
                review.run(due, "review", it.map(JobState::diff)).map(Answered::value),
                JobState::reviewed));
  }

  private AgentStep<ImplementerAnswer> implementer(Flow flow, String id, Ref<Job> job) {
    AgentStep<ImplementerAnswer> agent =
        about(job)
            .agent(
                flow.agent(id, ImplementerAnswer.class),
                casting.zip(job, Casting::of),
                Casting.USUAL,
                "build/" + id,
                "build/terms",
                Memory.PROMPT);
    return whole
        .within(job.map(it -> it.scope().grant()))
        .author(agent)
        .with("task", job.map(Job::text))
        .with("task list", backlog.map(Backlog::path))
        .with("documents", backlog.map(Backlog::documents));
  }

  private Briefing about(Ref<Job> job) {
    return briefing.about(job.map(it -> it.scope().paths()));
  }
}
