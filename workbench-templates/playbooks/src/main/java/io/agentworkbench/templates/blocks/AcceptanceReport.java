package io.agentworkbench.templates.blocks;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Judgement;
import java.util.List;
import java.util.Optional;

/**
 * What came of trying one version of a product.
 *
 * @param results one for each item of the checklist, in its order
 * @param tree the {@linkplain io.agentworkbench.workspace.Workspace#digest digest} of that version
 * @param folder holds {@code report.md}, {@code checklist.json} and the screenshots; it is relative
 *     to the workspace
 */
public record AcceptanceReport(List<Result> results, String tree, String folder) {
  /** How an item stands. */
  public enum Status {
    PASSED,
    FAILED,
    /** Nothing that the engine captured says either. */
    NOT_VERIFIED
  }

  /**
   * What came of one item.
   *
   * @param item as in the checklist, with the steps that the engine carried out
   * @param happened the tester's words, or else why the engine says otherwise
   * @param quote the text that decides it, which the engine found on the screen
   * @param screenshot the file in the folder that the engine captured after those steps
   */
  public record Result(
      Checklist.Item item,
      Status status,
      String happened,
      String quote,
      Optional<String> screenshot) {}

  public AcceptanceReport {
    results = List.copyOf(results);
  }

  /** The items that stand so, each with what was expected, done and seen. */
  public List<String> describe(Status status) {
    return results.stream().filter(it -> it.status == status).map(this::describe).toList();
  }

  private String describe(Result result) {
    return "%s: expected: %s Happened: %s%s%s"
        .formatted(
            result.item.id(),
            result.item.expected(),
            result.happened,
            result.item.steps().isEmpty()
                ? ""
                : " Steps: " + String.join("; ", result.item.steps()) + ".",
            result.screenshot.map(file -> " See " + folder + "/" + file).orElse(""));
  }

  /** For a gate. It passes only if there are items, and each has passed. */
  public Judgement judgement() {
    List<String> failed = describe(Status.FAILED);
    List<String> open = describe(Status.NOT_VERIFIED);
    if (!failed.isEmpty()) {
      return Judgement.fail(lines("Failed when tried: ", failed));
    }
    if (!open.isEmpty() || results.isEmpty()) {
      return Judgement.unchecked(
          open.isEmpty()
              ? "The checklist is empty."
              : lines("Not verified: ", open)
                  + "\nTo have it tried again, resume from the step 'try'.");
    }
    return Judgement.pass(
        results.stream().map(it -> it.item.id()).collect(joining(", "))
            + " passed when tried; see "
            + folder
            + "/report.md");
  }

  private static String lines(String lead, List<String> items) {
    return items.stream().map(item -> "- " + lead + item).collect(joining("\n"));
  }
}
