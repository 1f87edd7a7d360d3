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
 * A Markdown workflow or slash command, compiled so that each of its steps, or else its whole text,
 * is an agent step. The input is the user's arguments, and may be empty. Immutable.
 *
 * <p>The agents have the role {@value #ROLE}. One that reports failure fails the run, and one that
 * needs the user parks it with a question.
 *
 * <p>An agent is given its step, the rest of the document without the other steps and phases, the
 * arguments, the earlier steps' summaries, and the names of the project's rule files. It answers
 * with a summary, the files that it changed and a status:
 *
 * <ul>
 *   <li>{@code DONE}: the next step starts.
 *   <li>{@code NOT_APPLICABLE}: the next step starts, and the output keeps the reason. Without a
 *       reason the step fails.
 *   <li>{@code FAILED}: the run fails, and only a resume tries the step again.
 *   <li>{@code NEEDS_USER}: the run waits with the agent's question, and then the same agent goes
 *       on. A step that still asks after ten replies blocks the run.
 *   <li>{@code COMMAND_REFUSED}: the run waits for approval of the commands that the agent was
 *       refused, for this step.
 * </ul>
 *
 * <p>A document is split only if it is unmistakably one sequence. The first of these forms that it
 * has decides:
 *
 * <ol>
 *   <li>Headings or bold lines such as {@code Step 1} or {@code 阶段 1} that count up once. Each is a
 *       step, and {@code 2a} with {@code 2b} is one. A phase that holds just a numbered list, or
 *       {@code Step} headings, has those as its steps.
 *   <li>One numbered list under {@code Steps}.
 *   <li>Headings such as {@code 1. Build} that count up once, if one is marked {@code // turbo} or
 *       the document calls itself a workflow.
 *   <li>Bullets or plain headings under {@code Steps}.
 *   <li>The only numbered list, if it is a good part of the text and is not led in as topics,
 *       questions or choices.
 * </ol>
 *
 * <p>Steps stand below the title, or below a heading that speaks of steps or a process. Those in
 * troubleshooting, examples and the like do not count. Any other document is one step with the
 * whole text, and {@link #warnings} says so.
 *
 * <p>No text is dropped. What stands between two steps is part of the first, and the rest is
 * background. The warnings name each numbered list that is not run, and each Mermaid diagram.
 *
 * <p>A step that names an installed skill ({@code use root-cause}, {@code 使用 planning-with-files},
 * {@code /brainstorming}, {@code @review}) gets the skill's rules in its prompt, since a sub-agent
 * that invokes a skill can stall on a permission prompt.
 *
 * <ul>
 *   <li>The skill stays in force to the end of the phase. One that is named above the steps is in
 *       force for them.
 *   <li>A step that only names a skill makes no call, unless it is the last of its phase and the
 *       skill would otherwise never be used.
 *   <li>The skills that an inlined skill names are given by path, for the agent to read if it needs
 *       them.
 *   <li>Another workflow of the project ({@code /smoke-test}) is given by path, for the step's
 *       agent to follow.
 *   <li>A missing skill does not stop the run. It is reported by {@code validate}, at the start of
 *       a run, to the agent, and in the output's {@code missingSkills}. A tool with a hyphen in its
 *       name can be taken for one.
 * </ul>
 *
 * <p>A step that says plainly that it writes a named file ("write the cause to {@code bugs.md}", "在
 * {@code findings.md} 记录") is checked for it when it reports {@code DONE}. The step must have
 * created or rewritten the file: one that was there before and is untouched does not count. It may
 * lie in a folder that the agent reports. Otherwise the agent is told once, and must then write it
 * or answer {@code NOT_APPLICABLE} with a reason, or the step fails. The content is not judged, and
 * files outside the workspace are not checked. The phrasing is known in English, Chinese and
 * Japanese; a sentence with a condition, a negation or a placeholder promises nothing.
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
   * @throws WorkbenchException if the file cannot be read, is empty or is past a limit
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
