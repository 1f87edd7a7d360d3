package io.agentworkbench.templates.develop.internal;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.Evidence;
import io.agentworkbench.templates.blocks.internal.Git;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.workspace.Baseline;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What a review task is about: the files that the intake names, or else the uncommitted work. */
final class ReviewSubject {
  private static final int MAX_FILES = 200;

  private ReviewSubject() {}

  static Ref<Task> find(Flow flow, Ref<Task> task) {
    Ref<Diff> subject =
        flow.task(
                "subject",
                task.map(it -> it.contract().scope().wanted()),
                Diff.class,
                ReviewSubject::list)
            .check();
    return task.zip(
        subject, (it, diff) -> it.with(it.results().withEvidence(Evidence.withoutChecks(diff))));
  }

  private static Diff list(List<String> patterns, ActionContext context)
      throws IOException, InterruptedException {
    Baseline baseline = context.workspace().baseline();
    List<String> uncommitted = Lists.union(baseline.modified(), baseline.untracked());
    List<String> paths =
        patterns.isEmpty()
            ? uncommitted
            : Lists.union(Git.paths(context, "ls-files", "-z"), uncommitted).stream()
                .filter(PathPatterns.of(patterns)::contains)
                .toList();
    if (paths.size() > MAX_FILES) {
      throw new WorkbenchException(
          "The review would cover %d files, and one reviewer is given at most %d. Name a smaller part in the goal."
              .formatted(paths.size(), MAX_FILES));
    }
    List<FileChange> files = new ArrayList<>();
    for (String path : paths) {
      boolean patched = baseline.commit().isPresent() && baseline.modified().contains(path);
      String patch =
          patched
              ? Git.output(context, "diff-index", "--patch", "--relative", "HEAD", "--", path)
              : "";
      FileChange.Kind kind =
          baseline.untracked().contains(path) ? FileChange.Kind.ADDED : FileChange.Kind.MODIFIED;
      files.add(new FileChange(path, kind, false, count(patch, "+"), count(patch, "-"), patch));
    }
    return new Diff(context.workspace().digest(), files);
  }

  private static int count(String patch, String sign) {
    return (int)
        patch
            .lines()
            .dropWhile(line -> !line.startsWith("@@"))
            .filter(line -> line.startsWith(sign))
            .count();
  }
}
