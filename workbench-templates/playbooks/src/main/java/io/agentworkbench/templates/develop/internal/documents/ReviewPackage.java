package io.agentworkbench.templates.develop.internal.documents;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.agentworkbench.templates.develop.answers.Concern;
import io.agentworkbench.templates.develop.internal.policy.Criteria;
import io.agentworkbench.templates.develop.internal.policy.Needs;
import io.agentworkbench.templates.develop.internal.policy.Rule;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Decision;
import io.agentworkbench.templates.develop.internal.state.Exchange;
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
    section(lines, "Decisions", decisions(task.contract()));
    section(
        lines,
        "Verified",
        Rule.judgeAll(task).stream()
            .filter(rule -> rule.judgement().applies())
            .map(rule -> rule.title() + ": " + rule.judgement().evidence()));
    section(
        lines,
        "Fixed in review",
        task.results().findings().points().stream()
            .filter(point -> point.mended() && !point.withdrawn())
            .map(point -> point.finding().headline()));
    section(lines, "Open risks", openRisks(task).stream());
    section(
        lines,
        "Knowledge candidates",
        task.proposedLessons().stream()
            .map(lesson -> (lesson.path().isBlank() ? "" : lesson.path() + ": ") + lesson.text()));
    section(lines, "Worth asking", questions(task).stream());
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

  /** What the user is shown before anything is written. */
  public static String plan(Contract contract) {
    List<String> lines =
        new ArrayList<>(
            List.of(
                contract
                    .plan()
                    .map(plan -> "Plan: " + plan.approach())
                    .orElse("A small change, made without a plan: " + contract.brief().goal())));
    section(lines, "Steps", contract.plan().stream().flatMap(plan -> plan.steps().stream()));
    section(
        lines, "Contracts", contract.plan().stream().flatMap(plan -> plan.contracts().stream()));
    section(lines, "Decisions", decisions(contract));
    section(lines, "Risks", contract.risks().stream());
    section(
        lines,
        "Acceptance criteria",
        Streams.zip(
            Criteria.ids(contract).stream(),
            contract.criteria().stream(),
            (id, text) -> id + ": " + text));
    return String.join("\n", lines);
  }

  private static Stream<String> decisions(Contract contract) {
    return contract.decisions().stream()
        .map(each -> each.id() + " " + each.status() + ": " + each.proposal().decision());
  }

  /** Main's answers to the developer, if there are any. */
  public static Optional<String> answers(List<Exchange> explanations) {
    return explanations.stream()
        .map(exchange -> "> " + exchange.question() + "\n" + exchange.response())
        .reduce((earlier, later) -> earlier + "\n\n" + later);
  }

  /** What the developer should ask: the reviewers' questions, and those that the record raises. */
  static List<String> questions(Task task) {
    if (!Needs.change(task.contract()) || task.results().evidence().isEmpty()) {
      return List.of();
    }
    return Stream.of(
            Stream.concat(
                    task.results().review().stream(), task.results().secondaryReview().stream())
                .flatMap(review -> review.answer().questionsToAsk().stream()),
            task.contract().decisions().stream()
                .filter(Decision::unresolved)
                .map(it -> "Is %s what you want: %s".formatted(it.id(), it.proposal().decision())),
            task.contract().stakes().concerns().stream().map(ReviewPackage::question))
        .flatMap(questions -> questions)
        .filter(question -> !question.isBlank())
        .distinct()
        .toList();
  }

  private static String question(Concern concern) {
    return switch (concern) {
      case USER_VISIBLE_BEHAVIOUR -> "Is this what users should get, also when something fails?";
      case PUBLIC_API, CORE_CONTRACT ->
          "Which callers rely on what has changed, and do they still work?";
      case DATA_OR_SCHEMA, MIGRATION ->
          "What happens to existing data, also if the change stops halfway?";
      case CROSS_MODULE, MAJOR_ARCHITECTURE ->
          "Does each part belong in the module where it now is?";
      case KEY_DEPENDENCY -> "Is the dependency worth keeping up, and does its licence fit?";
      case SECURITY -> "Who can reach the new code, and with what input?";
      case CONCURRENCY_OR_TRANSACTIONS -> "What happens when two of these run at once?";
      case BREAKING_OR_HARD_TO_UNDO, HIGH_RISK -> "How would you notice a mistake, and undo it?";
      case BINARY_FILE -> "Where does the binary file come from?";
    };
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
            task.results().droppedRisks(),
            task.contract().risks().stream(),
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
