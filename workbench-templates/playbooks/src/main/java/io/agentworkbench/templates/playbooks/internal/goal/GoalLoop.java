package io.agentworkbench.templates.playbooks.internal.goal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.internal.CheckRun;
import io.agentworkbench.templates.blocks.internal.Checks;
import io.agentworkbench.templates.blocks.internal.Diff;
import io.agentworkbench.templates.blocks.internal.DryRuns;
import io.agentworkbench.templates.blocks.internal.Finding;
import io.agentworkbench.templates.blocks.internal.FixLoop;
import io.agentworkbench.templates.blocks.internal.Review;
import io.agentworkbench.templates.blocks.internal.Reviews;
import io.agentworkbench.templates.playbooks.Goal;
import io.agentworkbench.templates.playbooks.GoalResult;
import io.agentworkbench.templates.playbooks.internal.Kit;
import io.agentworkbench.workspace.PathPatterns;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Work, review, and back to work while there are findings. */
public record GoalLoop(Kit kit, int maxRounds) {
  /** Commits are allowed. The settings of the next review are not the author's to change. */
  private static final List<String> WRITABLE =
      Stream.concat(Stream.of("**", ".git/HEAD"), Kit.SETTINGS.stream().map(path -> "!" + path))
          .toList();

  private record State(AgentCall author, Diff diff, Examination found) {}

  public Ref<GoalResult> pursue(Flow flow, Ref<String> goal) {
    Ref<String> start = Diff.mark(flow, "start");
    Ref<Boolean> dryRun = DryRuns.isOne(flow);

    flow.phase("Work");
    AgentStep<String> work = author(flow, "work").with("goal", goal);

    flow.phase("Review");
    Ref<Diff> diff = Diff.since(flow, "diff", start);
    Ref<Examination> first = examine(flow, goal, diff, Ref.of(List.of()));
    Ref<State> last =
        FixLoop.run(
            flow,
            "again",
            work.call().zip(diff, first, State::new),
            state -> !state.found().sendsBack(),
            Ref.of(maxRounds),
            (round, state) -> fix(round, goal, start, state));

    return flow.branch(
        "result",
        dryRun,
        dry -> Ref.of(new GoalResult(GoalResult.Status.NOT_REVIEWED, "This was a dry run.")),
        real -> accept(real, last.map(State::found)));
  }

  public Ref<GoalResult> reviewOnce(Flow flow, Ref<Goal.Attempt> attempt) {
    Ref<Diff> diff = attempt.map(it -> new Diff("", it.changes()));
    return accept(flow, examine(flow, attempt.map(Goal.Attempt::goal), diff, Ref.of(List.of())))
        .zip(diff, GoalLoop::namingChangedSettings);
  }

  /** Outside the engine nothing keeps the author from them, and people have to edit them too. */
  private static GoalResult namingChangedSettings(GoalResult result, Diff diff) {
    List<String> changed = diff.only(PathPatterns.of(Kit.SETTINGS)::contains).paths();
    return changed.isEmpty()
        ? result
        : new GoalResult(
            result.status(),
            "The settings that this review ran with have changed since the goal was set. Make sure that you want that: %s\n%s"
                .formatted(String.join(", ", changed), result.detail()));
  }

  private Ref<State> fix(Flow round, Ref<String> goal, Ref<String> start, Ref<State> state) {
    Ref<Examination> found = state.map(State::found);
    AgentStep<String> fix =
        author(round, "fix")
            .continuing(state.map(State::author))
            .with("goal", goal)
            .with("findings", found.map(it -> it.judgement().evidence()));
    Ref<Diff> diff = Diff.since(round, "diff", start);
    // Asking again about the same tree would cost money, and could only pass by luck.
    Ref<Examination> now =
        round
            .when(
                "edited",
                diff.zip(state, (after, before) -> !after.equals(before.diff())),
                edited -> examine(edited, goal, diff, found.map(Examination::blockers)))
            .zip(found, Optional::orElse);
    return fix.call().zip(diff, now, State::new);
  }

  private AgentStep<String> author(Flow flow, String id) {
    return flow.agent(id)
        .role("implementer")
        .prompt(kit.texts().prompt("goal/" + id))
        .mayWrite(Ref.of(WRITABLE))
        .mayRun(Ref.of(kit.checks()))
        .timeout(kit.timeBudget());
  }

  private Ref<Examination> examine(
      Flow flow, Ref<String> goal, Ref<Diff> diff, Ref<List<Finding>> earlier) {
    return flow.when(
            "changed",
            diff.map(it -> !it.files().isEmpty()),
            changed -> {
              Ref<List<CheckRun.Result>> failed =
                  kit.checks().isEmpty()
                      ? Ref.of(List.of())
                      : Checks.run(changed, "checks", Ref.of(kit.checks()))
                          .timeout(kit.timeBudget())
                          .map(CheckRun::failed);
              Ref<Review> review =
                  Reviews.of(changed, "review", Review.class, diff)
                      .role("reviewer")
                      .prompt(kit.texts().prompt(Reviews.PROMPT, "goal/review"))
                      .with("goal", goal)
                      .with("failed checks", failed)
                      .with("earlier findings", earlier)
                      .timeout(kit.timeBudget());
              changed.artifact("review.json", review);
              return failed.zip(review.map(Optional::of), Examination::new);
            })
        .map(found -> found.orElse(Examination.NO_CHANGES));
  }

  private static Ref<GoalResult> accept(Flow flow, Ref<Examination> found) {
    Ref<Judgement> judgement = found.map(Examination::judgement);
    flow.gate("reviewed").judge("the review is clean", judgement);
    return judgement.map(it -> new GoalResult(GoalResult.Status.CLEAN, it.evidence()));
  }
}
