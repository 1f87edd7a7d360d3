package io.agentworkbench.templates.report.internal;

import io.agentworkbench.internal.text.StepPaths;
import java.util.Comparator;
import java.util.List;

/**
 * Finds the chain of work that set a run's length, by going back from what ended last. Each piece
 * waited for the one that ended just before it began, be it for its result or for a free agent.
 */
final class CriticalPath {
  /** How many pieces that ended at about the same time are compared. */
  private static final int CANDIDATES = 32;

  private record Work(Step step, Span span) {}

  private CriticalPath() {}

  static void mark(List<Step> steps, long length) {
    List<Work> byEnd =
        steps.stream()
            .filter(Step::isLeaf)
            .flatMap(step -> step.work().stream().map(span -> new Work(step, span)))
            .sorted(
                Comparator.<Work>comparingLong(work -> work.span.last)
                    .thenComparingLong(work -> -work.span.first))
            .toList();
    for (int i = byEnd.size() - 1; i >= 0; i = before(byEnd, i, length / 500)) {
      byEnd.get(i).span.critical = true;
    }
  }

  /** Work in another branch may have ended then by chance, so its own branch wins a close call. */
  private static int before(List<Work> byEnd, int index, long close) {
    Work work = byEnd.get(index);
    int last = index - 1;
    while (last >= 0 && byEnd.get(last).span.last >= work.span.first) {
      last--;
    }
    for (int i = last; i >= Math.max(0, last - CANDIDATES); i--) {
      Work candidate = byEnd.get(i);
      if (byEnd.get(last).span.end - candidate.span.end <= close
          && !StepPaths.concurrent(candidate.step.path, work.step.path)) {
        return i;
      }
    }
    return last;
  }
}
