package io.agentworkbench.templates.develop.internal.policy;

import static io.agentworkbench.templates.develop.internal.answers.Concern.CONCURRENCY_OR_TRANSACTIONS;
import static io.agentworkbench.templates.develop.internal.answers.Concern.CORE_CONTRACT;
import static io.agentworkbench.templates.develop.internal.answers.Concern.CROSS_MODULE;
import static io.agentworkbench.templates.develop.internal.answers.Concern.HIGH_RISK;
import static io.agentworkbench.templates.develop.internal.answers.Concern.MAJOR_ARCHITECTURE;
import static io.agentworkbench.templates.develop.internal.answers.Concern.MIGRATION;
import static io.agentworkbench.templates.develop.internal.answers.Concern.SECURITY;
import static io.agentworkbench.templates.develop.internal.answers.Concern.USER_VISIBLE_BEHAVIOUR;

import io.agentworkbench.templates.develop.internal.answers.Concern;
import io.agentworkbench.templates.develop.internal.answers.TaskType;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Which stages a task needs. */
public final class Needs {
  private static final int LARGE_FILES = 5;
  private static final int LARGE_LINES = 200;
  private static final int LONG_PLAN = 5;

  private Needs() {}

  /** Whether the task changes files, and does not only report. */
  public static boolean change(Task task) {
    return switch (task.type()) {
      case RESEARCH, PLAN, REVIEW, ISSUE -> false;
      case DEBUG, TEST, MIXED -> !task.brief().reportOnly();
      case IMPLEMENT, VISUAL_IMPLEMENTATION, DOCUMENTATION -> true;
    };
  }

  /** Whether Main makes the change itself. */
  public static boolean directWork(Task task) {
    return change(task) && task.level() != Level.L2;
  }

  public static boolean implementer(Task task) {
    return change(task) && task.level() == Level.L2;
  }

  public static boolean checks(Task task) {
    return change(task) ? task.level() != Level.L0 : task.type() == TaskType.TEST;
  }

  public static boolean baselineChecks(Task task) {
    return !task.setup().dryRun() && (diagnosis(task) || (change(task) && checks(task)));
  }

  /** Whether there is a diff to judge. A dry run has none, and goes through the reviews anyway. */
  public static boolean judging(Task task) {
    return task.setup().dryRun() || !task.diff().files().isEmpty();
  }

  public static boolean repoResearch(Task task) {
    boolean isTheTask =
        task.type() == TaskType.RESEARCH || (task.type() == TaskType.MIXED && !change(task));
    return !task.brief().repoResearch().isEmpty() || (isTheTask && !webResearch(task));
  }

  public static boolean webResearch(Task task) {
    return !task.brief().webResearch().isEmpty();
  }

  public static boolean diagnosis(Task task) {
    return task.type() == TaskType.DEBUG;
  }

  public static boolean plan(Task task) {
    return change(task)
        ? implementer(task)
        : Set.of(TaskType.PLAN, TaskType.ISSUE, TaskType.MIXED).contains(task.type());
  }

  /** Whether the plan is large or risky enough for a document, or is the deliverable. */
  public static boolean planDocument(Task task) {
    return task.plan().isPresent()
        && (!change(task)
            || large(task.brief().impact().files(), task.brief().impact().lines())
            || task.plan().get().steps().size() >= LONG_PLAN
            || task.concerns().stream().anyMatch(concern -> concern != USER_VISIBLE_BEHAVIOUR));
  }

  public static boolean expertPlanner(Task task) {
    return any(task, MAJOR_ARCHITECTURE);
  }

  public static boolean browser(Task task) {
    return change(task)
        && (task.type() == TaskType.VISUAL_IMPLEMENTATION || !task.screens().isEmpty());
  }

  public static boolean review(Task task) {
    return implementer(task) || task.type() == TaskType.REVIEW;
  }

  public static boolean tester(Task task) {
    return change(task)
        ? implementer(task) && any(task, HIGH_RISK, CROSS_MODULE, CORE_CONTRACT)
        : task.type() == TaskType.TEST;
  }

  /** Fix rounds are the primary's to review. Any other change of the code is a new delivery. */
  public static boolean secondaryReviewStill(Task task) {
    return secondaryReview(task)
        && task.secondaryReview()
            .filter(review -> review.round() > task.earlierReviews())
            .isEmpty();
  }

  private static boolean secondaryReview(Task task) {
    return review(task)
        && (any(task, SECURITY, MIGRATION, CONCURRENCY_OR_TRANSACTIONS, CORE_CONTRACT)
            || (any(task, CROSS_MODULE) && large(task.diff().files().size(), task.diff().lines()))
            || task.review().filter(review -> review.answer().seriousTestGap()).isPresent()
            || task.testReport().filter(report -> report.answer().seriousTestGap()).isPresent());
  }

  /** Whether there is something for a fix round to mend, and no dispute that rules one out. */
  public static boolean fix(Task task) {
    return !task.ledger().unsettled()
        && (!task.ledger().open().isEmpty()
            || !task.evidence().orElseThrow().checks().failed().isEmpty()
            || !Criteria.unmet(task).isEmpty());
  }

  private static boolean large(int files, int lines) {
    return files >= LARGE_FILES || lines >= LARGE_LINES;
  }

  private static boolean any(Task task, Concern... concerns) {
    return !Collections.disjoint(task.concerns(), List.of(concerns));
  }
}
