package io.agentworkbench.templates.playbooks.internal.everyday;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.Judgement;
import java.util.List;
import java.util.stream.IntStream;

/** Whether a change meets each of its acceptance criteria. */
record Verification(List<Item> criteria) {
  enum Result {
    MET,
    NOT_MET,
    COULD_NOT_CHECK
  }

  record Item(
      @JsonPropertyDescription("The criterion's place in the assignment's list, from 1.")
          int number,
      Result result,
      @JsonPropertyDescription(
              "The test or code that shows it, with its file; or why you could not tell.")
          String evidence) {
    String line() {
      return "Criterion " + number + ", " + result + ": " + evidence;
    }
  }

  List<String> gaps(Assignment work) {
    List<Integer> wanted = IntStream.rangeClosed(1, work.criteria().size()).boxed().toList();
    return new Gaps()
        .unless(
            criteria.stream().map(Item::number).sorted().toList().equals(wanted),
            "Give exactly one result for each of the criteria " + wanted + ".")
        .some("evidence", criteria.stream().map(Item::evidence).toList())
        .list();
  }

  Judgement judgement() {
    List<Item> open = criteria.stream().filter(item -> item.result() != Result.MET).toList();
    String evidence =
        (open.isEmpty() ? criteria : open).stream().map(Item::line).collect(joining("\n"));
    if (open.isEmpty()) {
      return Judgement.pass(evidence);
    }
    return open.stream().anyMatch(item -> item.result() == Result.NOT_MET)
        ? Judgement.fail(evidence)
        : Judgement.unchecked(evidence);
  }
}
