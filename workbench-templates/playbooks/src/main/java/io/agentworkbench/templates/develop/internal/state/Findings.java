package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.answers.Ruling;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The findings of a task over all its rounds. Code gives the ids, and nothing is ever dropped. */
public record Findings(List<Point> points) {
  public static final Findings NONE = new Findings(List.of());

  public List<Point> open() {
    return points.stream().filter(Point::open).toList();
  }

  public List<Point> disputed() {
    return points.stream().filter(Point::disputed).toList();
  }

  public boolean unsettled() {
    return open().stream().anyMatch(point -> point.ruled(Ruling.Result.UNSETTLED));
  }

  /**
   * Enters what one verification found. An open point that nobody reports again has been mended,
   * unless the code is as it was or the implementer says that it did not act on it. One that the
   * implementer objects to is withdrawn if all who held it give it up.
   *
   * @param shownTo the roles that examined the work with the earlier findings before them
   */
  public Findings verified(List<Point.Report> reports, boolean codeChanged, Set<String> shownTo) {
    Findings findings =
        change(
            point ->
                point.open()
                        && (point.objection().isEmpty()
                            ? codeChanged
                            : point.withdrawableBy(shownTo))
                    ? point.asMended()
                    : point);
    for (Point.Report report : reports) {
      findings = findings.with(report);
    }
    return findings;
  }

  /** Enters a report: under the point that it names or duplicates, or else as a new one. */
  public Findings with(Point.Report report) {
    Optional<Point> known =
        points.stream()
            .filter(
                point ->
                    names(report, point)
                        || repeats(report, point)
                        || revives(report, point)
                        || duplicates(report, point))
            .findFirst();
    if (known.isPresent()) {
      return replacing(known.get().reported(report));
    }
    return new Findings(
        Lists.plus(
            points,
            new Point(
                "F" + (points.size() + 1),
                List.of(report),
                false,
                Optional.empty(),
                Optional.empty())));
  }

  /** Notes the objections of a fix round, in place of earlier ones. */
  public Findings objected(List<Handoff.Objection> objections) {
    return change(
        point ->
            !point.open()
                ? point
                : point.withObjection(
                    objections.stream()
                        .filter(
                            objection -> objection.finding().strip().equalsIgnoreCase(point.id()))
                        .map(Handoff.Objection::reason)
                        .findFirst()));
  }

  public Findings replacing(Point changed) {
    return change(point -> point.id().equals(changed.id()) ? changed : point);
  }

  private Findings change(UnaryOperator<Point> change) {
    return new Findings(points.stream().map(change).toList());
  }

  // Models number new findings themselves, so an id counts only for a point that they could know.
  // A dismissed point swallows what is filed under it, so there the line must match too.
  private static boolean names(Point.Report report, Point point) {
    Finding finding = report.finding();
    return finding.id().strip().equalsIgnoreCase(point.id())
        && point.reports().getFirst().round() < report.round()
        && finding.file().equals(point.finding().file())
        && (!point.ruled(Ruling.Result.DISMISSED) || finding.line() == point.finding().line());
  }

  /** A defect of an earlier round, whose id the reviewer has left out. */
  private static boolean repeats(Point.Report report, Point point) {
    Finding now = report.finding();
    Finding earlier = point.finding();
    return point.reports().getLast().round() < report.round()
        && !point.ruled(Ruling.Result.DISMISSED)
        && now.severity().blocks()
        && earlier.severity().blocks()
        && now.place().equals(earlier.place())
        && (now.line() > 0 || now.issue().equals(earlier.issue()));
  }

  /** A dismissed finding in the same words and place, whose id is left out. */
  private static boolean revives(Point.Report report, Point point) {
    return point.ruled(Ruling.Result.DISMISSED)
        && point.reports().stream()
            .map(Point.Report::finding)
            .anyMatch(
                earlier ->
                    earlier.file().equals(report.finding().file())
                        && earlier
                            .issue()
                            .strip()
                            .equalsIgnoreCase(report.finding().issue().strip())
                        && earlier.line() == report.finding().line());
  }

  private static boolean duplicates(Point.Report report, Point point) {
    Point.Report last = point.reports().getLast();
    return report.finding().line() > 0
        && last.round() == report.round()
        && !last.by().equals(report.by())
        && last.finding().place().equals(report.finding().place())
        && !point.ruled(Ruling.Result.DISMISSED);
  }
}
