package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.develop.answers.Plan;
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
        task.contract().decisions().stream()
            .map(each -> each.id() + " " + each.status() + ": " + each.proposal().decision()));
    section(
        lines,
        "Verified",
        Rule.judgeAll(task).stream()
            .filter(rule -> !rule.judgement().equals(Rule.NOT_NEEDED))
            .map(rule -> rule.title() + ": " + rule.judgement().evidence()));
    section(
        lines,
        "Fixed in review",
        task.results().findings().points().stream()
            .filter(Point::mended)
            .map(point -> point.finding().headline()));
    section(lines, "Open risks", openRisks(task).stream());
    section(
        lines,
        "Knowledge candidates",
        task.work().handoff().stream()
            .flatMap(handoff -> handoff.knowledge().stream())
            .map(lesson -> lesson.path() + ": " + lesson.text()));
    section(
        lines,
        "Read in " + task.contract().setup().path(""),
        Stream.of(
            Stream.of(Page.values())
                .filter(page -> page.exists(task))
                .map(Page::file)
                .collect(joining(", "))));
    return String.join("\n", lines);
  }

  /** Main's answers to the developer, if there are any. */
  public static Optional<String> answers(Task task) {
    return task.acceptance().explanations().stream()
        .map(exchange -> "> " + exchange.question() + "\n" + exchange.response())
        .reduce((earlier, later) -> earlier + "\n\n" + later);
  }

  /** Everything that a pass does not rule out. */
  static List<String> openRisks(Task task) {
    return Stream.of(
            task.results().findings().points().stream()
                .filter(point -> !point.mended())
                .map(point -> point.finding().headline() + " (" + FindingsView.status(point) + ")"),
            task.work().handoff().stream().flatMap(handoff -> handoff.limits().stream()),
            task.results().testReport().stream()
                .flatMap(report -> report.answer().notTested().stream())
                .map(what -> "Not tested: " + what),
            task
                .contract()
                .plan()
                .map(Plan::risks)
                .orElse(task.contract().brief().risks())
                .stream(),
            task.contract().scope().withheld().stream()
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
