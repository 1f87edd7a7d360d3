package io.agentworkbench.templates.playbooks;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Outcome;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.Failure;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.internal.text.Texts;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A building block that has a read-only agent, in the role "reviewer", apply a checklist. Its
 * report keeps "nothing found" apart from "could not check". Immutable.
 *
 * <p>The prompt is {@code prompts/blocks/review.md}.
 */
public final class Reviewer {
  /** What came of one point of the checklist. */
  public enum Result {
    NOTHING_FOUND,
    FOUND,
    COULD_NOT_CHECK
  }

  /**
   * One point of the checklist.
   *
   * @param basis what was examined, or why it could not be
   */
  public record Point(String text, Result result, String basis, List<Finding> findings) {
    public Point {
      findings = List.copyOf(findings);
    }
  }

  /** Every point of the checklist, in its order. */
  public record Report(List<Point> points) {
    public Report {
      points = List.copyOf(points);
    }

    /** For a gate: fails on a P0 or P1, and is otherwise unchecked if any point is. */
    public Judgement judgement() {
      String defects =
          points.stream()
              .flatMap(point -> point.findings().stream())
              .filter(it -> it.severity().blocks())
              .map(Finding::headline)
              .collect(joining("\n"));
      String unchecked =
          points.stream()
              .filter(point -> point.result() == Result.COULD_NOT_CHECK)
              .map(point -> "Could not check '" + point.text() + "': " + point.basis())
              .collect(joining("\n"));
      if (!defects.isEmpty()) {
        return Judgement.fail((defects + "\n" + unchecked).strip());
      }
      return unchecked.isEmpty()
          ? Judgement.pass("every point was checked")
          : Judgement.unchecked(unchecked);
    }
  }

  record Item(
      @JsonPropertyDescription("The point's number in the checklist.") int number,
      @JsonPropertyDescription("False if you could not examine all that the point asks for.")
          boolean checked,
      @JsonPropertyDescription("What you examined, or why you could not.") String basis,
      List<Finding> findings) {
    boolean complete() {
      return Stream.concat(
              Stream.of(basis),
              findings.stream().flatMap(it -> Stream.of(it.file(), it.issue(), it.evidence())))
          .noneMatch(String::isBlank);
    }
  }

  record Answer(List<Item> points) {}

  private final List<String> checklist;
  private final Texts texts;

  private Reviewer(List<String> checklist, Texts texts) {
    this.checklist = checklist;
    this.texts = texts;
  }

  /** A review of these points. */
  public static Reviewer of(String... checklist) {
    if (checklist.length == 0 || Stream.of(checklist).anyMatch(String::isBlank)) {
      throw new WorkbenchException("A checklist needs at least one point, and none may be empty.");
    }
    return new Reviewer(List.of(checklist), Texts.bundled());
  }

  /** A folder whose {@code prompts/} replace the bundled files. */
  public Reviewer withTexts(Path folder) {
    return new Reviewer(checklist, Texts.replacedFrom(folder));
  }

  /**
   * Reviews a subject: a text, a value, or the paths of files. A point that the agent leaves out
   * could not be checked. If its call fails none could, and the failure stays in the run's result.
   */
  public Ref<Report> review(Flow flow, String id, Ref<?> subject) {
    String numbered =
        IntStream.range(0, checklist.size())
            .mapToObj(i -> (i + 1) + ". " + checklist.get(i))
            .collect(joining("\n"));
    Ref<Outcome<Answer>> answer =
        flow.attempt(
            id,
            steps ->
                steps
                    .agent("review", Answer.class)
                    .role("reviewer")
                    .readOnly()
                    .prompt(texts.prompt("blocks/review"))
                    .with("checklist", numbered)
                    .with("subject", subject)
                    .critic(
                        Critic.<Answer>check(
                            "Every point needs its basis, and every finding its place, issue and evidence.",
                            it -> it.points().stream().allMatch(Item::complete))));
    return answer.map(
        it ->
            new Report(
                IntStream.rangeClosed(1, checklist.size())
                    .mapToObj(number -> point(number, it))
                    .toList()));
  }

  private Point point(int number, Outcome<Answer> answer) {
    List<Item> all = answer.value().map(Answer::points).orElse(List.of());
    // A finding under a number that does not exist is kept, with the nearest point.
    List<Finding> findings =
        all.stream()
            .filter(item -> Math.clamp(item.number(), 1, checklist.size()) == number)
            .flatMap(item -> item.findings().stream())
            .toList();
    List<Item> own = all.stream().filter(item -> item.number() == number).toList();
    String text = checklist.get(number - 1);
    if (own.isEmpty()) {
      String why =
          answer.succeeded()
              ? "The reviewer left it out."
              : answer.failures().stream().map(Failure::message).collect(joining(" "));
      return new Point(text, Result.COULD_NOT_CHECK, why, findings);
    }
    Result checked = findings.isEmpty() ? Result.NOTHING_FOUND : Result.FOUND;
    return new Point(
        text,
        own.stream().allMatch(Item::checked) ? checked : Result.COULD_NOT_CHECK,
        own.stream().map(Item::basis).collect(joining(" ")),
        findings);
  }
}
