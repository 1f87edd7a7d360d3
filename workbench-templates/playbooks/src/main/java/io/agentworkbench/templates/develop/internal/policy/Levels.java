package io.agentworkbench.templates.develop.internal.policy;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.internal.TestFiles;
import io.agentworkbench.templates.develop.answers.Concern;
import io.agentworkbench.templates.develop.answers.Criterion;
import io.agentworkbench.templates.develop.answers.DirectChange;
import io.agentworkbench.templates.develop.answers.Impact;
import io.agentworkbench.templates.develop.internal.state.Level;
import io.agentworkbench.templates.develop.internal.state.Results;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.FileChange;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** How much process a change gets: by its impact, first as estimated and then as measured. */
public final class Levels {
  static final int MAX_DIRECT_LINES = 50;

  // Not .txt: requirements.txt and CMakeLists.txt change what is built.
  private static final Pattern PROSE =
      Pattern.compile(
          "(?is).*\\.(md|markdown|rst|adoc)|(.*/)?(README|LICENSE|NOTICE|CHANGELOG|AUTHORS)(\\.txt)?");

  /** What agents are told to do is behaviour, though it is written as prose. */
  private static final Pattern FOR_AGENTS =
      Pattern.compile(
          "(?i)(^|/)((AGENTS?|CLAUDE|GEMINI|SKILL)([.-][^/]*)?\\.md$|\\.(agents|claude|codex|pi|cursor|kiro|gemini|windsurf|clinerules|cursorrules|specify)(/|$)|\\.github/(copilot-|(instructions|prompts|agents|skills)/)|(agents|skills|roles|prompts|commands|workflows)/.*\\.md$)");

  /** A level, and why. */
  public record Choice(Level level, String reason) {}

  private Levels() {}

  public static Choice estimate(Impact impact) {
    if (!impact.concerns().isEmpty()) {
      return new Choice(Level.L2, "at stake: " + words(impact.concerns()));
    }
    if (impact.textOnly() && impact.files() <= 1) {
      return new Choice(Level.L0, "text only, with no change of behaviour");
    }
    String size = size(impact.files(), impact.lines());
    return impact.files() == 1 && impact.lines() <= MAX_DIRECT_LINES
        ? new Choice(Level.L1, "low risk, estimated at " + size)
        : new Choice(Level.L2, "estimated at " + size);
  }

  /** The higher level that direct work turns out to need, if any. */
  public static Optional<Choice> correction(Task task) {
    Results results = task.results();
    if (Needs.review(task)
        && (!Criteria.unmet(task).isEmpty() || !task.contract().stakes().concerns().isEmpty())
        && results.review().isPresent()) {
      return promote("did not satisfy its reviewer");
    }
    if (!results.brokenRules().isEmpty() || !results.findings().open().isEmpty()) {
      return promote(
          results.brokenRules().isEmpty() ? "left a finding open" : "broke a rule of the gate");
    }
    return correction(
        task.contract().level(),
        results.evidence().orElseThrow(),
        task.work().direct().orElseThrow(),
        task.contract().yardsticks().checks());
  }

  static Optional<Choice> correction(
      Level level, Evidence evidence, DirectChange change, List<String> checks) {
    if (!evidence.strays().isEmpty()) {
      // The gate closes on these. More work would run the checks again, and find the damage done.
      return Optional.empty();
    }
    Diff diff = evidence.diff();
    boolean prose = level == Level.L0 && diff.paths().stream().allMatch(PROSE.asMatchPredicate());
    if (!change.concerns().isEmpty()) {
      return promote("turned out to have at stake: " + words(change.concerns()));
    }
    if (!change.decisions().isEmpty()) {
      return promote("met a material decision");
    }
    if (diff.files().stream().anyMatch(FileChange::binary)) {
      return promote("changed a binary file");
    }
    if (diff.paths().stream().anyMatch(FOR_AGENTS.asPredicate())) {
      return promote("changed what agents are told to do");
    }
    if (diff.files().size() > 1 || (!prose && diff.lines() > MAX_DIRECT_LINES)) {
      return promote("came to " + size(diff.files().size(), diff.lines()));
    }
    Optional<String> yardstick =
        diff.paths().stream().filter(path -> TestFiles.decidesChecks(path, checks)).findFirst();
    if (yardstick.isPresent()) {
      return promote("changed " + yardstick.get() + ", on which the checks rest");
    }
    if (!evidence.checks().failed().isEmpty()) {
      return promote("left a check failing");
    }
    if (change.criteria().stream()
        .anyMatch(criterion -> criterion.result() == Criterion.Result.NOT_MET)) {
      return promote("left a criterion unmet");
    }
    return level == Level.L0 && !prose
        ? Optional.of(
            new Choice(Level.L1, "the change is in a file that is not prose, so the checks run"))
        : Optional.empty();
  }

  static String words(List<Concern> concerns) {
    return concerns.stream().distinct().map(Concern::words).collect(joining(", "));
  }

  private static Optional<Choice> promote(String what) {
    return Optional.of(new Choice(Level.L2, "the direct work " + what + "; its diff is kept"));
  }

  private static String size(int files, int lines) {
    return files
        + (files == 1 ? " file, " : " files, ")
        + lines
        + (lines == 1 ? " line" : " lines");
  }
}
