package io.agentworkbench.templates.playbooks.internal.build;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.files.RuleFiles;
import io.agentworkbench.templates.blocks.internal.Beginning;
import io.agentworkbench.templates.playbooks.BuildResult;
import io.agentworkbench.templates.playbooks.InitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Has the project's rules written before the first task, if it has none at all. */
final class MissingRules {
  private MissingRules() {}

  /** Gives the files that were created. */
  static Ref<List<String>> write(Flow flow, Ref<Backlog> backlog, Stage<String, InitResult> init) {
    Ref<Boolean> due =
        flow.task("rules-missing", Ref.done(), Boolean.class, (unused, context) -> due(context))
            .repeatable()
            .zip(backlog, (missing, list) -> missing && !list.items().isEmpty());
    return flow.<InitResult>when("rules", due, rules -> init.define(rules, Ref.of("")))
        .map(result -> result.map(InitResult::created).orElse(List.of()));
  }

  static BuildResult addTo(BuildResult result, List<String> created) {
    return BuildResult.builder()
        .from(result)
        .changedFiles(
            Stream.concat(created.stream(), result.changedFiles().stream()).distinct().toList())
        .addAllDocUpdates(
            created.stream().map(path -> path + ": written, as the project had no rules").toList())
        .build();
  }

  /** Once the tasks have begun, new files would be taken for part of theirs. */
  private static boolean due(ActionContext context) {
    Path root = context.workspace().root();
    return RuleFiles.along(root, List.of()).isEmpty()
        && !Files.isDirectory(root.resolve(".claude/rules"))
        && Beginning.beside(context).marked().isEmpty();
  }
}
