package io.agentworkbench.templates.playbooks.internal.goal;

import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.Change;
import io.agentworkbench.templates.blocks.Checks;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Inspection;
import io.agentworkbench.templates.blocks.Repair;
import io.agentworkbench.templates.blocks.Review;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.internal.StepSkills;
import io.agentworkbench.templates.playbooks.Goal;
import io.agentworkbench.templates.playbooks.GoalResult;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Work, review, and back to work while there are findings. */
public record GoalLoop(PlaybookSettings settings, int maxRounds) {
  /** Commits are allowed. */
  private static final List<String> WRITABLE = List.of("**", ".git/HEAD");

  public Ref<GoalResult> pursue(Flow flow, Ref<String> goal) {
    flow.phase("Work");
    Ref<StepSkills> skills = settings.skills(flow);
    Change change = Change.begin(flow, checks()).within(Ref.of(WRITABLE));
    Repair repair =
        Repair.of(change, review(goal, skills))
            .maxRounds(maxRounds)
            .fixPrompt(settings.texts().prompt("goal/fix"));
    Consumer<AgentStep<?>> author =
        agent ->
            agent
                .role("implementer")
                .skills(skills.map(all -> all.of("goal/work")))
                .with("goal", goal)
                .timeout(settings.timeBudget());
    Ref<Inspection> accepted = repair.run(flow, settings.texts().prompt("goal/work"), author);
    flow.phase("Deliver");
    return repair
        .after(accepted)
        .deliver(flow, settings.texts().prompt("blocks/merge"), author)
        .zip(accepted, Optional::orElse)
        .map(GoalLoop::result);
  }

  public Ref<GoalResult> reviewOnce(Flow flow, Ref<Goal.Attempt> attempt) {
    Ref<Evidence> evidence = OutsideChange.measure(flow, attempt, checks(), settings);
    Ref<Inspection> found =
        Inspection.of(
            flow,
            evidence.map(Evidence::apartFromTests),
            review(attempt.map(Goal.Attempt::goal), settings.skills(flow)));
    // Nobody is there to ask, so a doubt closes the gate.
    flow.gate("reviewed")
        .judge("the checks pass and the review is clean", found.map(Inspection::judgement))
        .judge(
            "no test is lost or rewritten",
            evidence.map(it -> OutsideChange.judgement(it.tests())));
    return found.map(it -> namingChangedSettings(result(it), it.evidence().diff()));
  }

  private Checks checks() {
    return settings.applyTo(Checks.optional(settings.checks().toArray(String[]::new)));
  }

  private Review<ReviewAnswer> review(Ref<String> goal, Ref<StepSkills> skills) {
    return Review.by("reviewer")
        .prompt(settings.texts().prompt("shared/review", "goal/review"))
        .against(goal)
        .configure(
            reviewer ->
                reviewer
                    .skills(skills.map(all -> all.of("goal/review")))
                    .timeout(settings.timeBudget()));
  }

  /** Only a dry run gets past the gate without a pass. */
  private static GoalResult result(Inspection found) {
    Judgement judgement = found.judgement();
    return new GoalResult(
        judgement.passed() ? GoalResult.Status.CLEAN : GoalResult.Status.NOT_REVIEWED,
        judgement.evidence());
  }

  /** Outside the engine nothing keeps the author from them, and people have to edit them too. */
  private static GoalResult namingChangedSettings(GoalResult result, Diff diff) {
    List<String> changed = diff.only(PathPatterns.of(PlaybookSettings.FILES)::contains).paths();
    return changed.isEmpty()
        ? result
        : new GoalResult(
            result.status(),
            "The settings that this review ran with have changed since the goal was set. Make sure that you want that: %s\n%s"
                .formatted(String.join(", ", changed), result.detail()));
  }
}
