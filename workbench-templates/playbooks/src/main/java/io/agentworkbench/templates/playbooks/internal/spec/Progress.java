package io.agentworkbench.templates.playbooks.internal.spec;

import io.agentworkbench.Judgement;
import io.agentworkbench.Reply;
import io.agentworkbench.templates.playbooks.SpecResult;
import io.agentworkbench.templates.playbooks.internal.Digests;
import io.agentworkbench.templates.playbooks.internal.Requirements;
import io.agentworkbench.templates.playbooks.internal.Trace;
import io.agentworkbench.templates.tasks.TaskList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where a specification stands. What comes next follows from the files alone: the first document
 * that is missing, stale, malformed or, in strict mode, not approved as it now reads.
 *
 * @param found the documents as the run found them
 * @param approved the digest of each document as a person approved it, by path
 * @param notes what the writer of each document last told the reader, by path
 * @param feedback the last reply, if it was no approval
 * @param written the paths that an agent has drafted in this run
 */
public record Progress(
    boolean strict,
    String goal,
    SpecFiles found,
    SpecFiles papers,
    Map<String, String> approved,
    Map<String, String> notes,
    Optional<Feedback> feedback,
    List<String> written) {

  /** What a person said about a document instead of approving it. */
  public record Feedback(SpecDocument paper, String text) {}

  /** The next thing to do: write a document for these reasons or, with none, have it approved. */
  public record Turn(SpecDocument paper, List<String> reasons) {}

  static Progress start(boolean strict, String goal, SpecFiles found) {
    return new Progress(
        strict, goal, found, found, Map.of(), Map.of(), Optional.empty(), List.of());
  }

  Optional<Turn> next() {

    List<String> features = features();
    boolean planMatters = !goal.isEmpty() || !features.isEmpty();
    return Stream.concat(
            Stream.of(SpecDocument.PLAN).filter(plan -> planMatters),
            features.stream().flatMap(feature -> SpecDocument.of(feature).stream()))
        .map(paper -> new Turn(paper, reasons(paper)))
        .filter(
            turn ->
                !turn.reasons().isEmpty()
                    || (strict && !digest(turn.paper()).equals(approved.get(turn.paper().path()))))
        .findFirst();
  }

  Turn turn() {
    return next().orElseThrow();
  }

  /**
   * Those whose section of the plan this run has changed or, without a goal, whose documents are
   * stale.
   */
  List<String> features() {
    return papers.features().keySet().stream()
        .filter(SpecFiles::canNameAFolder)
        .filter(
            feature ->
                replanned(papers, feature)
                    || (goal.isEmpty() && SpecDocument.of(feature).stream().anyMatch(found::stale)))
        .toList();
  }

  /** Whether an agent's draft may be written. */
  Judgement judge(String markdown) {

    SpecDocument paper = turn().paper();
    SpecFiles after = papers.with(paper, markdown);
    List<String> problems = new ArrayList<>(new FormCheck(strict).problems(paper, after));
    if (paper.kind() == SpecDocument.Kind.TASKS) {
      problems.addAll(FormCheck.boxes(papers.text(paper), after.text(paper)));
    } else if (paper.kind() == SpecDocument.Kind.DESIGN) {
      problems.addAll(Properties.read(markdown).omitted());
    } else if (paper.kind() == SpecDocument.Kind.PLAN) {
      Set<String> dropped = new LinkedHashSet<>(lines(found));
      dropped.retainAll(lines(papers));
      dropped.removeAll(lines(after));
      dropped.forEach(
          line -> problems.add("The plan had this line before, so keep it word for word: " + line));
      if (!goal.isEmpty()
          && after.features().keySet().stream().noneMatch(feature -> replanned(after, feature))) {
        problems.add(
            "No feature is new or changed. Add a section for the goal, or add to the one that it concerns.");
      }
    }
    return problems.isEmpty()
        ? Judgement.pass("it has the required form")
        : Judgement.fail(String.join("\n", problems));
  }

  String question() {
    SpecDocument paper = turn().paper();
    return approved.containsKey(paper.path())
        ? paper.path() + " has changed since you approved it. Approve it as it is now?"
        : "Approve " + paper.path() + "? You may also edit it, or an earlier document, first.";
  }

  Progress drafted(String note, boolean saved) {
    SpecDocument paper = turn().paper();
    return saved
        ? new Progress(
            strict,
            goal,
            found,
            papers,
            approved,
            with(notes, paper, note),
            feedback.filter(it -> !it.paper().equals(paper)),
            Stream.concat(written.stream(), Stream.of(paper.path())).distinct().toList())
        : this;
  }

  Progress replied(Reply reply) {
    SpecDocument paper = turn().paper();
    if (reply.approved()) {
      return new Progress(
          strict,
          goal,
          found,
          papers,
          with(approved, paper, digest(paper)),
          notes,
          feedback,
          written);
    }
    String lead =
        reply.kind() == Reply.Kind.CHANGES_WANTED
            ? "The user wants changes: "
            : "The user asks, so answer in your note: ";
    return new Progress(
        strict,
        goal,
        found,
        papers,
        approved,
        notes,
        Optional.of(new Feedback(paper, lead + reply.text())),
        written);
  }

  Progress seeing(SpecFiles now) {
    return new Progress(strict, goal, found, now, approved, notes, feedback, written);
  }

  SpecResult result() {
    return new SpecResult(features().stream().map(this::feature).toList(), written);
  }

  private SpecResult.Feature feature(String name) {
    Requirements requirements =
        Requirements.read(papers.text(new SpecDocument(SpecDocument.Kind.REQUIREMENTS, name)));
    TaskList tasks =
        TaskList.parse("tasks.md", papers.text(new SpecDocument(SpecDocument.Kind.TASKS, name)));
    return new SpecResult.Feature(name, SpecDocument.folder(name), Trace.of(requirements, tasks));
  }

  private List<String> reasons(SpecDocument paper) {
    if (papers.text(paper).isEmpty()) {
      return List.of("It does not exist yet.");
    }
    List<String> reasons = new ArrayList<>();
    if (paper.equals(SpecDocument.PLAN) && !goal.isEmpty() && !written.contains(paper.path())) {
      reasons.add("The goal is not in it yet.");
    } else if (!paper.equals(SpecDocument.PLAN) && papers.stale(paper)) {
      reasons.add("An earlier document has changed since it was written. Bring it in line.");
    }
    feedback.filter(it -> it.paper().equals(paper)).ifPresent(it -> reasons.add(it.text()));
    reasons.addAll(new FormCheck(strict).problems(paper, papers));
    return reasons;
  }

  private boolean replanned(SpecFiles now, String feature) {
    return !Digests.of(now.features().getOrDefault(feature, ""))
        .equals(Digests.of(found.features().getOrDefault(feature, "")));
  }

  private String digest(SpecDocument paper) {
    return Digests.of(papers.text(paper));
  }

  private static List<String> lines(SpecFiles papers) {
    return papers
        .text(SpecDocument.PLAN)
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty())
        .toList();
  }

  private static Map<String, String> with(
      Map<String, String> map, SpecDocument paper, String value) {
    Map<String, String> more = new HashMap<>(map);
    more.put(paper.path(), value);
    return more;
  }
}
