package io.agentworkbench.templates.develop.internal.state;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.develop.answers.Ruling;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One problem, with everything that was said about it.
 *
 * @param objection the implementer's reason for not acting on it in the latest fix round
 */
public record Point(
    String id,
    List<Report> reports,
    boolean mended,
    Optional<String> objection,
    Optional<Arbitration> arbitration) {

  /**
   * A finding as one party reported it.
   *
   * @param by a role's name, or a person's
   * @param call empty if a person made it
   * @param undecided whether its author reached no conclusion
   */
  public record Report(
      String by, Optional<AgentCall> call, int round, Finding finding, boolean undecided) {
    public Report withoutId() {
      return new Report(by, call, round, finding.withId(""), undecided);
    }
  }

  /** A ruling, and whether Main had to give it since no independent family was left. */
  public record Arbitration(Ruling ruling, AgentCall call, boolean byMain) {}

  /** What each party said last. */
  public List<Report> positions() {
    return reports.stream()
        .filter(
            report ->
                reports.stream()
                    .noneMatch(
                        later -> later.by().equals(report.by()) && later.round() > report.round()))
        .toList();
  }

  /** The gravest position, under this point's id. */
  public Finding finding() {
    return Collections.min(positions(), Comparator.comparing(report -> report.finding().severity()))
        .finding()
        .withId(id);
  }

  public boolean ruled(Ruling.Result result) {
    return arbitration.filter(given -> given.ruling().result() == result).isPresent();
  }

  /** Whether it is a P0 or P1 that is neither mended nor dismissed. */
  public boolean open() {
    return !mended && !ruled(Ruling.Result.DISMISSED) && finding().severity().blocks();
  }

  /**
   * Whether it is open, has had no ruling, and the parties differ or none is sure of it. What a
   * person has reported is not for an arbiter to dismiss.
   */
  public boolean disputed() {
    return open()
        && arbitration.isEmpty()
        && reports.stream().allMatch(report -> report.call().isPresent())
        && (objection.isPresent()
            || reviewersDiffer()
            || positions().stream().allMatch(Report::undecided));
  }

  /** Whether it was closed by those who held it, and not by a fix. */
  public boolean withdrawn() {
    return mended && objection.isPresent();
  }

  /** A ruling, and what a person has reported, are not for a reviewer to take back. */
  boolean withdrawableBy(Set<String> roles) {
    return arbitration.isEmpty()
        && positions().stream()
            .filter(report -> report.finding().severity().blocks())
            .allMatch(report -> report.call().isPresent() && roles.contains(report.by()));
  }

  private boolean reviewersDiffer() {
    return positions().stream()
        .collect(
            Collectors.toMap(
                Report::by, report -> report.finding().severity().blocks(), Boolean::logicalOr))
        .containsValue(false);
  }

  Point reported(Report report) {
    return new Point(id, Lists.plus(reports, report), false, objection, arbitration);
  }

  Point asMended() {
    return new Point(id, reports, true, objection, arbitration);
  }

  Point withObjection(Optional<String> reason) {
    return new Point(id, reports, mended, reason, arbitration);
  }

  public Point withArbitration(Arbitration given) {
    return new Point(id, reports, mended, objection, Optional.of(given));
  }
}
