package io.agentworkbench.templates.playbooks.internal.everyday;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.playbooks.Handover;
import io.agentworkbench.templates.tasks.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An agent's account of a session, which code holds to the checks before any box is ticked. */
record Account(
    @JsonPropertyDescription("What the session achieved, in a few sentences.") String summary,
    @JsonPropertyDescription("The open boxes whose state has changed.") List<Claim> boxes,
    @JsonPropertyDescription("What was learned and is not yet in the notes, each with its file.")
        List<String> findings,
    @JsonPropertyDescription("Defects that are known, not fixed, and not yet in the notes.")
        List<String> newBugs,
    @JsonPropertyDescription("Work that is left and has no box.") List<String> otherWork,
    @JsonPropertyDescription(
            "What could still go wrong. If you see nothing, one entry that says what you looked at.")
        List<String> risks,
    @JsonPropertyDescription("What the next session should do first.") String nextStage,
    @JsonPropertyDescription("For the uncommitted changes, in the project's style.")
        String commitMessage) {

  /** A box that is not ticked. Its number is its place among them, from 1. */
  record OpenBox(int number, Page page, Task task) {
    String text() {
      return task.group().isEmpty() ? task.title() : task.group() + ": " + task.title();
    }

    Map<String, Object> shown() {
      return Map.of(
          "number", number, "text", text(), "state", task.state(), "detail", task.detail());
    }
  }

  record Claim(
      @JsonPropertyDescription("The number of the open box.") int number,
      Task.State state,
      @JsonPropertyDescription(
              "The code and test that show it, with their files; or what blocks it.")
          String evidence) {}

  List<String> gaps(List<OpenBox> open) {
    List<Integer> numbers = boxes.stream().map(Claim::number).toList();
    return new Gaps()
        .text("summary", summary)
        .some("risks", risks)
        .text("nextStage", nextStage)
        .text("commitMessage", commitMessage)
        .unless(
            boxes.stream().noneMatch(it -> it.evidence().isBlank()),
            "Every box needs its evidence.")
        .unless(
            numbers.stream().distinct().filter(it -> it >= 1 && it <= open.size()).count()
                == numbers.size(),
            "Name each box at most once, by a number from the list of open boxes.")
        .list();
  }

  Handover handover(List<OpenBox> open, Judgement checks, boolean committed) {
    List<String> done = new ArrayList<>();
    List<String> remaining = new ArrayList<>();
    for (OpenBox box : open) {
      Optional<Claim> claim = claim(box);
      String line = box.text() + claim.map(it -> " (" + it.evidence() + ")").orElse("");
      if (claim.filter(it -> it.state() == Task.State.DONE).isEmpty()) {
        remaining.add(line);
      } else if (provable(box, checks)) {
        done.add(line);
      } else {
        remaining.add("Said to be done, and not verified: " + line);
      }
    }
    remaining.addAll(newBugs);
    remaining.addAll(otherWork);
    return new Handover(summary, checks, done, remaining, risks, nextStage, committed);
  }

  Note note(List<OpenBox> open, CheckRun checks) {
    List<Note.Mark> marks = new ArrayList<>();
    for (OpenBox box : open) {
      claim(box)
          .map(Claim::state)
          .map(
              state ->
                  state == Task.State.DONE && !provable(box, checks.judgement())
                      ? Task.State.IN_PROGRESS
                      : state)
          .ifPresent(state -> marks.add(new Note.Mark(box.page(), box.task(), state)));
    }
    Handover handover = handover(open, checks.judgement(), false);
    return Note.of(
            Page.FINDINGS.entry("From the session").list("Found", findings),
            Page.BUGS.entry("From the session").boxes("Known bugs", newBugs),
            Page.PROGRESS
                .entry("Handover")
                .text("Summary", summary)
                .checks(checks.results())
                .text(
                    "Checks",
                    checks.results().isEmpty() ? "None is configured, so no box was ticked." : "")
                .list("Done", handover.done())
                .list("Remaining", handover.remaining())
                .list("Open risks", risks)
                .text("Next stage", nextStage))
        .marking(marks);
  }

  private Optional<Claim> claim(OpenBox box) {
    return boxes.stream().filter(claim -> claim.number() == box.number()).findFirst();
  }

  /** That a test failed first, or a review was clean, only the run that saw it can say. */
  private static boolean provable(OpenBox box, Judgement checks) {
    List<String> witnessed =
        Milestone.titles(Milestone.RED, Milestone.VERIFIED, Milestone.REVIEWED);
    return checks.passed() && !witnessed.contains(box.task().title());
  }
}
