package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.develop.internal.answers.Plan;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Point;
import io.agentworkbench.templates.develop.internal.state.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the developer is shown beside the diff. The approval is bound to it. */
public final class ReviewPackage {
  private ReviewPackage() {}

  public static String text(Task task) {
    List<String> lines = new ArrayList<>(List.of(task.summary()));
    section(
        lines,
        "Decisions",
        task.decisions().stream()
            .map(each -> each.id() + " " + each.status() + ": " + each.proposal().decision()));
    section(
        lines,
        "Verified",
        Stream.of(Rule.values())
            .filter(rule -> !rule.judge(task).equals(Rule.NOT_NEEDED))
            .map(rule -> rule.title() + ": " + rule.judge(task).evidence()));
    section(
        lines,
        "Fixed in review",
        task.ledger().points().stream()
            .filter(Point::mended)
            .map(point -> point.finding().headline()));
    section(lines, "Open risks", openRisks(task).stream());
    section(
        lines,
        "Knowledge candidates",
        task.handoff().stream()
            .flatMap(handoff -> handoff.knowledge().stream())
            .map(lesson -> lesson.path() + ": " + lesson.text()));
    section(
        lines,
        "Read in " + task.setup().path(""),
        Stream.of(
            Stream.of(Page.values())
                .filter(page -> page.exists(task))
                .map(Page::file)
                .collect(joining(", "))));
    return String.join("\n", lines);
  }

  /** Main's answers to the developer, if there are any. */
  public static Optional<String> answers(Task task) {
    return task.explanations().stream()
        .map(exchange -> "> " + exchange.question() + "\n" + exchange.response())
        .reduce((earlier, later) -> earlier + "\n\n" + later);
  }

  /** Everything that a pass does not rule out. */
  static List<String> openRisks(Task task) {
    return Stream.of(
            task.ledger().points().stream()
                .filter(point -> !point.mended())
                .map(point -> point.finding().headline() + " (" + FindingsView.status(point) + ")"),
            task.handoff().stream().flatMap(handoff -> handoff.limits().stream()),
            task.testReport().stream()
                .flatMap(report -> report.answer().notTested().stream())
                .map(what -> "Not tested: " + what),
            task.plan().map(Plan::risks).orElse(task.brief().risks()).stream(),
            task.withheld().stream()
                .map(path -> "The task was not allowed to change " + path + "."))
        .flatMap(risks -> risks)
        .distinct()
        .toList();
  }

  private static void section(List<String> lines, String title, Stream<String> items) {
    List<String> listed = items.map(item -> "- " + item).toList();
    if (!listed.isEmpty()) {
      lines.add("\n" + title + ":");
      lines.addAll(listed);
    }
  }
}
