package io.agentworkbench.templates.markdown;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.markdown.MarkdownFile;
import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.markdown.internal.outline.Outline;
import io.agentworkbench.templates.skills.RoleFile;
import io.agentworkbench.templates.skills.SkillFile;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What a Markdown file is meant as. */
public enum MarkdownKind {
  /** A workflow or slash command, or none of these. See {@link MarkdownWorkflow}. */
  WORKFLOW,
  /** See {@link TaskList}. */
  TASKS,
  /** See {@link RoleFile}. */
  ROLE,
  /** See {@link SkillFile}. */
  SKILL;

  /**
   * Tells by the file's folder and name or, if these say nothing, by its content.
   *
   * @throws WorkbenchException if the file cannot be read
   */
  public static MarkdownKind of(Path file) {
    String path = file.toAbsolutePath().normalize().toString().replace('\\', '/');
    String stem = MarkdownFile.stem(file);
    if (stem.matches("(?i:skill)|.*[-_.]SKILL")) {
      return SKILL;
    }
    if (path.matches(".*/(?:\\.agents?/workflows/.*|\\.claude/commands/.*|commands/[^/]*)")) {
      return WORKFLOW;
    }
    MarkdownFile markdown = MarkdownFile.read(file);
    // By pattern, since the front matter may be what is wrong with the file.
    Predicate<String> hasKey =
        keys -> Pattern.compile("(?m)^(?:" + keys + ")\\h*:").matcher(markdown.header()).find();
    if (path.matches(".*/\\.(?:claude|agents?)/agents/.*")
        || (hasKey.test("name")
            && !hasKey.test("allowed-tools")
            && (hasKey.test("tools|color") || path.matches(".*/agents/[^/]*")))) {
      return ROLE;
    }
    if (stem.matches("(?i)tasks?|task[-_]plan|todos?")) {
      return TASKS;
    }
    List<Task> tasks = TaskList.parse(file.toString(), markdown.body()).tasks();
    long numbered = tasks.stream().filter(task -> task.id().matches("T?[\\d.~]+")).count();
    if (tasks.isEmpty() || numbered * 2 > tasks.size()) {
      return tasks.isEmpty() ? WORKFLOW : TASKS;
    }
    // A workflow may end in a checklist.
    int steps = new Outline(new MarkdownLines(markdown.body()), stem, "").steps().size();
    return !hasKey.test("description") && tasks.size() >= steps ? TASKS : WORKFLOW;
  }
}
