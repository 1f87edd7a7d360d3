package io.agentworkbench.cli.internal.markdown;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.FileKind;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Validation;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.markdown.MarkdownKind;
import io.agentworkbench.templates.skills.RoleFile;
import io.agentworkbench.templates.skills.SkillFile;
import io.agentworkbench.templates.skills.Skills;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Files that end in {@code .md}. */
@AutoService(FileKind.class)
public final class MarkdownFiles implements FileKind {
  @Override
  public String name() {
    return ".md";
  }

  @Override
  public boolean accepts(Path file) {
    return Files.isRegularFile(file) && file.toString().matches("(?is).*\\.(md|markdown)");
  }

  @Override
  public Launchable load(Path file, Setup setup) {
    return switch (MarkdownKind.of(file)) {
      case WORKFLOW -> LoadedWorkflow.of(file, setup);
      case ROLE -> OneAgent.of(RoleFile.read(file, Skills.load(SearchPaths.beside(file, setup))));
      case SKILL -> OneAgent.of(SkillFile.read(file));
      case TASKS ->
          throw new WorkbenchException(
              file
                  + " is a task list, not a workflow. Check it with 'validate', and work through it with 'run build'.");
    };
  }

  @Override
  public Validation validate(Path file, Setup setup) {
    return MarkdownKind.of(file) == MarkdownKind.TASKS
        ? tasks(file)
        : load(file, setup).validation();
  }

  private static Validation tasks(Path file) {
    TaskList list = TaskList.read(file);
    ObjectNode json = Json.object();
    ArrayNode tasks = json.putArray("tasks");
    StringJoiner outline = new StringJoiner("\n");
    for (Task task : list.tasks()) {
      String state = task.state().name().toLowerCase(Locale.ROOT);
      ObjectNode entry = (ObjectNode) Shape.toJson(task);
      tasks.add(entry.put("state", state).put("done", task.state() == Task.State.DONE));
      outline.add("  " + Text.line("%-11s %s  %s".formatted(state, task.id(), task.title()), 150));
    }
    List<String> problems = new ArrayList<>();
    if (list.tasks().isEmpty()) {
      problems.add(file + ": there are no tasks. Write each as a checkbox: '- [ ] 1. Do this'.");
    }
    List<String> notes = new ArrayList<>(list.warnings());
    try {
      List<List<String>> order = list.order();
      json.set("order", Shape.toJson(order));
      List<String> rounds = order.stream().map(ids -> String.join(", ", ids)).toList();
      if (!rounds.isEmpty()) {
        outline.add("Order without a planner: " + String.join("; then ", rounds));
      }
    } catch (WorkbenchException e) {
      // A list that is too long can still be built in parts.
      (list.cycle().isEmpty() ? notes : problems).add(String.valueOf(e.getMessage()));
    }
    return new Validation(problems, notes, json, outline.toString());
  }
}
