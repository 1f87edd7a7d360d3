package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.templates.playbooks.internal.Scope;
import java.util.List;

/**
 * The tasks, usually one, that one implementer does and that pass or fail together.
 *
 * @param needs the ids of the tasks that must be done first
 * @param widened whether its implementer has already asked for more files
 */
public record Job(List<OpenTask> items, Scope scope, List<String> needs, boolean widened) {
  String key() {
    return items.getFirst().id();
  }

  List<String> ids() {
    return items.stream().map(OpenTask::id).toList();
  }

  String text() {
    return items.stream().map(OpenTask::text).collect(joining("\n\n"));
  }

  Job after(List<String> ids) {
    return new Job(items, scope, ids.stream().distinct().toList(), widened);
  }

  Job widenedBy(List<String> files) {
    return new Job(items, scope.and(files), needs, true);
  }
}
