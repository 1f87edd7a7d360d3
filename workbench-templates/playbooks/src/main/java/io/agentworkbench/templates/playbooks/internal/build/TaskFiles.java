package io.agentworkbench.templates.playbooks.internal.build;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.internal.markdown.Folders;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.tasks.Task;
import io.agentworkbench.templates.tasks.TaskList;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds a project's task list, and the documents that go with it. */
public final class TaskFiles {
  private static final String LIST = "tasks.md";
  private static final List<String> HOMES = List.of("specs", ".kiro/specs", "openspec/changes");
  private static final List<String> REQUIREMENTS = List.of("requirements.md", "spec.md");
  private static final List<String> DESIGN = List.of("proposal.md", "design.md", "plan.md");

  private TaskFiles() {}

  /**
   * The list's path from the root.
   *
   * @param named its path, its folder or its feature; if empty, the one list with open tasks
   */
  public static String find(Path root, String named) {
    if (!named.isEmpty()) {
      Path base = root.toAbsolutePath().normalize();
      String path = Folders.relative(base, base.resolve(named).normalize());
      return Stream.concat(
              Stream.of(path, path.isEmpty() ? LIST : path + "/" + LIST),
              HOMES.stream().map(home -> home + "/" + path + "/" + LIST))
          .filter(candidate -> ConfinedPaths.existing(root, candidate).isPresent())
          .findFirst()
          .orElseThrow(
              () ->
                  new WorkbenchException(
                      "There is no task list '%s' in %s. Name a file, a folder with a %s, or a feature; links are not followed."
                          .formatted(named, root, LIST)));
    }
    List<String> all = all(root);
    List<String> open =
        all.size() == 1
            ? all
            : all.stream().filter(path -> unfinished(root.resolve(path))).toList();
    if (all.isEmpty()) {
      throw new WorkbenchException(
          "There is no %s in %s or below %s. Name one with --tasks, or have 'spec' write one."
              .formatted(LIST, root, String.join(", ", HOMES)));
    }
    if (open.size() > 1) {
      throw new WorkbenchException(
          "Several lists have open tasks: " + String.join(", ", open) + ". Name one with --tasks.");
    }
    return open.isEmpty() ? all.getFirst() : open.getFirst();
  }

  static List<String> documents(Path root, String list) {
    String folder = list.substring(0, list.lastIndexOf('/') + 1);
    // OpenSpec keeps a change's requirements in specs/NAME/spec.md beside its list.
    Stream<String> below =
        folder.isEmpty()
            ? Stream.empty()
            : Folders.files(
                    root.resolve(folder + "specs"), 2, false, "spec.md"::equals, missing -> {})
                .stream()
                .map(file -> Folders.relative(root, file));
    return Stream.concat(
            Stream.concat(REQUIREMENTS.stream(), DESIGN.stream()).map(name -> folder + name), below)
        .filter(path -> !path.equals(list) && ConfinedPaths.existing(root, path).isPresent())
        .toList();
  }

  /** The text of those documents that hold requirements. */
  static String requirements(Path root, List<String> documents) {
    return documents.stream()
        .filter(path -> REQUIREMENTS.contains(path.substring(path.lastIndexOf('/') + 1)))
        .map(path -> Yaml.text(root.resolve(path)))
        .collect(joining("\n"));
  }

  private static boolean unfinished(Path list) {
    return TaskList.read(list).tasks().stream()
        .anyMatch(task -> task.state() != Task.State.DONE && !task.optional());
  }

  private static List<String> all(Path root) {
    Stream<String> below =
        HOMES.stream()
            .flatMap(
                home ->
                    Folders.files(root.resolve(home), 2, false, LIST::equals, missing -> {})
                        .stream())
            .map(file -> Folders.relative(root, file));
    return Stream.concat(Stream.of(LIST), below)
        .filter(path -> ConfinedPaths.existing(root, path).isPresent())
        .toList();
  }
}
