package io.agentworkbench.templates.skills;

import io.agentworkbench.Action;
import io.agentworkbench.internal.files.RuleFiles;
import io.agentworkbench.templates.internal.markdown.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The rule files of a project: each {@code AGENTS.md} and {@code CLAUDE.md}. They are named in a
 * request, not copied into it. A workflow finds them once, with {@link #FIND}, and then picks those
 * of a step with the pure {@link #covering}.
 *
 * @param files paths from the project's root, the shallowest first
 */
public record ProjectRules(List<String> files) {
  private static final int MAX_DEPTH = 8;

  /** Finds the rules of the run's workspace. Its input is not used. */
  public static final Action<String, ProjectRules> FIND =
      Action.of(
          "find-project-rules",
          String.class,
          ProjectRules.class,
          (unused, context) -> in(context.workspace().root()));

  public ProjectRules {
    files = List.copyOf(files);
  }

  /** Searches a project, up to eight folders deep. */
  public static ProjectRules in(Path project) {
    Path root = project.resolve(".");
    Stream<String> visible =
        Folders.files(root, MAX_DEPTH + 1, false, RuleFiles.NAMES::contains, unreadable -> {})
            .stream()
            .map(file -> Folders.relative(root, file));
    Stream<String> hidden =
        RuleFiles.HIDDEN.stream().filter(path -> Files.isRegularFile(root.resolve(path)));
    return new ProjectRules(Stream.concat(hidden, visible).toList());
  }

  /** The root's rule files, and those of every folder that is or holds one of these paths. */
  public List<String> covering(Collection<String> paths) {
    return files.stream()
        .filter(
            file -> {
              String folder = file.substring(0, file.lastIndexOf('/') + 1);
              return folder.isEmpty()
                  || RuleFiles.HIDDEN.contains(file)
                  || paths.stream()
                      .map(path -> path.replace('\\', '/').replaceFirst("^\\./", "") + "/")
                      .anyMatch(path -> path.startsWith(folder));
            })
        .toList();
  }
}
