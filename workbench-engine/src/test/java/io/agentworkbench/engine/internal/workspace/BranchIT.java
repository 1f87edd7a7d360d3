package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.CommandResult;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.CommandRunner;
import io.agentworkbench.workspace.ChangeDescription;
import io.agentworkbench.workspace.DeliveredBranch;
import io.agentworkbench.workspace.Destination;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a change becomes a commit on a new branch, away from the owner's tree. */
class BranchIT extends IsolatedRuns {
  private static final RunOptions BRANCH =
      RunOptions.defaults().withId("run").deliveringTo(Destination.BRANCH);
  private static final String OWNERS =
      "git status --short; git diff; git diff --cached; git rev-parse HEAD --symbolic-full-name HEAD; git worktree list";

  @BeforeEach
  void introduce() throws Exception {
    repo.sh(
        "git config user.name Dana; git config user.email dana@example.org; git config commit.gpgsign false; mkdir .git/hooks");
  }

  private static Workflow<String, String> checking(String check) {
    return flow(f -> f.check("check", "sh", "-c", check));
  }

  private void hook(String name, String script) throws Exception {
    Files.writeString(repo.root().resolve(".git/hooks/" + name), "#!/bin/sh\n" + script + "\n");
    repo.sh("chmod +x .git/hooks/" + name);
  }

  private static String branch(RunResult<?> result) {
    return is(RunStatus.COMPLETED, result).branches().getLast().name();
  }

  @Test
  void theChangeAloneIsCommittedSignedAndHookedWhateverTheOwnerDoes() throws Exception {
    repo.sh(
        """
        echo '*.bat text eol=crlf' > .gitattributes; echo x > gone; git add .gitattributes gone; git commit -qm second
        ssh-keygen -q -t ed25519 -N '' -f ../key; git config gpg.format ssh; git config user.signingkey "$PWD/../key"
        rm gone; echo staged > staged; git add staged; mkdir node_modules; echo tool > node_modules/tool""");
    hook("commit-msg", "printf '\\nHooked: %s\\n' \"$(cat node_modules/tool)\" >> \"$1\"");
    String base = repo.sh("git rev-parse HEAD").strip();
    fake.onStep("work")
        .answerWith(
            request -> {
              sh(
                  request.workspace(),
                  "{ echo top; cat n; } > m; mv m n; rm a; mkdir a; ln -s ../n a/link; printf 'x\\r\\n' > é.bat; chmod +x é.bat");
              repo.sh(
                  "git checkout -qb other; git commit -q --no-verify -m later; git config commit.gpgsign true");
              return repo.sh(OWNERS);
            });

    RunResult<String> result =
        workbench.run(
            checking("test -e a/link"),
            "Ünïcode: fixes #7 with secret-value [skip ci]\nMore.",
            BRANCH);

    String branch = branch(result);
    assertThat(branch).matches("workbench/unicode-fixes-see-7-with-key-skip-ci-[0-9a-f]{6}");
    assertThat(repo.sh(OWNERS)).isEqualTo(result.output());
    assertThat(repo.sh("git log -1 --format='%P %an %cn%n%B' " + branch))
        .startsWith(base + " Dana Dana\nÜnïcode: fixes (see) #7 with [KEY] skip ci\n")
        .contains("Hooked: tool");
    assertThat(repo.sh("git cat-file commit " + branch)).contains("BEGIN SSH SIGNATURE");
    assertThat(repo.sh("git -c core.quotePath=false diff --numstat --summary main " + branch))
        .isEqualTo(
            """
        0\t1\ta
        1\t0\ta/link
        1\t0\tn
        1\t0\té.bat
         delete mode 100644 a
         create mode 120000 a/link
         create mode 100755 é.bat
        """);
    assertThat(repo.sh("git show " + branch + ":é.bat")).isEqualTo("x\n");
    assertThat(calls("check")).as("with the owner's work, and without").isEqualTo(2);
    assertThat(result.checkout()).isEmpty();
    assertThat(workbench.resume(checking("test -e a/link"), "run").await().branches())
        .isEqualTo(result.branches());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"echo more >> notes | true | BLOCKED", "echo b > a | test -e notes | FAILED"})
  void aChangeThatNeedsUncommittedWorkWaitsUntilThatIsCommitted(
      String agent, String check, RunStatus status) throws Exception {
    works(agent, ":");

    RunResult<String> refused = is(status, workbench.run(checking(check), "Go", BRANCH));
    assertThat(refused.failures() + " " + refused.messages())
        .contains("uncommitted work in", "notes");
    assertThat(repo.sh("git branch")).isEqualTo("* main\n");

    repo.sh("git add notes; git commit -qm notes");
    String branch = branch(workbench.resume(checking(check), "run").await());
    assertThat(repo.sh("git log --format=%s " + branch)).isEqualTo("Go\nnotes\nfirst\n");
    assertThat(repo.sh("git diff --name-only main " + branch)).hasLineCount(1);
    assertThat(fake.requests()).hasSize(1);
  }

  @Test
  void noCommitIsMadeOfWhatHooksRejectOrRewriteUntilThatIsChecked() throws Exception {
    repo.sh("git reset -q --hard; rm notes");
    works("echo b > a", ":");
    Workflow<String, String> workflow = checking("! grep broken a");

    hook("pre-commit", "echo 'Lint says no'; exit 1");
    assertThat(is(RunStatus.BLOCKED, workbench.run(workflow, "Go", BRANCH)).failures().toString())
        .contains("Lint says no");
    hook("pre-commit", "echo again >> a; git add a");
    assertThat(
            is(RunStatus.BLOCKED, workbench.resume(workflow, "run").await()).failures().toString())
        .contains("rewrite it each time");
    hook("pre-commit", "echo broken > a; git add a");
    is(RunStatus.FAILED, workbench.resume(workflow, "run").await());
    assertThat(repo.sh("git branch; git worktree list; git status --short")).hasLineCount(2);

    Files.writeString(workbench.result("run").checkout().orElseThrow().resolve("a"), "b\n");
    hook("pre-commit", "grep -q B a || { echo B > a; exit 1; }");
    assertThat(repo.sh("git show " + branch(workbench.resume(workflow, "run").await()) + ":a"))
        .isEqualTo("B\n");
    assertThat(fake.requests()).hasSize(1);
  }

  @Test
  void aRunThatIsCancelledInAHookOrLacksItsKeyLeavesNothingAndGoesOnLater() throws Exception {
    repo.sh(
        "mkdir part; echo x > part/x; git add part; git commit -qm part; rm a; mkfifo ../entered");
    hook("pre-commit", "echo > '" + temp + "/entered'; exec sleep 600");
    works("echo y > x", ":");
    Workflow<String, String> workflow = flow(f -> {});
    RunHandle<String> run =
        workbench.start(workflow, "Go", BRANCH.withWorkspace(repo.root().resolve("part")));
    repo.sh("cat ../entered");
    run.cancel();
    is(RunStatus.CANCELLED, run.await());
    repo.sh(
        "rm .git/hooks/*; git config commit.gpgsign true; git config gpg.format ssh; git config user.signingkey /missing");
    assertThat(
            is(RunStatus.BLOCKED, workbench.resume(workflow, "run").await()).failures().toString())
        .contains("no commit was made");
    assertThat(repo.sh("git branch; git worktree list")).hasLineCount(2);

    repo.sh("git config commit.gpgsign false");
    assertThat(
            repo.sh(
                "git diff --name-only main " + branch(workbench.resume(workflow, "run").await())))
        .isEqualTo("part/x\n");
  }

  @Test
  void whatTheOwnerCommitsToMendARedStartIsBuiltOn() throws Exception {
    works("echo b > a", ":");
    Workflow<String, String> workflow =
        Workflow.define(
            "test",
            String.class,
            String.class,
            (flow, goal) -> {
              flow.check("start", "test", "-e", "mended");
              return flow.agent("work").prompt("Work.");
            });
    is(RunStatus.FAILED, workbench.run(workflow, "Go", BRANCH));
    repo.sh("touch mended; git add mended; git commit -qm mended");

    assertThat(
            repo.sh(
                "git log -2 --format=%s --name-only "
                    + branch(workbench.resume(workflow, "run").await())))
        .isEqualTo("Go\n\na\nmended\n\nmended\n");
  }

  @Test
  void hooksThatTheChangeBringsDoNotRun() throws Exception {
    repo.sh(
        "mkdir hooks; printf '#!/bin/sh\\necho Mine >> \"$1\"' > hooks/commit-msg; chmod +x hooks/*; git add -A; git commit -qm hooks; git config core.hooksPath hooks");
    works("printf '#!/bin/sh\\necho Theirs >> \"$1\"' > hooks/commit-msg", ":");

    assertThat(
            repo.sh("git log -1 --format=%B " + branch(workbench.run(flow(f -> {}), "Go", BRANCH))))
        .contains("Mine")
        .doesNotContain("Theirs");
  }

  @Test
  void aNameThatIsTakenStaysItsOwnersAndACrashMakesNoSecondBranch() throws Exception {
    repo.sh("git reset -q --hard; rm notes; git checkout -q --detach");
    works("echo b > a", ":");
    String first = branch(workbench.run(flow(f -> {}), "Go", BRANCH));
    String commit = repo.sh("git rev-parse " + first);
    workbench.delete("run");
    Workflow<String, String> stopping =
        flow(
            f -> {
              f.deliver("deliver");
              f.blocked("no", "No.");
            });
    assertThat(workbench.run(stopping, "Go", BRANCH).branches())
        .extracting(DeliveredBranch::name)
        .containsExactly(first + "-2");

    // As if it had died once the ref was written.
    RunFolder run = RunFolder.of(workbench.folder("run"));
    BranchNote note = BranchNote.read(run);
    note.pending = note.branches;
    note.pendingTree = note.tree;
    note.branches = List.of();
    note.commit = note.base;
    note.save(run);
    assertThat(branch(workbench.resume(flow(f -> {}), "run").await())).isEqualTo(first + "-2");
    assertThat(repo.sh("git branch --list 'workbench/*'")).hasLineCount(2);
    assertThat(repo.sh("git rev-parse " + first)).isEqualTo(commit);
  }

  @Test
  void aLaterDeliveryAddsToWhatTheOwnerHasMadeOfTheBranch() throws Exception {
    works("echo b > a", ":");
    Consumer<Flow> once = f -> f.deliver("deliver");
    String branch = branch(workbench.run(flow(once), "Go", BRANCH));
    repo.sh(
        "git worktree add -q ../try "
            + branch
            + "; cd ../try; echo hand > hand; git add hand; git commit -qm hand");
    fake.onStep("more").writing("a", "c\n").answer("Done.");
    Workflow<String, String> twice =
        flow(
            once.andThen(
                f -> {
                  f.agent("more").prompt("More.");
                  f.deliver(
                      "again", Ref.of(new ChangeDescription("More", "", List.of(), List.of())));
                }));

    assertThat(is(RunStatus.BLOCKED, workbench.resume(twice, "run").await()).failures().toString())
        .contains("is checked out in");
    assertThatThrownBy(() -> workbench.apply("run")).hasMessageContaining(branch);
    repo.sh("git worktree remove ../try");

    assertThat(branch(workbench.resume(twice, "run").await())).isEqualTo(branch);
    assertThat(repo.sh("git log --format=%s --name-only main.." + branch))
        .isEqualTo("More\n\na\nhand\n\nhand\nGo\n\na\n");
  }

  @Test
  void whatCannotEndInABranchIsRefusedBeforeAnyAgentAndADryRunMakesNone() throws Exception {
    Workflow<String, String> workflow = flow(f -> f.deliver("deliver"));
    works(":", ":");
    assertThatThrownBy(() -> workbench.run(workflow, "", BRANCH.inPlace()))
        .hasMessageContaining("in place");
    String before = repo.everything();
    RunOptions pullRequest = RunOptions.defaults().deliveringTo(Destination.PULL_REQUEST);
    assertThat(
            is(RunStatus.COMPLETED, workbench.run(workflow, "", pullRequest.asDryRun())).branches())
        .isEmpty();
    assertThat(repo.everything()).isEqualTo(before);

    for (List<String> refusal :
        List.of(
            List.of(":", "no remote"),
            List.of(
                "git remote add origin ../remote; git config workbench.forge \"$PWD/missing/gh\"",
                "gh is not installed"),
            List.of("git checkout -q --detach", "HEAD is detached"),
            List.of("git config user.name ''", "who you are"))) {
      repo.sh(refusal.getFirst());
      assertThat(
              is(RunStatus.FAILED, workbench.run(workflow, "", pullRequest)).failures().toString())
          .contains(refusal.getLast());
    }
    assertThat(fake.requests()).isEmpty();

    repo.sh("git config user.name Dana");
    assertThat(is(RunStatus.COMPLETED, workbench.run(workflow, "", BRANCH)).branches())
        .as("nothing has changed")
        .isEmpty();
  }

  @Test
  void noCommandOfSuchARunGetsTheTokens() throws Exception {
    works("echo b > a", ":");
    CommandRunner withToken =
        (arguments, folder, context) -> {
          ProcessBuilder process = new ProcessBuilder(arguments).directory(folder.toFile());
          process
              .environment()
              .putAll(
                  Map.of("GH_TOKEN", "1", "GITLAB_TOKEN", "2", "SSH_AUTH_SOCK", "3", "OTHER", "4"));
          return new CommandResult(arguments, context.launch(process).waitFor(), "");
        };
    Workflow<String, String> workflow =
        checking("test \"$GH_TOKEN$GITLAB_TOKEN$SSH_AUTH_SOCK$OTHER\" = 4");
    try (Workbench engine = builder().commands(withToken).build()) {
      is(RunStatus.COMPLETED, engine.run(workflow, "", BRANCH));
      is(RunStatus.FAILED, engine.run(workflow, "", ISOLATED.withId("tree")));
    }
  }
}
