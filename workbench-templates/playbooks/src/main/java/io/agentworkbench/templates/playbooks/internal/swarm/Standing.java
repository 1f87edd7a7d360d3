package io.agentworkbench.templates.playbooks.internal.swarm;

import io.agentworkbench.Judgement;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Finding;
import java.util.List;
import java.util.stream.Stream;

/** The parts together, as last checked and reconciled. */
public record Standing(
    Split split, CheckRun checks, Diff diff, Reconciliation review, List<Conflict> conflicts) {
  /** What the engine itself knows. */
  record Facts(Split split, CheckRun checks, Diff diff) {}

  static Standing of(Facts facts, Reconciliation review, List<Conflict> conflicts) {
    return new Standing(
        facts.split(),
        facts.checks(),
        facts.diff(),
        review,
        Conflict.ruled(conflicts, review, facts.split()));
  }

  List<Conflict> open() {
    return conflicts.stream().filter(Conflict::open).toList();
  }

  /** What the checks, the requirements and the review still hold against the work. */
  List<String> defects() {
    return Stream.of(
            Stream.of("nothing has been changed").filter(any -> diff.files().isEmpty()),
            review.unmet(split).stream(),
            Finding.blocking(review.findings()).stream().map(Finding::headline))
        .flatMap(lines -> lines)
        .toList();
  }

  boolean clean() {
    return checks.judgement().passed() && defects().isEmpty() && open().isEmpty();
  }

  static Judgement none(List<String> lines) {
    return lines.isEmpty() ? Judgement.pass("none") : Judgement.fail(String.join("; ", lines));
  }
}
