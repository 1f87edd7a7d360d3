package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.internal.files.ConfinedPaths;
import java.util.ArrayList;
import java.util.List;

/** Collects what an answer that fits its schema still lacks. */
final class Gaps {
  private final List<String> found = new ArrayList<>();

  Gaps text(String field, String value) {
    return unless(!value.isBlank(), "'" + field + "' is empty.");
  }

  Gaps some(String field, List<String> values) {
    return unless(
        !values.isEmpty() && values.stream().noneMatch(String::isBlank),
        "'" + field + "' needs at least one entry, and no empty one.");
  }

  /** An agent's paths become another agent's grant. */
  Gaps files(String field, List<String> paths) {
    return some(field, paths)
        .unless(
            paths.stream().allMatch(path -> ConfinedPaths.isPlain(path) && !path.contains("*")),
            "'"
                + field
                + "' must name files by their paths from the repository's root, without './', '..' or '*'.");
  }

  Gaps unless(boolean holds, String problem) {
    if (!holds) {
      found.add(problem);
    }
    return this;
  }

  List<String> list() {
    return List.copyOf(found);
  }
}
