package io.agentworkbench.templates.playbooks.internal.spec;

import io.agentworkbench.templates.playbooks.internal.Requirements;
import io.agentworkbench.templates.playbooks.internal.Scope;
import io.agentworkbench.templates.playbooks.internal.Trace;
import io.agentworkbench.templates.playbooks.internal.build.OpenTask;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import io.agentworkbench.templates.tasks.internal.Cycles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What code can tell about a document's form, whoever wrote it. Each problem says how to mend it.
 */
record FormCheck(boolean strict) {
  private static final Pattern EARS =
      Pattern.compile(
          "(?i)(?:THE\\h.+|(?:WHEN|WHILE|WHERE)\\h.+\\h.+|IF\\h.+\\bTHEN\\h.+)\\hSHALL\\b.*\\p{L}.*");
  private static final Pattern SCENARIO = Pattern.compile("(?i)GIVEN\\h.+\\bWHEN\\h.+\\bTHEN\\h.+");
  private static final Pattern ALTERATION = Pattern.compile("\\b(?:ADDED|MODIFIED|REMOVED)\\b");

  List<String> problems(SpecDocument paper, SpecFiles papers) {
    String text = papers.text(paper);
    if (text.isEmpty()) {
      return List.of("The document is empty.");
    }
    return switch (paper.kind()) {
      case PLAN -> plan(papers);
      case REQUIREMENTS -> requirements(Requirements.read(text));
      case DESIGN -> Properties.read(text).problems(requirementsOf(paper, papers));
      case TASKS -> {
        TaskList list = TaskList.parse("tasks.md", text);
        Properties properties = Properties.read(papers.text(paper.sources().getLast()));
        yield Stream.concat(
                tasks(list, requirementsOf(paper, papers)).stream(),
                properties.problems(list).stream())
            .toList();
      }
    };
  }

  private static Requirements requirementsOf(SpecDocument paper, SpecFiles papers) {
    return Requirements.read(papers.text(paper.sources().getFirst()));
  }

  /** An agent may neither tick a box nor drop the record of finished work. */
  static List<String> boxes(String before, String after) {
    List<String> was = finished(before);
    List<String> is = finished(after);
    return Stream.concat(
            is.stream()
                .filter(
                    title -> Collections.frequency(is, title) > Collections.frequency(was, title))
                .map("'%s' is ticked, and has not been built. Leave its box open."::formatted),
            was.stream()
                .filter(title -> !is.contains(title))
                .map(
                    "The finished task '%s' is gone. Keep it, ticked and with the same title, and add a task for any rework."
                        ::formatted))
        .toList();
  }

  private static List<String> finished(String tasks) {
    return TaskList.parse("tasks.md", tasks).tasks().stream()
        .filter(task -> task.state() == Task.State.DONE)
        .map(Task::title)
        .toList();
  }

  private static List<String> plan(SpecFiles papers) {
    Set<String> features = papers.features().keySet();
    return features.isEmpty()
        ? List.of("There is no feature. Give each a section '## Feature: some-name'.")
        : features.stream()
            .filter(name -> !SpecFiles.canNameAFolder(name))
            .map(
                "The feature '%s' names a folder: use at most 60 letters, digits and hyphens."
                    ::formatted)
            .toList();
  }

  private List<String> requirements(Requirements read) {
    List<String> problems = new ArrayList<>();
    if (read.all().isEmpty()) {
      problems.add(
          "There is no requirement. Start each with a heading '### Requirement 1: Title'.");
    }
    for (Requirements.Requirement requirement : read.all()) {
      if (read.criteria().stream()
          .noneMatch(criterion -> criterion.citedBy(List.of(requirement.id())))) {
        problems.add(
            "Line %d: requirement %s has no numbered criterion."
                .formatted(requirement.line(), requirement.id()));
      }
      if (!strict && !ALTERATION.matcher(requirement.title()).find()) {
        problems.add(
            "Line %d: end the heading with (ADDED), (MODIFIED) or (REMOVED), or leave out a requirement that this change does not alter."
                .formatted(requirement.line()));
      }
    }
    Set<String> ids = new HashSet<>();
    for (Requirements.Criterion criterion : read.criteria()) {
      if (!ids.add(criterion.id())) {
        problems.add(
            "Line %d: the number %s is used twice.".formatted(criterion.line(), criterion.id()));
      }
      if (!(strict ? EARS : SCENARIO).matcher(criterion.text()).matches()) {
        problems.add(
            "Line %d: write %s as %s."
                .formatted(
                    criterion.line(),
                    criterion.id(),
                    strict
                        ? "an EARS sentence: 'THE system SHALL ...', after any 'WHEN ...', 'WHILE ...', 'WHERE ...' or 'IF ... THEN'"
                        : "a scenario: 'GIVEN ... WHEN ... THEN ...'"));
      }
    }
    return problems;
  }

  private static List<String> tasks(TaskList list, Requirements requirements) {
    List<String> problems = new ArrayList<>(list.warnings());
    Trace.of(requirements, list)
        .forEach(
            (criterion, tasks) -> {
              if (tasks.isEmpty()) {
                problems.add(
                    "No task takes on requirement %s. Cite it on the '_Requirements:_' line of one that is not optional."
                        .formatted(criterion));
              }
            });
    for (Task task : list.tasks()) {
      if (task.state() == Task.State.DONE) {
        continue;
      }
      task.requirements().stream()
          .filter(
              id ->
                  requirements.criteria().stream()
                      .noneMatch(criterion -> criterion.citedBy(List.of(id))))
          .forEach(
              id ->
                  problems.add(
                      "Task %s cites requirement %s, and there is none.".formatted(task.id(), id)));
      OpenTask.statedFiles(task)
          .flatMap(Scope::problem)
          .ifPresent(odd -> problems.add("Task " + task.id() + ": " + odd));
    }
    List<String> cycle = list.cycle();
    if (!cycle.isEmpty()) {
      problems.add("In this list " + Cycles.describe(cycle));
    }
    return problems;
  }
}
