package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.blocks.internal.Git;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * What git has not recorded in the workspace.
 *
 * @param status git's short status: two letters, a space, and a path from the repository's root
 */
record Uncommitted(boolean git, List<String> status, String recentCommits, String patch) {
  private static final String UNTRACKED = "??";

  /** Of a patch or a log, which goes into a prompt. */
  private static final int LONGEST = 256 * 1024;

  private static final Action<String, Uncommitted> READ =
      Action.of(
          "read-uncommitted", String.class, Uncommitted.class, (unused, context) -> read(context));

  private record Commit(List<String> status, String message) {}

  private static final Action<Commit, String> COMMIT =
      Action.of("commit", Commit.class, String.class, Uncommitted::commit);

  static Ref<Uncommitted> readOnce(Flow flow, String id) {
    return flow.task(id, READ, Ref.of("")).repeatable();
  }

  /** Read again after an edit by hand. */
  static Ref<Uncommitted> read(Flow flow, String id) {
    return flow.task(id, READ, Ref.of("")).check();
  }

  /** Commits these files alone, whatever else is staged. The user's hooks run. */
  static Ref<String> commit(Flow flow, Ref<Uncommitted> files, Ref<String> message) {
    return flow.task("commit", COMMIT, files.map(Uncommitted::status).zip(message, Commit::new))
        .mayWrite("**", ".git");
  }

  String shown() {
    return git
        ? "Uncommitted:\n%s\n\nRecent commits:\n%s\n%s"
            .formatted(String.join("\n", status), recentCommits, patch)
        : "The workspace is not in a git repository.";
  }

  private static Uncommitted read(ActionContext context) throws IOException, InterruptedException {
    if (!context.workspace().baseline().git()) {
      return new Uncommitted(false, List.of(), "", "");
    }
    List<String> entries =
        Git.paths(
            context,
            "--no-literal-pathspecs",
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "-uall",
            "--",
            ".",
            ":!" + Workspace.DOCUMENTS);
    if (String.join("\n", entries).length() > 100_000) {
      throw new WorkbenchException(
          "git status gives more than 100,000 characters. Ignore the generated files.");
    }
    boolean commits = context.workspace().baseline().commit().isPresent();
    return new Uncommitted(
        true,
        entries,
        commits ? git(context, "log", "-10", "--no-color", "--stat", "--format=%h %s") : "",
        commits ? git(context, "diff-index", "-p", "HEAD", "--", ".") : "");
  }

  private static String commit(Commit commit, ActionContext context)
      throws IOException, InterruptedException {
    List<String> untracked =
        commit.status().stream().filter(entry -> entry.startsWith(UNTRACKED)).toList();
    if (!untracked.isEmpty()) {
      git(context, withPaths(untracked, "add", "--intent-to-add"));
    }
    return git(
        context, withPaths(commit.status(), "commit", "--only", "--message=" + commit.message()));
  }

  private static String[] withPaths(List<String> entries, String... command) {
    return Stream.concat(
            Stream.of(command),
            entries.stream().map(entry -> ":(top,literal)" + entry.substring(3)))
        .toArray(String[]::new);
  }

  private static String git(ActionContext context, String... arguments)
      throws IOException, InterruptedException {
    String shown = Git.shown(context, arguments);
    return shown.length() <= LONGEST
        ? shown
        : shown.substring(0, shown.lastIndexOf('\n', LONGEST) + 1) + "[the rest is left out]\n";
  }
}
