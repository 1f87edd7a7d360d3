package io.agentworkbench.templates.markdown;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.internal.markdown.Folders;
import io.agentworkbench.templates.internal.markdown.MarkdownFile;
import io.agentworkbench.templates.markdown.internal.run.Layout;
import io.agentworkbench.templates.markdown.internal.run.WorkflowFile;
import io.agentworkbench.templates.skills.Skills;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A Markdown workflow or slash command, compiled so that each of its steps is an agent step of its
 * own. The input is the user's arguments, and may be empty. Immutable.
 *
 * <p>The agents have the role {@value #ROLE}. One that reports failure fails the run, and one that
 * needs the user parks it with a question.
 *
 * @param warnings what its author should know, each as {@code file:line: message}
 */
public record MarkdownWorkflow(Workflow<String, MarkdownReport> workflow, List<String> warnings) {
  public static final String ROLE = "workflow";

  private static final List<String> FOLDERS =
      List.of(".agents/workflows", ".agent/workflows", ".claude/commands");
  private static final int MAX_DEPTH = 4;

  public MarkdownWorkflow {
    warnings = List.copyOf(warnings);
  }

  /**
   * Reads and compiles a file. The skills that it names are read now, and are part of the workflow.
   *
   * @throws WorkbenchException if the file cannot be read, has no steps or is past a limit
   */
  public static MarkdownWorkflow load(Path file, Skills skills) {
    WorkflowFile read = new WorkflowFile(file, skills);
    return new MarkdownWorkflow(Layout.of(read), read.warnings());
  }

  /**
   * The Markdown files in {@code .agents/workflows}, {@code .agent/workflows} and {@code
   * .claude/commands}, by name; of two with one name, the first. A file in a subfolder is called
   * {@code folder:name}. None is read, so some may prove not to be workflows.
   *
   * @param root a project, or a user's home
   */
  public static Map<String, Path> find(Path root) {
    Map<String, Path> files = new TreeMap<>();
    for (String name : FOLDERS) {
      Path folder = root.resolve(name);
      for (Path file :
          Folders.files(
              folder, MAX_DEPTH, true, found -> found.matches("(?i).*\\.md"), absent -> {})) {
        String path = Folders.relative(folder, file.resolveSibling(MarkdownFile.stem(file)));
        files.putIfAbsent(path.replace('/', ':'), file);
      }
    }
    return Collections.unmodifiableMap(files);
  }
}
