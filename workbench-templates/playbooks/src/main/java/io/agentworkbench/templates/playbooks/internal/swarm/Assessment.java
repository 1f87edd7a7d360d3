package io.agentworkbench.templates.playbooks.internal.swarm;

import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.playbooks.SwarmResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the checks and the coordinator made of the parts together. */
record Assessment(Split split, Evidence evidence, Reconciliation review) {
  /** What the requirements and the review hold against the work. */
  List<String> defects() {
    return Stream.of(
            Stream.of("nothing has been changed")
                .filter(any -> split.scope().within(evidence.diff()).files().isEmpty()),
            review.unmet(split).stream(),
            review.blockers().stream().map(Finding::headline))
        .flatMap(lines -> lines)
        .toList();
  }

  SwarmResult result(List<Conflict> conflicts) {
    Map<String, List<String>> files = new LinkedHashMap<>();
    split
        .workers()
        .forEach(
            worker -> files.put(worker.name(), worker.scope().within(evidence.diff()).paths()));
    return new SwarmResult(
        review.summary(),
        files,
        Conflict.lines(conflicts),
        review.findings().stream().map(Finding::headline).toList());
  }
}
