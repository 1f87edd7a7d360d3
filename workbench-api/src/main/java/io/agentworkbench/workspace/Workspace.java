package io.agentworkbench.workspace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The folder that a run works in. Every method reads the real tree.
 *
 * <p>The diff and the digest cover new files, bytes, modes, links and submodules, under the ignore
 * rules of the run's start. They leave out {@link #DOCUMENTS} and the host's output paths.
 *
 * <p>In a run that works in place, this is the user's work, and when it counts as lost:
 *
 * <ul>
 *   <li>a modified or untracked file, also in a submodule: none of its uncommitted lines is left,
 *       there or in a new file; or a stretch of a tracked file is as it was committed
 *   <li>a staged version that was edited again: it is out of the index, and the file lacks its
 *       lines
 *   <li>a stash: it is dropped
 *   <li>an ignored file, such as {@code .env} or {@code data/dev.db}: it is deleted, a text loses a
 *       line, or a binary is replaced
 * </ul>
 *
 * <p>It is no loss if a command or check rewrites an untracked or ignored file, if an agent does
 * whose {@code mayWrite} or {@code produces} names that very file, or if a command or task removes
 * what its {@code mayWrite} names. Dependency, build and cache folders, logs and editors' files are
 * known by their names and left out. Of the other ignored files, 10,000 are watched and 100 MiB are
 * copied, the smallest first. Outside a repository, only ignored files count as lost.
 *
 * <p>Changes make up the diff and the digest, and writes are what {@code readOnly()} and {@code
 * mayWrite(...)} are held to.
 *
 * <ul>
 *   <li>Both a change and a write: adding, editing or deleting a file or link, or setting its
 *       executable bit, also in a submodule or nested repository. A rename is a delete and an add.
 *       Moving a submodule to another commit writes its folder.
 *   <li>Only a write: giving a file unusual permissions, such as 600 or 777; editing or deleting an
 *       ignored file of the user's; committing or switching branch, which writes {@code .git/HEAD};
 *       editing a hook ({@code .git/hooks/NAME}), or {@code .git/config} beyond editors' notes and
 *       relative worktree paths.
 *   <li>Neither: creating an ignored file, staging a file, and writing in an ignored folder, {@link
 *       #DOCUMENTS} or the host's output paths.
 * </ul>
 *
 * <p>A folder whose own {@code .gitignore} is a single {@code *} is an ignored folder, and {@code
 * .DS_Store}, {@code Thumbs.db} and Vim's swap files are always ignored. An ignored file is not the
 * user's if the run made it, one of its commands has rewritten it, or its name marks it as a
 * by-product. Patterns in {@code outputPaths} and {@code mayWrite} start at the workspace, so
 * {@code *.o} covers its top folder only.
 *
 * <p>The ignore rules are those of the run's start, and files are compared by their bytes on disk.
 * So no edit to {@code .git/info/exclude}, index flag, filter or line-ending conversion hides a
 * write. One that is undone within its call is not seen. Agents that run at the same time are held
 * to the union of their grants.
 *
 * <p>If the workspace is a subfolder, a private checkout covers the whole repository, and in place
 * only the subfolder is watched. The state folder must lie outside that repository unless git
 * ignores it. A checkout lies in the run's folder and has copies of the branches, tags and index.
 * Absolute paths to the user's tree are changed to lead to it. In the sandbox, a large dependency
 * folder may be an overlay, which looks empty from outside until the run rests. If a stopped run
 * has changed nothing, a resume takes in the user's later edits. Build output does not keep a
 * delivered checkout from being removed. A worktree has no branch; the user's checkout filters
 * apply to it, and hooks do not run.
 *
 * <p>The backup of a run in place also holds the index and each side of an unfinished merge. {@code
 * restore} gives files as they were when the run began, or as the user left them while it rested if
 * it has gone on since. Files that the run added stay, and nothing is restored if one of the named
 * paths has no copy.
 *
 * <p>A call's processes get SIGTERM when it ends and SIGKILL a second later, or at once in the
 * sandbox. What still runs when the JVM exits is ended then, and what a killed JVM left, by the
 * resume or the next run that writes there. They are recognised by their session and by the
 * variables {@code WORKBENCH_CALL} and {@code WORKBENCH_CALL_LINEAGE}. Ctrl-C reaches the JVM
 * alone.
 *
 * <p>Only Workbench implements this interface.
 */
public interface Workspace {
  /** Where the documents of workflows go. Nothing below it counts as a change. */
  String DOCUMENTS = ".agents/workflow";

  /** The folder itself. */
  Path root();

  /** The state in which the run found it. */
  Baseline baseline();

  /**
   * A digest of the tree as it is now, which {@link #changesSince} accepts for the rest of the run.
   */
  String digest();

  /** What differs now from the tree as the run found it, uncommitted work included. */
  default List<FileChange> changes() {
    return changesSince(baseline().digest());
  }

  /** What differs now from an earlier {@link #digest}, by path. A rename is a delete and an add. */
  List<FileChange> changesSince(String digest);

  /**
   * Copies these files, as the run found them and with their permissions, below {@code folder}.
   *
   * @return the paths copied; one that did not exist then is left out
   */
  default List<String> copyOriginals(List<String> paths, Path folder) throws IOException {
    return copyFiles(baseline().digest(), paths, folder);
  }

  /** The same for the files as they were at an earlier {@link #digest}. */
  List<String> copyFiles(String digest, List<String> paths, Path folder) throws IOException;

  /** Those of the paths of a {@link Delivery.Status#CONFLICT} that are not settled yet. */
  List<String> unsettled(List<String> paths) throws IOException;
}
