package io.agentworkbench.templates.develop.internal.policy;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.AcceptanceReport;
import io.agentworkbench.templates.blocks.Checklist;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.develop.answers.CodeReview;
import io.agentworkbench.templates.develop.answers.Criterion;
import io.agentworkbench.templates.develop.answers.Ruling;
import io.agentworkbench.templates.develop.internal.state.Capture;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The rules of the gate. A task passes only if each of them does. */
public enum Rule {
  CRITERIA("Functional", "acceptance criteria are met"),
  CHECKS("Functional", "checks are green on the final tree"),
  TRIED("Functional", "the product works when it is tried"),
  REVIEWS("Code", "reviews are complete"),
  WALKTHROUGH("Code", "the walkthrough is true to the change"),
  FINDINGS("Code", "no P0 or P1 is open"),
  DECISIONS("Product", "product decisions are made"),
  VISUAL("Visual", "the pages match their references");

  private final String area;
  private final String title;

  Rule(String area, String title) {
    this.area = area;
    this.title = title;
  }

  /** What one rule makes of a task. */
  public record Row(String area, String title, Judgement judgement) {}

  /** The judgement of each of these rules, and then of the host's own. */
  public static List<Row> judgeAll(Task task) {
    return Stream.concat(
            Stream.of(values()).map(rule -> new Row(rule.area, rule.title, rule.judge(task))),
            task.contract().yardsticks().furtherRules().stream()
                .map(title -> new Row("Project", title, further(title, task))))
        .toList();
  }

  /** The judgement of one of the host's own rules. */
  public static Judgement further(String title, Task task) {
    return Needs.change(task.contract())
        ? task.results().furtherRules().getOrDefault(title, Judgement.unchecked("not judged yet"))
        : Judgement.notNeeded();
  }

  public String title() {
    return title;
  }

  public Judgement judge(Task task) {
    return switch (this) {
      case CRITERIA -> criteria(task);
      case CHECKS -> checks(task);
      case TRIED -> tried(task);
      case REVIEWS -> reviews(task);
      case WALKTHROUGH -> Handoffs.truthful(task);
      case FINDINGS -> findings(task);
      case DECISIONS -> decisions(task);
      case VISUAL -> visual(task);
    };
  }

  private static Judgement criteria(Task task) {
    if (Needs.change(task.contract())
        && task.results().evidence().filter(seen -> !seen.diff().files().isEmpty()).isEmpty()) {
      return Judgement.unchecked("the task was to change files, and none has changed");
    }
    List<Criterion> judged = Criteria.judged(task);
    List<Criterion> unmet = Criteria.unmet(task);
    if (!unmet.isEmpty()) {
      return Judgement.fail("not met: " + describe(unmet));
    }
    List<Criterion> unchecked =
        judged.stream().filter(each -> each.result() == Criterion.Result.COULD_NOT_CHECK).toList();
    if (!unchecked.isEmpty()) {
      return Judgement.unchecked("could not be checked: " + describe(unchecked));
    }
    if (!Criteria.allJudged(task.contract(), judged).passed()) {
      return Judgement.unchecked("not every criterion was judged");
    }

    List<String> superseded = task.contract().supersededCriteria();
    return Judgement.pass(
        Criteria.ids(task.contract()).stream()
                .filter(id -> !superseded.contains(id))
                .collect(joining(", "))
            + " met"
            + (superseded.isEmpty() ? "" : "; " + String.join(", ", superseded) + " superseded"));
  }

  private static Judgement checks(Task task) {
    if (!Needs.checks(task.contract())) {
      return Judgement.notNeeded();
    }
    Judgement measured =
        task.results()
            .evidence()
            .filter(seen -> !task.results().outdated())
            .map(Evidence::judgement)
            .orElse(Judgement.unchecked("not run yet"));
    return task.contract()
        .yardsticks()
        .checksWaivedBy()
        .filter(by -> measured.passed())
        .map(by -> Judgement.pass("there are none; " + by + " chose to go on without"))
        .orElse(measured);
  }

  private static Judgement tried(Task task) {
    List<String> ids = Criteria.toTry(task.contract()).stream().map(Checklist.Item::id).toList();
    if (ids.isEmpty()) {
      return Judgement.notNeeded();
    }
    return task.results()
        .tried()
        .filter(report -> !task.results().outdated())
        .map(AcceptanceReport::judgement)
        .orElse(
            Judgement.unchecked(
                "nobody has tried %s in the running product. That takes green checks, no open finding, and 'server' or 'program' under 'acceptance' in .agents/workbench.yaml"
                    .formatted(String.join(", ", ids))));
  }

  private static Judgement reviews(Task task) {
    if (Needs.furtherReviews(task)) {
      for (String role : task.contract().yardsticks().furtherReviewers()) {
        if (Optional.ofNullable(task.results().furtherReviews().get(role))
            .filter(review -> review.covers(task.diff()))
            .isEmpty()) {
          return Judgement.unchecked("the final tree has not been reviewed by " + role);
        }
      }
    }
    if (!Needs.review(task)) {
      return Needs.furtherReviews(task)
          ? Judgement.pass(
              "reviewed by " + String.join(", ", task.contract().yardsticks().furtherReviewers()))
          : Judgement.notNeeded();
    }
    if (task.results().evidence().filter(seen -> seen.diff().files().isEmpty()).isPresent()) {
      return Judgement.unchecked("there is nothing to review");
    }
    if (task.results().review().filter(review -> review.covers(task.diff())).isEmpty()) {
      return Judgement.unchecked("the final tree has not been reviewed");
    }
    Opinion<CodeReview> primary = task.results().review().orElseThrow();
    if (!Families.independent(primary.call(), Families.authors(task))) {
      return Judgement.fail(
          "the reviewer is not known to be of another family than the implementer");
    }
    if (Needs.secondaryReviewStill(task)) {
      return Judgement.unchecked("the secondary review has not run");
    }
    if (Needs.testerStill(task)) {
      return Judgement.unchecked("the tester has not run");
    }
    return primary.answer().coverage(task.diff());
  }

  private static Judgement findings(Task task) {
    List<Point> open = task.results().findings().open();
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
        task.contract().decisions().stream()
            .filter(Decision::awaitsUser)
            .map(Decision::id)
            .collect(joining(", "));
    return pending.isEmpty()
        ? Judgement.pass("none pending")
        : Judgement.fail("pending: " + pending);
  }

  private static Judgement visual(Task task) {
    if (!Needs.browser(task.contract())) {
      return Judgement.notNeeded();
    }
    if (task.results().captures().isEmpty()) {
      return Judgement.unchecked("NOT VERIFIED: nothing has been captured");
    }
    Capture last = task.results().captures().getLast();
    if (!last.verified()) {
      return Judgement.unchecked("NOT VERIFIED: " + last.problem());
    }
    String figures =
        last.screens().stream()
                .map(screen -> screen.screen() + " differs in " + percent(screen.difference()))
                .collect(joining(", "))
            + " of its pixels; "
            + percent(task.contract().yardsticks().visualTolerance())
            + " may";
    return last.mismatches(task.contract().yardsticks().visualTolerance())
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
