package io.agentworkbench.templates.develop.answers;

import io.agentworkbench.templates.blocks.Finding;
import java.util.List;

/**
 * The answers of agents for whom all goes well, to script them in a test. Each fills the fields
 * that a test seldom cares about. A task that is briefed with {@link #intake} has one criterion,
 * AC1.
 */
public final class UsualAnswers {
  private static final String FILLER = "As scripted.";
  private static final List<Criterion> MET =
      List.of(new Criterion("AC1", Criterion.Result.MET, FILLER));

  private UsualAnswers() {}

  /** For the step "intake": a change of this estimated size. One small file makes it L1. */
  public static Brief intake(int files, int lines, Concern... atStake) {
    return new Brief(
        FILLER,
        TaskType.IMPLEMENT,
        false,
        List.of(),
        List.of("The goal is reached."),
        "",
        List.of(),
        List.of(),
        List.of(),
        new Impact(false, files, lines, List.of(atStake)),
        false,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  /** For the step "change", in which Main makes an L0 or L1 change. */
  public static DirectChange change(String summary) {
    return new DirectChange(summary, MET, List.of(), List.of(), List.of());
  }

  /** For the step "plan". */
  public static Plan plan(String approach) {
    return new Plan(
        approach,
        List.of(),
        List.of(approach),
        List.of(),
        List.of(),
        FILLER,
        List.of(),
        List.of(),
        List.of());
  }

  /** For the steps "implement" and "fix". */
  public static Handoff handoff(String summary) {
    return new Handoff(
        Handoff.Status.DONE,
        summary,
        List.of(new Handoff.Trace("AC1", FILLER, FILLER)),
        List.of(),
        FILLER,
        List.of(),
        List.of(),
        new Handoff.Walkthrough(FILLER, FILLER, FILLER, FILLER, FILLER, List.of()),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  /** For the steps "review" and "secondary-review", which must name every changed file. */
  public static CodeReview review(List<String> files, Finding... findings) {
    return new CodeReview(
        FILLER,
        files,
        MET,
        List.of(findings),
        List.of(),
        List.of(),
        List.of(),
        false,
        List.of(),
        List.of());
  }

  /** For the step "test". */
  public static TestReport test(Finding... findings) {
    return new TestReport(FILLER, List.of(), List.of(), List.of(findings), false);
  }
}
