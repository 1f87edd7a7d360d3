package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.internal.Reviews;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import java.util.List;

/** The agents' part of a job: develop, review, and at most one fix. */
record Craft(
    PlaybookSettings settings,
    Ref<PlaybookSettings.Project> project,
    Ref<Backlog> backlog,
    Tree tree) {
  /** A failure on the way is the job's alone. */
  Ref<Work> work(Flow flow, Ref<Job> job) {
    return job.zip(
        flow.<Work>attempt("work", each -> fixOnce(each, review(each, develop(each, job)))),
        Work::of);
  }

  /** Reviews the job's diff, unless it is the one that was reviewed already. */
  Ref<Work> review(Flow flow, Ref<Work> work) {
    Ref<Work> seen = work.zip(tree.diff(flow, work.map(Work::job)), Work::seeing);
    return flow.branch(
        "unreviewed",
        seen.map(Work::needsReview),
        due ->
            seen.zip(
                Reviews.of(due, "review", TaskReview.class, seen.map(Work::diff))
                    .role("reviewer")
                    .prompt(settings.texts().prompt(Reviews.PROMPT, "build/review"))
                    .with("task", seen.map(it -> it.job().text()))
                    .with("documents", backlog.map(Backlog::documents))
                    .timeout(settings.timeBudget()),
                Work::reviewed),
        reviewed -> seen);
  }

  /** Has a P0, an incomplete task or red checks mended, if the job has had no fix yet. */
  Ref<Work> fixOnce(Flow flow, Ref<Work> work) {
    return flow.branch(
        "faulty",
        work.map(Work::needsFix),
        faulty -> {
          Ref<Handoff> fix =
              implementer(faulty, "fix", work.map(Work::job))
                  .with("diff so far", work.map(it -> it.diff().patch()))
                  .with(
                      "review",
                      work.map(it -> it.review().filter(review -> !review.objections().isEmpty())))
                  .with("failed checks", work.map(it -> it.checks().map(CheckRun::failed)));
          return review(faulty, work.zip(fix, (it, answer) -> it.mended(answer.given(List.of()))));
        },
        sound -> work);
  }

  private Ref<Work> develop(Flow flow, Ref<Job> job) {
    var lessons = Memory.recall(flow, job.map(it -> it.text() + "\n" + it.scope().paths()));
    Ref<Handoff> handoff = implementer(flow, "develop", job).with("lessons", lessons);
    return job.zip(handoff.zip(lessons, Handoff::given), Work::of);
  }

  private AgentStep<Handoff> implementer(Flow flow, String id, Ref<Job> job) {
    return settings
        .writer(flow, id, Handoff.class, project, job.map(Job::scope))
        .prompt(settings.texts().prompt("build/" + id, "build/terms", Memory.PROMPT))
        .with("task", job.map(Job::text))
        .with("task list", backlog.map(Backlog::path))
        .with("documents", backlog.map(Backlog::documents));
  }
}
