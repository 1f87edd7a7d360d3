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
 * <p>What is written, and how it is read:
 *
 * <ul>
 *   <li>{@code 1.}, {@code 1)}, {@code 1、}, {@code 10.5}: A step, with its sub-lists and code.
 *       Numbers are labels: they may restart or repeat.
 *   <li>{@code ## Phase 1: Plan}, {@code ## 阶段 1：计划}: A phase. Without a numbered list it is one
 *       step. A list above the first phase is background, unless the phase counts on from it.
 *   <li>{@code ## Step 2: Build}, {@code **Step 2: Build**}: One step, lists included. Lists before
 *       and after all such headings are background.
 *   <li>{@code ## 3. Tag}, {@code ### 4-1. Sign}: Phases if most of these headings hold numbered
 *       lists, otherwise one step each.
 *   <li>Bullets or plain headings under {@code ## Steps}: Steps, if nothing there is numbered.
 *   <li>Any other heading: A phase if it holds a numbered list; a step if it stands between steps;
 *       otherwise background.
 *   <li>Principles, prerequisites, rules, notes, examples, troubleshooting, rollback, criteria:
 *       Background, even as a numbered list.
 *   <li>Checklists, guidelines, usage: Background, unless the file has no other steps.
 *   <li>A section after the last numbered heading, or after {@code ## Steps}: Background, unless
 *       its list counts on or its heading names work, as "Verification" does.
 *   <li>In a phase, a list of questions, or one below "Write a report that includes:": The parts of
 *       one step.
 *   <li>The only list, under another heading, in a document that is mostly prose: No steps: one
 *       agent is given the whole text.
 * </ul>
 *
 * <p>No text is dropped: a line that is not a step's own is background, which every step of its
 * phase or of the document sees. {@code validate} names each numbered list that it will not run,
 * each step's heading that a stray fence has made code, and each Mermaid diagram, which is context
 * and is not executed.
 *
 * <p>A file without steps, such as a {@code README.md} or {@code rules.md} in the folder, is
 * refused with that reason. A slash command, or any file that uses {@code $ARGUMENTS}, is one step
 * if it has none.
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
