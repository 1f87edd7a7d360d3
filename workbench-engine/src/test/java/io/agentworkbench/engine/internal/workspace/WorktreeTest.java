package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Worktree;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorktreeTest {
  @TempDir Path temp;
  private Sandbox repo;
  private GitWorkspace workspace;

  @BeforeEach
  void open() throws Exception {
    repo =
        Sandbox.repository(
            temp.resolve("repo"), "seq 9 > n; echo o > old; echo t > tool; mkdir d; echo x > d/x");
    workspace = reopened();
  }

  private GitWorkspace reopened() {
    return GitWorkspace.open(repo.root(), temp.resolve("run"), List.of());
  }

  private Worktree work(String name, String script) throws Exception {
    new Sandbox(workspace.openWorktree(name).root()).sh(script);
    return workspace.closeWorktree(name);
  }

  @Test
  void anUntouchedWorktreeLeavesNoTrace() throws Exception {
    repo.sh(
        "echo dirty > old; mkdir .git/hooks; printf '#!/bin/sh\\nexit 1' > .git/hooks/post-checkout; chmod +x .git/hooks/*");
    String before = repo.everything();
    Worktree worktree = work("../任务 [1]\n", "grep -q o old");
    assertThat(worktree.changed()).isEmpty();
    assertThat(worktree.base()).isEqualTo(workspace.baseline().commit().orElseThrow());
    assertThat(Path.of(worktree.folder())).doesNotExist();
    assertThat(reopened().closeWorktree(worktree.name())).isEqualTo(worktree);
    assertThat(workspace.integrate(worktree).succeeded()).isTrue();
    assertThat(repo.everything()).isEqualTo(before);
  }

  @Test
  void changesCommittedOrNotMergeIntoADirtyTree() throws Exception {
    Worktree worktree =
        work(
            "w",
            """
            { echo first; seq 2 9; } > n; git rm -q old; git commit -qam work
            chmod +x tool; rm -r d; echo file > d; ln -s n link; printf '中\\r\\n' > '中 文'
            """);
    assertThat(worktree.changed()).containsExactly("d", "d/x", "link", "n", "old", "tool", "中 文");
    assertThat(GitWorkspace.changedWorktrees(temp.resolve("run")))
        .containsExactly(Path.of(worktree.folder()));
    repo.sh("echo last >> n; chmod 600 n; echo mine > tool");
    String index = repo.sh("cksum .git/index; git rev-parse HEAD");

    Integration integration = workspace.integrate(worktree);

    assertThat(integration.applied()).isEqualTo(worktree.changed());
    assertThat(repo.read("link")).startsWith("first\n2\n").endsWith("9\nlast\n");
    assertThat(repo.sh("test -x tool; test ! -e old; cat tool d '中 文'; ls -l n"))
        .startsWith("mine\nfile\n中\r\n-rw-------");
    assertThat(repo.sh("cksum .git/index; git rev-parse HEAD")).isEqualTo(index);
    assertThat(repo.sh("git worktree list")).hasLineCount(1);
    repo.sh("echo later > n");
    assertThat(reopened().integrate(worktree)).isEqualTo(integration);
    assertThat(repo.read("n")).isEqualTo("later\n");
  }

  @Test
  void lineEndingsAloneAreNoConflictAndTheUsersAreKept() throws Exception {
    repo.sh("git config core.autocrlf true; echo last >> n");
    Worktree worktree = work("w", "printf 'first\\r\\n' | cat - n > m; mv m n; rm old");
    assertThat(workspace.integrate(worktree).conflicts()).isEmpty();
    assertThat(repo.read("n")).isEqualTo("first\n1\n2\n3\n4\n5\n6\n7\n8\n9\nlast\n");

    repo.sh("git config core.autocrlf input; printf 't\\r\\n' > tool");
    assertThat(workspace.integrate(work("v", "echo more >> tool")).conflicts()).isEmpty();
    assertThat(repo.read("tool")).isEqualTo("t\r\nmore\r\n");
  }

  @Test
  void onAConflictNeitherSideChanges() throws Exception {
    Worktree worktree =
        work(
            "w",
            "echo theirs > n; rm old; echo fine > new; mkdir out; echo x > out/x; rm -r d; echo f > d; printf '\\0a' > tool");
    repo.sh("echo ours > n; echo edited > old; ln -s .. out; echo y > d/y; printf '\\0b' > tool");
    Sandbox other = new Sandbox(Path.of(worktree.folder()));
    String before = repo.everything() + other.everything();

    Integration integration = workspace.integrate(worktree);

    assertThat(integration.conflicts()).containsExactly("d", "n", "old", "out/x", "tool");
    assertThat(integration.applied()).isEmpty();
    assertThat(repo.everything() + other.everything()).isEqualTo(before);
    repo.sh("git checkout -q .; git clean -qfd");
    assertThat(workspace.integrate(worktree).succeeded()).isTrue();
  }

  @Test
  void aRemovedWorktreeComesBackWithItsWorkAndOnlyNewWorkIsIntegrated() throws Exception {
    Worktree worktree =
        work("w", "echo one > n; mkdir -p .agents/workflow; echo p > .agents/workflow/plan.md");
    workspace.integrate(worktree);
    repo.sh("echo later > n");
    workspace = reopened();
    Worktree again = work("w", "grep -q one n; test -f .agents/workflow/plan.md; echo two > new");
    assertThat(workspace.integrate(again).applied()).containsExactly("n", "new");
    assertThat(repo.read("n") + repo.read("new")).isEqualTo("later\ntwo\n");
  }

  @Test
  void worktreesNestAndAreReleasedWithTheirRun() throws Exception {
    repo.sh("git worktree add -q --detach ../users; rm -r ../users");
    GitWorkspace outer = workspace.openWorktree("w");
    new Sandbox(outer.openWorktree("w").root()).sh("echo inner > n");
    outer.integrate(outer.closeWorktree("w"));
    assertThat(outer.changes()).extracting(FileChange::path).containsExactly("n");
    assertThat(workspace.changes()).isEmpty();
    GitWorkspace.release(temp.resolve("run"));
    assertThat(repo.sh("git worktree list")).hasLineCount(2).contains("users");
  }

  @Test
  void workOutsideASubfolderWorkspaceIsNotDropped() throws Exception {
    workspace = GitWorkspace.open(repo.root().resolve("d"), temp.resolve("second"), List.of());
    Worktree worktree = work("w", "echo 1 > x; echo 2 > ../old");
    assertThat(workspace.integrate(worktree).applied()).containsExactly("../old", "x");
    assertThat(repo.read("d/x") + repo.read("old")).isEqualTo("1\n2\n");
  }

  @Test
  void manyAreOpenedAndIntegratedAtOnce() throws Exception {
    List<Callable<Integration>> items =
        IntStream.range(0, 6)
            .<Callable<Integration>>mapToObj(
                i -> () -> workspace.integrate(work("w" + i, "echo x > f" + i)))
            .toList();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Integration> result : threads.invokeAll(items)) {
        assertThat(result.get().applied()).hasSize(1);
      }
    }
    assertThat(workspace.changes()).hasSize(6);
  }

  @Test
  void aWorktreeNeedsACommit() throws Exception {
    Sandbox empty = Sandbox.folder(temp.resolve("empty"));
    empty.sh("git init -q");
    GitWorkspace fresh = GitWorkspace.open(empty.root(), temp.resolve("second"), List.of());
    assertThatThrownBy(() -> fresh.openWorktree("w")).hasMessageContaining("no commit");
  }

  @Test
  void aRenameThatChangesOnlyCaseIsAChange() throws Exception {
    assertThat(workspace.integrate(work("w", "git mv old x; git mv x Old")).applied())
        .containsExactly("Old", "old");
    assertThat(repo.sh("ls | grep -i old")).isEqualTo("Old\n");
  }
}
