package io.agentworkbench.templates.playbooks.internal.spec;

import static java.util.stream.Collectors.toSet;

import io.agentworkbench.templates.internal.markdown.MarkdownLines;
import io.agentworkbench.templates.playbooks.internal.Requirements;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The properties of a design: what must hold for all inputs, each with the criteria that it follows
 * from. They are read as the prompt has them written, and as Kiro writes them.
 *
 * @param waived whether the design says why it has none
 */
record Properties(List<Property> all, boolean waived) {
  private static final Pattern START =
      Pattern.compile("(?i)[-*+#_\\h]*property\\h*(\\d{1,4})[*_]*\\h*[:：].*");
  private static final Pattern VALIDATES =
      Pattern.compile("(?i)\\bvalidates[*_]*\\h*[:：](.*)|_validates[*_]*[:：](.*)");
  private static final Pattern NONE =
      Pattern.compile("(?i)[-*_\\h]*no properties[*_]*[:：].*\\p{L}.*");
  private static final Pattern CITED =
      Pattern.compile(
          "(?im)^[-*+_\\h]*propert(?:y|ies)[*_\\h]*[:：]?[*_\\h]*(\\d[\\d,，、\\h]{0,400})");
  private static final Pattern ID = Pattern.compile("(?:[A-Z]{2,3}-)?\\d{1,4}(?:\\.\\d{1,4})?");

  record Property(String id, List<String> validates) {}

  static Properties read(String design) {
    MarkdownLines lines = new MarkdownLines(design);
    List<Property> all = new ArrayList<>();
    boolean waived = false;
    boolean open = false;
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.prose(at).strip();
      Matcher start = START.matcher(line);
      if (start.matches()) {
        all.add(new Property(start.group(1), List.of()));
        open = true;
      } else if (line.startsWith("#")) {
        open = false;
      }
      Matcher validates = VALIDATES.matcher(line);
      if (open && validates.find()) {
        all.add(new Property(all.removeLast().id(), ids(validates.group()).toList()));
        open = false;
      }
      waived |= NONE.matcher(line).matches();
    }
    return new Properties(all, waived);
  }

  /** A person may take the properties out, but an agent must derive them or say why it cannot. */
  List<String> omitted() {
    return all.isEmpty() && !waived
        ? List.of(
            "There is no property. Derive each under a heading '### Property 1: Title', or write a line 'No properties: ' with the reason.")
        : List.of();
  }

  List<String> problems(Requirements requirements) {
    List<String> problems = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Property property : all) {
      if (!seen.add(property.id())) {
        problems.add("Two properties have the number %s.".formatted(property.id()));
      }
      if (property.validates().isEmpty()) {
        problems.add(
            "Property %s follows from no requirement. End it with a line such as 'Validates: 1.2'."
                .formatted(property.id()));
      }
      property.validates().stream()
          .filter(id -> requirements.criteria().stream().noneMatch(it -> it.citedBy(List.of(id))))
          .map(
              id ->
                  "Property %s validates requirement %s, and there is none."
                      .formatted(property.id(), id))
          .forEach(problems::add);
    }
    return problems;
  }

  List<String> problems(TaskList list) {
    Set<String> tested =
        list.tasks().stream()
            .filter(
                task -> !task.optional() && list.parents(task).stream().noneMatch(Task::optional))
            .flatMap(Properties::cited)
            .collect(toSet());
    Stream<String> untested =
        all.stream()
            .filter(property -> !tested.contains(property.id()))
            .map(
                property ->
                    "No task tests property %s. Cite it on a '_Properties:_' line of one that is not optional."
                        .formatted(property.id()));
    Stream<String> unknown =
        list.tasks().stream()
            .filter(task -> task.state() != Task.State.DONE)
            .flatMap(
                task ->
                    cited(task)
                        .filter(id -> all.stream().noneMatch(it -> it.id().equals(id)))
                        .map(
                            id ->
                                "Task %s tests property %s, and the design has none."
                                    .formatted(task.id(), id)));
    return Stream.concat(untested, unknown).toList();
  }

  private static Stream<String> cited(Task task) {
    return CITED.matcher(task.detail()).results().flatMap(line -> ids(line.group(1)));
  }

  private static Stream<String> ids(String text) {
    return ID.matcher(text).results().map(MatchResult::group);
  }
}
