package io.agentworkbench.templates.develop.internal.documents;

import io.agentworkbench.run.RunResult;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.Locale;

/** The documents of a task. Each exists only once its stage has run. */
public enum Page {
  OVERVIEW("this page"),
  RESEARCH("facts, inferences and open questions"),
  DEBUG_REPORT("reproduction and cause"),
  DECISIONS("what was decided, why, and by whom"),
  PLAN("steps, tests, risks and rollback"),
  HANDOFF("what changed, and how the code works"),
  REVIEW("the primary review and all findings"),
  REVIEW_SECONDARY("the blind second review"),
  REVIEW_ESCALATION("disputes and rulings"),
  TEST_REPORT("what the checks and the tester found"),
  VISUAL_REPORT("screenshots against their references"),
  RETRO("what went wrong on the way");

  /** The folder, beside the documents, for copies of the user's uncommitted files. */
  public static final String SNAPSHOTS = "workspace-baseline/";

  public static final String SCREENSHOTS = "screenshots/";

  private final String holds;

  Page(String holds) {
    this.holds = holds;
  }

  public String template() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String file() {
    return template() + ".md";
  }

  String holds() {
    return holds;
  }

  public boolean exists(Task task) {
    return switch (this) {
      case OVERVIEW -> true;
      case RESEARCH -> !task.contract().background().research().isEmpty();
      case DEBUG_REPORT -> task.contract().background().diagnosis().isPresent();
      case DECISIONS -> !task.contract().decisions().isEmpty();
      case PLAN -> task.contract().planDocument();
      case HANDOFF -> task.work().handoff().isPresent();
      case REVIEW -> task.results().review().isPresent();
      case REVIEW_SECONDARY -> task.results().secondaryReview().isPresent();
      case REVIEW_ESCALATION ->
          task.results().findings().points().stream()
              .anyMatch(point -> point.arbitration().isPresent());
      case TEST_REPORT ->
          task.results().testReport().isPresent() || !task.results().checkResults().isEmpty();
      case VISUAL_REPORT -> !task.results().captures().isEmpty();
      case RETRO -> !task.closing().retro().isEmpty();
    };
  }

  /** The values for its template. */
  public View view(Task task, RunResult<?> run) {
    View view =
        TaskView.of(
            task.acceptance().approval().map(task.contract()::confirmedBy).orElse(task.contract()));
    TaskView.showIssue(view, task.contract().request().goal(), run);
    return switch (this) {
      case OVERVIEW -> OverviewView.of(view, task, run);
      case RESEARCH, DEBUG_REPORT, DECISIONS, PLAN -> view;
      case HANDOFF -> EvidenceView.handoff(view, task);
      case REVIEW -> FindingsView.primary(view, task);
      case REVIEW_SECONDARY -> FindingsView.secondary(view, task);
      case REVIEW_ESCALATION -> FindingsView.rulings(view, task);
      case TEST_REPORT -> EvidenceView.tests(view, task);
      case VISUAL_REPORT -> EvidenceView.visual(view, task);
      case RETRO ->
          FindingsView.all(Advice.put(view, task, run), task)
              .put("triggers", task.closing().retro())
              .put("changesWanted", task.contract().changesWanted())
              .put("rejections", run.rejections())
              .put("spend", run.spend());
    };
  }
}
