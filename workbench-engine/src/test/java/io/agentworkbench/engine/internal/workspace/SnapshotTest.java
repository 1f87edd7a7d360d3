package io.agentworkbench.engine.internal.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.internal.process.Processes;
import io.agentworkbench.workspace.FileChange;
import io.agentworkbench.workspace.FileChange.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
  @TempDir Path temp;
  private Sandbox repo;
  private GitWorkspace workspace;

  private void open(String committed, String dirty, String... outputs) throws Exception {
    repo = Sandbox.repository(temp.resolve("re po"), committed);
    repo.sh(dirty);
    workspace = GitWorkspace.open(repo.root(), temp.resolve("run"), List.of(outputs));
  }

  private List<String> writtenBy(String script) throws Exception {
    String before = workspace.snapshot().state();
    repo.sh(script);
    return workspace.written(before, workspace.snapshot().state(), false).paths();
  }

  @Test
  void theDiffCoversNewFilesBytesModesLinksAndRenames() throws Exception {
    open(
        "printf 'a\\nb\\n' > text; echo x > tool; echo m > old; ln -s text link; echo f > turns",
        "echo c >> text");
    repo.sh(
        """
        printf 'a\\r\\nb\\nc\\n++ d\\n' > text; chmod +x tool; mv old new; ln -sf tool link
        printf '\\0\\1' > image; rm turns; ln -s text turns
        """);
    assertThat(workspace.changes())
        .extracting(
            FileChange::path,
            FileChange::kind,
            FileChange::binary,
            FileChange::additions,
            FileChange::deletions)
        .containsExactly(
            tuple("image", Kind.ADDED, true, 0, 0),
            tuple("link", Kind.MODIFIED, false, 1, 1),
            tuple("new", Kind.ADDED, false, 1, 0),
            tuple("old", Kind.DELETED, false, 0, 1),
            tuple("text", Kind.MODIFIED, false, 2, 1),
            tuple("tool", Kind.MODIFIED, false, 0, 0),
            tuple("turns", Kind.MODIFIED, false, 1, 1));
    assertThat(workspace.changes().get(4).patch()).contains("-a\n+a\r\n").doesNotContain("+c");
  }

  @Test
  void theDigestDependsOnContentAlone() throws Exception {
    open("echo a > a; mkdir d; echo b > d/b", ":");
    String first = workspace.digest();
    assertThat(first).isEqualTo(repo.sh("git rev-parse HEAD^{tree}").strip());
    assertThat(writtenBy("rm -r a d; mkdir a; echo x > a/x; echo y > d"))
        .containsExactly("a", "a/x", "d", "d/b");
    assertThat(writtenBy("rm -r a d")).containsExactly("a/x", "d");
    repo.sh("git checkout -q .; git commit -q --allow-empty -m second");
    assertThat(workspace.digest()).isEqualTo(first);
    assertThatThrownBy(() -> workspace.changesSince("--all")).hasMessageContaining("not a digest");
  }

  @Test
  void oddNamesComeThroughAsTheyAre() throws Exception {
    open("echo a > a", ":");
    assertThat(
            writtenBy(
                "for n in 'a b' 'l\nb' 中文 -rf '[*]?' ':(top)x' 'q\"\\'; do echo x > \"./$n\"; done"))
        .containsExactly("-rf", ":(top)x", "[*]?", "a b", "l\nb", "q\"\\", "中文");
    assertThat(workspace.changes()).hasSize(7).allMatch(change -> change.additions() == 1);
  }

  @Test
  void aLongPatchIsCutButCountedInFull() throws Exception {
    open("echo a > a", ":");
    repo.sh("seq 300000 > long; echo z > z");
    List<FileChange> changes = workspace.changes();
    assertThat(changes.getFirst().additions()).isEqualTo(300_000);
    assertThat(changes.getFirst().patch()).hasSizeLessThan((1 << 20) + 100).endsWith("1 MiB.]\n");
    assertThat(changes.getLast().patch()).endsWith("+z\n");
  }

  @Test
  void documentsOutputsAndIgnoredFoldersNeverCount() throws Exception {
    open(
        "printf 'build/\\n*.log\\n' > .gitignore",
        "mkdir build cache; echo 1 > build/x; echo '*' > cache/.gitignore; echo 1 > cache/x",
        "out",
        "!out/keep");
    assertThat(
            writtenBy(
                """
                mkdir -p .agents/workflow out; mkfifo pipe
                for f in .agents/workflow/plan.md out/x out/keep build/x cache/x new.log; do echo 2 > $f; done
                """))
        .containsExactly("out/keep");
  }

  @Test
  void existingIgnoredFilesAndGitsOwnStateCountAsWritesButNotAsChanges() throws Exception {
    open("echo .env > .gitignore", "echo KEY=1 > .env; mkdir conf; echo KEY=1 > conf/.env");
    assertThat(writtenBy("echo KEY=2 > .env; rm conf/.env")).containsExactly(".env", "conf/.env");
    assertThat(writtenBy("touch .env; git status; git add -A")).isEmpty();
    assertThat(writtenBy("git config a.b c")).containsExactly(".git/config");
    assertThat(writtenBy("mkdir .git/hooks; echo x > .git/hooks/pre-push"))
        .containsExactly(".git/hooks/pre-push");
    assertThat(writtenBy("git commit -q --allow-empty -m more")).containsExactly(".git/HEAD");
    assertThat(writtenBy("git checkout -q -b other")).containsExactly(".git/HEAD");
    assertThat(writtenBy("chmod 666 .gitignore")).containsExactly(".gitignore");
    assertThat(writtenBy("rm -rf .git")).contains(".git/HEAD", ".git/config");
    assertThat(workspace.changes()).isEmpty();
  }

  @Test
  void aWriteCannotBeHiddenFromIt() throws Exception {
    open(
        "echo a > a; echo b > b; echo c > c; mkdir lib; echo l > lib/kept; git add lib; echo lib > .gitignore",
        "touch -t 202001010000 c");
    assertThat(writtenBy("echo x > c; touch -t 202001010000 c")).containsExactly("c");
    assertThat(
            writtenBy(
                """
                git update-index --assume-unchanged a; git update-index --skip-worktree b
                echo one >> .gitignore; mkdir .git/info d; echo two > .git/info/exclude; echo '*' > d/.gitignore
                for f in a b one two d/three lib/kept lib/other; do echo x > $f; done
                """))
        .containsExactly(
            ".gitignore", "a", "b", "d/.gitignore", "d/three", "lib/kept", "one", "two");
    assertThat(writtenBy("rm -r lib")).containsExactly("lib/kept");
    assertThat(writtenBy("mkdir lib; echo y > lib/kept")).containsExactly("lib/kept");
  }

  @Test
  void nothingOfTheUsersIsRunOrTouched() throws Exception {
    repo =
        Sandbox.repository(
            temp.resolve("repo"),
            "echo a > a; echo '* filter=f diff=d text=auto' > .gitattributes");
    repo.sh(
        """
        echo b > a; git add a; printf 'c\\r\\n' > a; git update-index --assume-unchanged .gitattributes
        mkdir .git/hooks; h=$PWD/.git/hooks/post-index-change
        printf '#!/bin/sh\\ntouch ../ran; exit 1\\n' > $h; chmod +x $h
        for k in filter.f.clean filter.f.smudge diff.d.textconv diff.external core.fsmonitor; do git config $k $h; done
        git config filter.f.required true; git config core.autocrlf true
        """);
    String before = repo.everything();
    workspace = GitWorkspace.open(repo.root(), temp.resolve("run"), List.of());
    workspace.snapshot();
    assertThat(repo.everything()).isEqualTo(before);
    repo.sh("echo c > a");
    assertThat(workspace.changes().getFirst().patch()).contains("-c\r\n+c\n");
    assertThat(temp.resolve("ran")).doesNotExist();
  }

  @Test
  void submodulesAndNestedRepositoriesCountByCommitAndByFile() throws Exception {
    Sandbox.repository(temp.resolve("lib"), "echo l > l.log; echo tmp/ > .gitignore");
    open(
        "echo '*.log' > .gitignore; git -c protocol.file.allow=always submodule -q add ../lib sub",
        "git clone -q ../lib nested; echo dirty > sub/l.log");
    assertThat(workspace.baseline().modified()).containsExactly("sub/l.log");
    assertThat(workspace.baseline().untracked())
        .containsExactly("nested/.gitignore", "nested/l.log");
    assertThat(
            writtenBy(
                "echo x > sub/new.log; mkdir sub/tmp; echo x > sub/tmp/x; echo x > nested/l.log"))
        .containsExactly("nested/l.log", "sub/new.log");
    String digest = workspace.digest();
    assertThat(writtenBy("git -C sub commit -q --allow-empty -m more")).containsExactly("sub");
    assertThat(workspace.changesSince(digest))
        .singleElement()
        .matches(
            change -> change.kind() == Kind.MODIFIED && change.patch().contains("+Subproject"));
    assertThat(writtenBy("git init -q fresh; echo x > fresh/x")).contains("fresh", "fresh/x");
    assertThat(writtenBy("mkdir -p sandbox/.git")).isEmpty();
  }

  @Test
  void theRootMayBeASubfolderOfALinkedWorktree() throws Exception {
    Sandbox main =
        Sandbox.repository(
            temp.resolve("main"),
            "mkdir app; echo a > app/a; echo b > b; echo /app/gen > .gitignore");
    main.sh(
        "git worktree add -q -b side ../linked; echo mine > ../linked/b; echo new > ../linked/app/n");
    repo = new Sandbox(temp.resolve("linked/app"));
    workspace = GitWorkspace.open(repo.root(), temp.resolve("run"), List.of());
    assertThat(workspace.baseline().branch()).contains("side");
    assertThat(workspace.baseline().untracked()).containsExactly("n");
    assertThat(writtenBy("git reset -q --hard; echo x > a; echo x > gen; git config a.b c"))
        .containsExactly(".git/config", "a");
    assertThat(workspace.restore(List.of())).containsExactly("../b");
    assertThat(repo.read("../b")).isEqualTo("mine\n");
  }

  @Test
  void aRepositoryWithoutCommitsAndAPlainFolderAreTrackedToo() throws Exception {
    repo = Sandbox.folder(temp.resolve("plain"));
    repo.sh("echo a > a");
    workspace = GitWorkspace.open(repo.root(), temp.resolve("run"), List.of());
    assertThat(workspace.baseline().git()).isFalse();
    assertThat(writtenBy("echo b > a; git init -q -b main")).contains(".git/HEAD", "a");
    assertThat(workspace.restore(List.of())).containsExactly("a");

    workspace = GitWorkspace.open(repo.root(), temp.resolve("second"), List.of());
    assertThat(workspace.baseline().commit()).isEmpty();
    assertThat(workspace.baseline().branch()).contains("main");
    assertThat(writtenBy("git add a; git commit -qm first")).containsExactly(".git/HEAD");
  }

  @Test
  void unusableFoldersAreRefusedWithTheReason() throws Exception {
    repo = Sandbox.folder(temp.resolve("plain"));
    assertThatThrownBy(
            () -> GitWorkspace.open(repo.root(), repo.root().resolve("state/run"), List.of()))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageContaining("outside the workspace");
    repo.sh("dd if=/dev/null of=huge bs=1048576 seek=513");
    assertThatThrownBy(() -> GitWorkspace.open(repo.root(), temp.resolve("run"), List.of()))
        .hasMessageContaining("512 MiB");
    assertThatThrownBy(
            () -> GitWorkspace.open(temp.resolve("none"), temp.resolve("run"), List.of()))
        .hasMessageContaining("no such folder");
  }

  @Test
  void anInterruptAtAnyMomentLeavesNothingInTheWay() throws Exception {
    open("echo a > a", ":");
    for (int round = 0; round < 8; round++) {
      String before = workspace.snapshot().state();
      Files.writeString(repo.root().resolve("a"), "round " + round);
      CompletableFuture<Boolean> flag = new CompletableFuture<>();
      Thread thread =
          Thread.startVirtualThread(
              () -> {
                assertThatThrownBy(() -> Stream.generate(workspace::snapshot).forEach(s -> {}));
                flag.complete(Thread.currentThread().isInterrupted());
              });
      Thread.sleep(round * 2L);
      thread.interrupt();
      assertThat(flag.get()).isTrue();
      assertThat(workspace.written(before, workspace.snapshot().state(), false).paths())
          .containsExactly("a");
    }
  }

  @Test
  void anotherProcessResolvesAStateWhateverItsLocaleAndGitVariables() throws Exception {
    open("echo .env > .gitignore", "echo 1 > .env; echo mine > 中文");
    String state = workspace.snapshot().state();
    repo.sh("echo 2 > .env; echo 中文 >> .gitignore; rm 中文; git gc -q --prune=now");
    ProcessBuilder other =
        Processes.java(Reopen.class, repo.root().toString(), temp + "/run", state);
    other
        .environment()
        .putAll(Map.of("LC_ALL", "C", "GIT_DIR", "/none", "GIT_OBJECT_DIRECTORY", "/none"));
    assertThat(new String(other.start().getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("[.env, .gitignore, 中文][中文]");
    assertThat(repo.read("中文")).isEqualTo("mine\n");
  }

  @Test
  void gitSettingsInTheEnvironmentApplyToTheRepositoryButNotToTheSnapshots() throws Exception {
    repo = Sandbox.repository(temp.resolve("repo"), "echo a > a");
    repo.sh("echo secret > ../ignore; echo key > secret; echo mine > notes");
    ProcessBuilder other = Processes.java(Start.class, repo.root().toString(), temp + "/run");
    Map<String, String> variables = other.environment();
    variables.put("GIT_CONFIG_COUNT", "2");
    variables.put("GIT_CONFIG_KEY_0", "core.excludesFile");
    variables.put("GIT_CONFIG_VALUE_0", temp + "/ignore");
    variables.put("GIT_CONFIG_KEY_1", "core.bigFileThreshold");
    variables.put("GIT_CONFIG_VALUE_1", "1");
    assertThat(new String(other.start().getInputStream().readAllBytes(), UTF_8))
        .isEqualTo("[notes], binary: false");
  }

  static final class Start {
    public static void main(String[] arguments) throws Exception {
      Path root = Path.of(arguments[0]);
      GitWorkspace workspace = GitWorkspace.open(root, Path.of(arguments[1]), List.of());
      Files.writeString(root.resolve("a"), "edited\n");
      boolean binary = workspace.changes().getFirst().binary();
      System.out.print(workspace.baseline().untracked() + ", binary: " + binary);
    }
  }

  static final class Reopen {
    public static void main(String[] arguments) {
      GitWorkspace workspace =
          GitWorkspace.open(Path.of(arguments[0]), Path.of(arguments[1]), List.of());
      List<String> written =
          workspace.written(arguments[2], workspace.snapshot().state(), false).paths();
      System.out.writeBytes((written + "" + workspace.restore(List.of())).getBytes(UTF_8));
      System.out.flush();
    }
  }

  @Test
  void whatEditorsAndSandboxesDoToGitsConfigurationIsNoWrite() throws Exception {
    open("echo a > a", ":");
    assertThat(writtenBy("touch .git/config.worktree; chmod 444 .git/config.worktree")).isEmpty();
    assertThat(writtenBy("git config branch.main.vscode-merge-base origin/main")).isEmpty();
    assertThat(
            writtenBy(
                "git config worktree.useRelativePaths true; git worktree add -q --detach ../other"))
        .isEmpty();
    assertThat(writtenBy("rm -f .git/config.worktree")).isEmpty();

    assertThat(writtenBy("git config branch.main.remote elsewhere")).containsExactly(".git/config");
    assertThat(writtenBy("git config --file .git/config.worktree core.pager evil"))
        .containsExactly(".git/config");
    assertThat(
            writtenBy(
                "printf '[branch \"x.vscode-merge-base\\r\"]\\nremote = y\\n' >> .git/config"))
        .containsExactly(".git/config");
    assertThat(writtenBy("echo '[' >> .git/config")).contains(".git/config");
  }

  @Test
  void aFingerprintOfTheConfigurationFromTheFirstReleaseStillCompares() throws Exception {
    open("echo a > a", ":");
    Path config = repo.root().resolve(".git/config");
    Guards released =
        new Guards(Map.of(".git/config", Stat.of(config).fingerprint(config)), Map.of(), Map.of());
    for (boolean edited : List.of(false, true)) {
      repo.sh(edited ? "git config a.b c" : ":");
      Map<String, String> now = new HashMap<>();
      Repository.at(repo.root().toRealPath()).orElseThrow().addSettings("", Optional.empty(), now);
      assertThat(new Guards(now, Map.of(), Map.of()).writtenSince(released, Set.of()))
          .hasSize(edited ? 1 : 0);
    }
  }
}
