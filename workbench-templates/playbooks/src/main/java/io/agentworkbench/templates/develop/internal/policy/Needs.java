package io.agentworkbench.templates.develop.internal.policy;

import static io.agentworkbench.templates.develop.answers.Concern.CONCURRENCY_OR_TRANSACTIONS;
import static io.agentworkbench.templates.develop.answers.Concern.CORE_CONTRACT;
import static io.agentworkbench.templates.develop.answers.Concern.CROSS_MODULE;
import static io.agentworkbench.templates.develop.answers.Concern.HIGH_RISK;
import static io.agentworkbench.templates.develop.answers.Concern.MAJOR_ARCHITECTURE;
import static io.agentworkbench.templates.develop.answers.Concern.MIGRATION;
import static io.agentworkbench.templates.develop.answers.Concern.SECURITY;
import static io.agentworkbench.templates.develop.answers.Concern.USER_VISIBLE_BEHAVIOUR;

import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.develop.answers.TaskType;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Results;
import io.agentworkbench.templates.develop.internal.state.Stakes;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Set;

/** Which stages a task needs. */
public final class Needs {
  private static final int LARGE_FILES = 5;
  private static final int LARGE_LINES = 200;
  private static final int LONG_PLAN = 5;

  private Needs() {}

  /** Whether the task changes files, and does not only report. */
  public static boolean change(Contract contract) {
    return switch (contract.type()) {
      case RESEARCH, PLAN, REVIEW, ISSUE -> false;
      case DEBUG, TEST, MIXED -> !contract.brief().reportOnly();
      case IMPLEMENT, VISUAL_IMPLEMENTATION, DOCUMENTATION -> true;
    };
  }

  /** Whether Main makes the change itself. */
  public static boolean directWork(Contract contract) {
    return change(contract) && contract.level() != Level.L2;
  }

  /** Whether it is an L2 change, which gets a plan, an implementer and fix rounds. */
  public static boolean fullProcess(Contract contract) {
    return change(contract) && contract.level() == Level.L2;
  }

  public static boolean checks(Contract contract) {
    return change(contract) ? contract.level() != Level.L0 : contract.type() == TaskType.TEST;
  }

  /** Once an agent has been let to write, there is no untouched tree to run them on. */
  public static boolean baselineChecks(Contract contract) {
    return contract.yardsticks().baselineDue()
        && contract.scope().start().isEmpty()
        && (diagnosis(contract) || (change(contract) && checks(contract)));
  }

  public static boolean research(Contract contract) {
    return repoResearch(contract) || webResearch(contract);
  }

  public static boolean repoResearch(Contract contract) {
    boolean isTheTask =
        contract.type() == TaskType.RESEARCH
            || (contract.type() == TaskType.MIXED && !change(contract));
    return !contract.brief().repoResearch().isEmpty() || (isTheTask && !webResearch(contract));
  }

  public static boolean webResearch(Contract contract) {
    return !contract.brief().webResearch().isEmpty();
  }

  public static boolean diagnosis(Contract contract) {
    return contract.type() == TaskType.DEBUG;
  }

  public static boolean newPlan(Task task) {
    Contract contract = task.contract();
    return task.workIsDue()
        && (change(contract)
            ? fullProcess(contract) && !contract.amending()
            : Set.of(TaskType.PLAN, TaskType.ISSUE, TaskType.MIXED).contains(contract.type()));
  }

  public static boolean newImplementation(Task task) {
    return task.workIsDue() && fullProcess(task.contract());
  }

  /** Whether the plan is large or risky enough for a document, or is the deliverable. */
  public static boolean planDocument(Contract contract) {
    return contract.plan().isPresent()
        && (!change(contract)
            || large(contract.brief().impact().files(), contract.brief().impact().lines())
            || contract.plan().get().steps().size() >= LONG_PLAN
            || contract.stakes().concerns().stream()
                .anyMatch(concern -> concern != USER_VISIBLE_BEHAVIOUR));
  }

  public static boolean expertPlanner(Contract contract) {
    return contract.stakes().include(MAJOR_ARCHITECTURE);
  }

  public static boolean browser(Contract contract) {
    return change(contract)
        && (contract.type() == TaskType.VISUAL_IMPLEMENTATION || !contract.screens().isEmpty());
  }

  /** An exit code says too little for code to pass without a second pair of eyes. */
  public static boolean review(Task task) {
    Contract contract = task.contract();
    return fullProcess(contract)
        || contract.type() == TaskType.REVIEW
        || (directWork(contract)
            && contract.level() == Level.L1
            && task.results()
                .evidence()
                .filter(seen -> seen.reviewable() && !seen.tests().counted())
                .isPresent());
  }

  public static boolean tester(Contract contract) {
    return change(contract)
        ? fullProcess(contract) && contract.stakes().include(HIGH_RISK, CROSS_MODULE, CORE_CONTRACT)
        : contract.type() == TaskType.TEST;
  }

  /** Whether the tester has yet to see the tree as it is. */
  public static boolean testerStill(Task task) {
    return tester(task.contract())
        && task.results().testReport().filter(tests -> tests.covers(task.diff())).isEmpty();
  }

  /** The host's own reviewers see every change, whatever its level. */
  public static boolean furtherReviews(Task task) {
    return change(task.contract())
        && !task.contract().yardsticks().furtherReviewers().isEmpty()
        && task.results().evidence().filter(Evidence::reviewable).isPresent();
  }

  /**
   * Whether a round of reviews could find anything new. One that has seen these files under this
   * contract stands, unless it found fault beside a red check that is now green.
   */
  public static boolean examination(Task task) {
    Results results = task.results();
    boolean seen =
        results.examinedRevision() == task.contract().revision()
            && Rule.REVIEWS.judge(task).passed()
            && !Handoffs.corrected(task)
            && results.findings().disputed().isEmpty();
    boolean faulted = !results.findings().open().isEmpty() || !Rule.CRITERIA.judge(task).passed();
    return !seen || (faulted && results.examinedRed() && results.failedChecks().isEmpty());
  }

  /** Fix rounds are the primary's to review. Any other change of the code is a new version. */
  public static boolean secondaryReviewStill(Task task) {
    Results results = task.results();
    return results.review().isPresent()
        && secondaryReview(task)
        && results
            .secondaryReview()
            .filter(
                review -> review.round() > results.earlierRounds() || review.covers(task.diff()))
            .isEmpty();
  }

  private static boolean secondaryReview(Task task) {
    Stakes stakes = task.contract().stakes();
    return stakes.include(SECURITY, MIGRATION, CONCURRENCY_OR_TRANSACTIONS, CORE_CONTRACT)
        || (stakes.include(CROSS_MODULE) && large(task.diff().files().size(), task.diff().lines()))
        || task.results().review().filter(review -> review.answer().seriousTestGap()).isPresent()
        || task.results()
            .testReport()
            .filter(report -> report.answer().seriousTestGap())
            .isPresent();
  }

  private static boolean large(int files, int lines) {
    return files >= LARGE_FILES || lines >= LARGE_LINES;
  }
}
