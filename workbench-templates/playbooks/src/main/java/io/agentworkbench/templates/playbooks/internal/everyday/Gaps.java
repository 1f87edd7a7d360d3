package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.Critic;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.files.ConfinedPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Collects what an answer that fits its schema still lacks. */
final class Gaps {
  private final List<String> found = new ArrayList<>();

  /** Sends an answer back with what it lacks. */
  static <T> Critic<T> critic(Function<T, List<String>> gaps) {
    return Critic.judge(answer -> judgement(gaps.apply(answer)));
  }

  static <T, C> Critic<T> critic(Ref<C> context, BiFunction<T, C, List<String>> gaps) {
    return Critic.<T, C>judge(context, (answer, value) -> judgement(gaps.apply(answer, value)));
  }

  private static Judgement judgement(List<String> gaps) {
    return gaps.isEmpty() ? Judgement.pass("") : Judgement.fail(String.join(" ", gaps));
  }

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
