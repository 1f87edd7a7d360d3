package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.Answered;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.RepairPolicy;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.TestEvidence;
import io.agentworkbench.templates.blocks.internal.Disputes;
import io.agentworkbench.templates.playbooks.internal.Scope;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Asks once about the tests that the tasks have lost or rewritten, and only then ticks their boxes.
 * Later tasks rest on them, so a refusal goes to an implementer, and takes nothing out of the tree.
 *
 * @param doubted the results of the jobs that have left doubts
 */
record DoubtedTasks(JobPolicy build, Ref<List<Job>> jobs, Ref<List<JobResult>> doubted)
    implements RepairPolicy<DoubtedTasks.State> {
  private static final int MAX_ROUNDS = 2;

  /**
   * Where the question stands.
   *
   * @param unseen the jobs' doubts, until a person has been shown them
   * @param review of the mended change
   */
  record State(
      List<TestEvidence.Doubt> unseen,
      Optional<Evidence> evidence,
      Optional<ReviewAnswer> review,
      boolean mended) {
    Evidence found() {
      return evidence.orElseThrow();
    }

    List<Finding> blockers() {
      return review.map(ReviewAnswer::blockers).orElse(List.of());
    }
  }

  /** Blocks the run unless the doubts are accepted or mended. */
  void settle(Flow flow) {
    Ref<State> open =
        doubted.map(
            all ->
                new State(
                    all.stream().flatMap(it -> it.doubts().stream()).toList(),
                    Optional.empty(),
                    Optional.empty(),
                    false));
    Ref<State> last = Repair.rounds(flow, open, this, Ref.of(MAX_ROUNDS));
    flow.gate("tests-kept")
        .judge(
            "the checks pass, with no doubt about their tests",
            last.map(it -> it.found().judgement()))
        .judge(
            "no finding is open",
            last.map(
                it ->
                    it.blockers().isEmpty()
                        ? Judgement.pass("none")
                        : Judgement.fail(
                            it.blockers().stream()
                                .map(Finding::headline)
                                .collect(Collectors.joining("; ")))));
    Checkpoint.tickDoubted(flow, build.build(), build.backlog(), jobs, doubted);
  }

  @Override
  public Change change(Ref<State> state) {
    return build.whole().withDoubts(state.map(State::unseen));
  }

  @Override
  public Ref<State> judge(Flow flow, Ref<State> state, Ref<Evidence> evidence) {
    Review<ReviewAnswer> review =
        Review.by("reviewer")
            .prompt(build.briefing().settings().texts().prompt("shared/review"))
            .with("task list", build.backlog().map(Backlog::path))
            .with(
                "what had to be mended",
                state.map(it -> it.evidence().map(found -> found.judgement().evidence())))
            .configure(agent -> agent.timeout(build.briefing().settings().timeBudget()));
    Ref<Optional<ReviewAnswer>> answer =
        flow.when(
            "was-mended",
            state.map(State::mended),
            mended ->
                review.run(mended, "review", evidence.map(Evidence::diff)).map(Answered::value));
    return state.zip(
        evidence,
        answer,
        (it, found, reviewed) ->
            new State(
                found.tests().doubts().isEmpty() ? it.unseen() : List.of(),
                Optional.of(found),
                reviewed,
                it.mended()));
  }

  @Override
  public boolean sendsBack(State state) {
    return !state.found().checks().failed().isEmpty() || !state.blockers().isEmpty();
  }

  @Override
  public Ref<State> mend(Flow flow, Ref<State> state) {
    Ref<List<String>> grant =
        build
            .backlog()
            .zip(
                jobs,
                (list, all) ->
                    Scope.of(
                            all.stream().flatMap(job -> job.scope().paths().stream()).toList(),
                            list.offLimits())
                        .grant());
    Disputes.settle(
        flow,
        scope ->
            build
                .whole()
                .within(grant)
                .author(
                    build
                        .briefing()
                        .agent(scope.agent("mend"), "implementer", "build/mend", "shared/dispute"))
                .with("task list", build.backlog().map(Backlog::path))
                .with("verdict of the checks", state.map(it -> it.found().judgement().evidence()))
                .with("failed checks", state.map(it -> CheckRun.text(it.found().checks().failed())))
                .with("findings", state.map(State::blockers)),
        Disputes::in);
    return state.map(it -> new State(it.unseen(), it.evidence(), it.review(), true));
  }
}
