package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.agentworkbench.workspace.Integration;
import io.agentworkbench.workspace.Worktree;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Merges on a real disk that keeps the case of names and ignores it, as macOS's does. */
class IgnoredCaseIT {
  @TempDir Path temp;
  private Sandbox repo;
  private GitWorkspace workspace;

  @BeforeEach
  void mount() throws Exception {
    assumeTrue(
        Files.exists(Path.of("/dev/fuse")) && Files.exists(Path.of("/dev/loop-control")),
        "The kernel cannot mount an image.");
    new Sandbox(temp)
        .sh(
            "mkdir disk; truncate -s 64M image; mkfs.exfat image; mount -t exfat-fuse -o loop image disk");
    repo =
        Sandbox.repository(
            temp.resolve("disk/repo"), "seq 9 > Button.js; mkdir Lib; echo a > Lib/a");
    workspace = GitWorkspace.open(repo.root(), temp.resolve("disk/run"), List.of());
  }

  @AfterEach
  void unmount() throws Exception {
    new Sandbox(temp).sh("! mountpoint -q disk || umount -l disk");
  }

  /**
   * A whole folder's rename cannot be shown here: for a second, FUSE still finds a deleted folder
   * under its other spelling.
   */
  @Test
  void aRenameThatChangesOnlyCaseArrives() throws Exception {
    Integration integration = workspace.integrate(work("mv Button.js x; mv x button.js"));

    assertThat(integration.conflicts()).isEmpty();
    assertThat(repo.sh("ls | grep js; wc -l < button.js")).isEqualTo("button.js\n9\n");
  }

  @Test
  void aFolderThatHoldsAFileOfTheUsersLosesNothingHoweverOftenItIsMerged() throws Exception {
    Worktree worktree = work("mv Lib x; mv x lib; echo b >> lib/a");
    repo.sh("echo mine > Lib/other; echo b >> Lib/a");
    assertThat(workspace.integrate(worktree).conflicts()).isEmpty();
    assertThat(repo.sh("cat lib/a lib/other")).isEqualTo("a\nb\nmine\n");
  }

  /** So it is too when a crash came between the merge and its record. */
  @Test
  void aRenameThatIsAlreadyThereIsLeftAlone() throws Exception {
    Worktree worktree = work("mv Button.js x; mv x button.js");
    repo.sh("mv Button.js x; mv x button.js");
    assertThat(workspace.integrate(worktree).conflicts()).isEmpty();
    assertThat(repo.sh("ls")).contains("button.js");
  }

  @Test
  void anEditUnderTheOldNameIsAConflictAndIsKept() throws Exception {
    Worktree worktree = work("mv Button.js x; mv x button.js");
    repo.sh("echo mine > Button.js");
    assertThat(workspace.integrate(worktree).conflicts()).containsExactly("Button.js");
    assertThat(repo.sh("ls | grep js; cat Button.js")).isEqualTo("Button.js\nmine\n");
  }

  private Worktree work(String script) throws Exception {
    new Sandbox(workspace.openWorktree("w").root()).sh(script);
    return workspace.closeWorktree("w");
  }
}
