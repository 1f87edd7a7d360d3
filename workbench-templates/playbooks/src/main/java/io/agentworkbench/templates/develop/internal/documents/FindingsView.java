package io.agentworkbench.templates.develop.internal.documents;

import io.agentworkbench.templates.develop.answers.CodeReview;
import io.agentworkbench.templates.develop.answers.Ruling;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.Opinion;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.List;
import java.util.function.Function;

/** Findings, reviews and rulings, for documents and for the agents that act on them. */
public final class FindingsView {
  private FindingsView() {}

  /** Points as an implementer, or a reviewer of its fix, needs them. */
  public static List<View> forAgents(List<Point> points) {
    return points.stream()
        .map(
            point ->
                dispute(point)
                    .put("status", status(point))
                    .put("ruling", point.arbitration().map(Point.Arbitration::ruling)))
        .toList();
  }

  /** One point with each party's position, and nothing else. */
  public static View dispute(Point point) {
    return new View()
        .put("id", point.id())
        .put(
            "positions",
            point.positions().stream()
                .map(
                    report ->
                        new View()
                            .put("by", report.by())
                            .put("undecided", report.undecided())
                            .put("finding", report.finding().withId(point.id())))
                .toList())
        .put("objection", point.objection());
  }

  static View all(View view, Task task) {
    return view.put("findings", rows(task.results().findings().points(), Point::positions));
  }

  static View primary(View view, Task task) {
    return review(all(view, task), task.results().review().orElseThrow())
        .put("waiver", task.contract().yardsticks().familyWaiver())
        .put(
            "rounds",
            task.results().reviews().stream()
                .map(
                    review ->
                        new View()
                            .put("round", review.round())
                            .put("summary", review.answer().summary()))
                .toList());
  }

  static View secondary(View view, Task task) {
    return review(view, task.results().secondaryReview().orElseThrow())
        .put(
            "findings",
            rows(
                task.results().findings().points(),
                point ->
                    point.reports().stream()
                        .filter(report -> report.by().equals(Duty.SECONDARY_REVIEWER.id()))
                        .toList()));
  }

  static View rulings(View view, Task task) {
    return view.put(
        "disputes",
        task.results().findings().points().stream()
            .flatMap(
                point ->
                    point.arbitration().stream()
                        .map(
                            given ->
                                dispute(point)
                                    .put("place", point.finding().place())
                                    .put("ruling", given.ruling())
                                    .put("byMain", given.byMain())
                                    .put("model", TaskView.model(given.call()))
                                    .put("family", TaskView.family(given.call()))))
            .toList());
  }

  static String status(Point point) {
    if (point.mended()) {
      return point.withdrawn() ? "withdrawn" : "fixed";
    }
    if (point.ruled(Ruling.Result.DISMISSED)) {
      return "dismissed";
    }
    if (!point.open()) {
      return "advice";
    }
    return point.ruled(Ruling.Result.UNSETTLED) ? "open, unsettled" : "open";
  }

  private static View review(View view, Opinion<CodeReview> review) {
    return view.put("review", review.answer())
        .put("round", review.round())
        .put("model", TaskView.model(review.call()))
        .put("family", TaskView.family(review.call()));
  }

  /** A row for each report, so that duplicates share an id and disagreements stay in sight. */
  static List<View> rows(List<Point> points, Function<Point, List<Point.Report>> reports) {
    return points.stream()
        .flatMap(
            point ->
                reports.apply(point).stream()
                    .map(
                        report ->
                            new View()
                                .put("finding", report.finding().withId(point.id()))
                                .put("place", report.finding().place())
                                .put("by", report.by())
                                .put("status", status(point))))
        .toList();
  }
}
