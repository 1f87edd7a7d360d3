package io.agentworkbench.templates.playbooks.internal.build;

import java.util.List;

/**
 * A job's changes, taken out of the workspace.
 *
 * @param folder holds the files as the job left them; one of {@code paths} that is missing was
 *     deleted
 */
public record Aside(String key, String folder, List<String> paths) {
  static Aside of(Job job, List<Aside> all) {
    return all.stream()
        .filter(aside -> aside.key.equals(job.key()))
        .findFirst()
        .orElse(new Aside(job.key(), "", List.of()));
  }

  String note() {
    return paths.isEmpty()
        ? ""
        : " Its changes to %s were moved to %s".formatted(String.join(", ", paths), folder);
  }
}
