package io.agentworkbench.templates.develop.internal.policy;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.develop.internal.answers.CodeReview;
import io.agentworkbench.templates.develop.internal.answers.Criterion;
import io.agentworkbench.templates.develop.internal.answers.Ruling;
import io.agentworkbench.templates.develop.internal.state.Capture;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Evidence;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The rules of the gate. A task passes only if each of them does. */
public enum Rule {
  CRITERIA("Functional", "acceptance criteria are met"),
  CHECKS("Functional", "checks are green on the final tree"),
  REVIEWS("Code", "reviews are complete"),
  FINDINGS("Code", "no P0 or P1 is open"),
  DECISIONS("Product", "product decisions are made"),
  VISUAL("Visual", "the pages match their references");

  /** The judgement of a rule that does not apply to the task. */
  public static final Judgement NOT_NEEDED = Judgement.pass("N/A");

  private final String area;
  private final String title;

  Rule(String area, String title) {
    this.area = area;
    this.title = title;
  }

  public static boolean allPass(Task task) {
    return Stream.of(values()).allMatch(rule -> rule.judge(task).passed());
  }

  public String area() {
    return area;
  }

  public String title() {
    return title;
  }

  public Judgement judge(Task task) {
    return switch (this) {
      case CRITERIA -> criteria(task);
      case CHECKS -> checks(task);
      case REVIEWS -> reviews(task);
      case FINDINGS -> findings(task);
      case DECISIONS -> decisions(task);
      case VISUAL -> visual(task);
    };
  }

  private static Judgement criteria(Task task) {
    if (Needs.change(task)
        && task.evidence().filter(seen -> !seen.diff().files().isEmpty()).isEmpty()) {
      return Judgement.unchecked("the task was to change files, and none has changed");
    }
    List<Criterion> judged = Criteria.judged(task);
    List<Criterion> unmet = Criteria.unmet(task);
    if (!unmet.isEmpty()) {
      return Judgement.fail("not met: " + describe(unmet));
    }
    List<Criterion> unchecked =
        judged.stream().filter(each -> each.result() != Criterion.Result.MET).toList();
    if (!unchecked.isEmpty()) {
      return Judgement.unchecked("could not be checked: " + describe(unchecked));
    }
    if (!Criteria.allJudged(task, judged).passed()) {
      return Judgement.unchecked("not every criterion was judged");
    }

    return Judgement.pass(String.join(", ", Criteria.ids(task)) + " met");
  }

  private static Judgement checks(Task task) {
    if (!Needs.checks(task)) {
      return NOT_NEEDED;
    }
    if (task.evidence().isEmpty()) {
      return Judgement.unchecked("not run yet");
    }
    Evidence evidence = task.evidence().get();
    if (task.checks().isEmpty() && task.checksWaivedBy().isPresent()) {
      return Judgement.pass(
          "there are none; " + task.checksWaivedBy().get() + " chose to go on without");
    }
    List<String> rewritten = Grants.rewritten(task);
    if (!rewritten.isEmpty()
        && evidence.checks().failed().isEmpty()
        && evidence.unattributed().isEmpty()) {
      return Judgement.unchecked(
          "the checks change "
              + String.join(", ", rewritten)
              + " each time, so none has seen the final tree. List build output under outputPaths, and start a new run");
    }
    return evidence.checks().tree().equals(evidence.diff().tree())
        ? evidence.checks().judgement()
        : Judgement.unchecked("the tree changed after the checks ran. Resume the run");
  }

  private static Judgement reviews(Task task) {
    List<String> unattributed = task.evidence().map(Evidence::unattributed).orElse(List.of());
    if (!unattributed.isEmpty()) {
      return Judgement.unchecked(
          "running the checks changed files that are not the task's: "
              + String.join(", ", unattributed)
              + ". Restore them or, if they are build output, list them under outputPaths and start a new run");
    }
    if (!Needs.review(task)) {
      return NOT_NEEDED;
    }
    if (task.evidence().filter(seen -> seen.diff().files().isEmpty()).isPresent()) {
      return Judgement.unchecked("there is nothing to review");
    }
    if (task.review().filter(review -> review.covers(task.diff())).isEmpty()) {
      return Judgement.unchecked("the final tree has not been reviewed");
    }
    Opinion<CodeReview> primary = task.review().orElseThrow();
    if (!Families.independent(primary.call(), Families.authors(task))) {
      return Judgement.fail(
          "the reviewer is not known to be of another family than the implementer");
    }
    if (Needs.secondaryReviewStill(task)) {
      return Judgement.unchecked("the secondary review has not run");
    }
    if (Needs.tester(task)
        && task.testReport().filter(tests -> tests.covers(task.diff())).isEmpty()) {
      return Judgement.unchecked("the tester has not run");
    }
    return primary.answer().coverage(task.diff());
  }

  private static Judgement findings(Task task) {
    List<Point> open = task.ledger().open();
    if (open.isEmpty()) {
      return Judgement.pass("none open");
    }
    return Judgement.fail(
        open.stream()
            .map(
                point ->
                    point.finding().headline()
                        + (point.ruled(Ruling.Result.UNSETTLED)
                            ? " (disputed, and unsettled)"
                            : ""))
            .collect(joining("; ")));
  }

  private static Judgement decisions(Task task) {
    String pending =
        task.decisions().stream()
            .filter(Decision::awaitsUser)
            .map(Decision::id)
            .collect(joining(", "));
    return pending.isEmpty()
        ? Judgement.pass("none pending")
        : Judgement.fail("pending: " + pending);
  }

  private static Judgement visual(Task task) {
    if (!Needs.browser(task)) {
      return NOT_NEEDED;
    }
    if (task.captures().isEmpty()) {
      return Judgement.unchecked("NOT VERIFIED: nothing has been captured");
    }
    Capture last = task.captures().getLast();
    if (!last.verified()) {
      return Judgement.unchecked("NOT VERIFIED: " + last.problem());
    }
    String figures =
        last.screens().stream()
                .map(screen -> screen.screen() + " differs in " + percent(screen.difference()))
                .collect(joining(", "))
            + " of its pixels; "
            + percent(task.visualTolerance())
            + " may";
    return last.mismatches(task.visualTolerance())
        ? Judgement.fail("MISMATCH: " + figures)
        : Judgement.pass("MATCH: " + figures);
  }

  /** A share as people read it. */
  public static String percent(double share) {
    return String.format(Locale.ROOT, "%.2f%%", share * 100);
  }

  private static String describe(List<Criterion> criteria) {
    return criteria.stream()
        .map(each -> each.id() + " (" + each.evidence() + ")")
        .collect(joining("; "));
  }
}
