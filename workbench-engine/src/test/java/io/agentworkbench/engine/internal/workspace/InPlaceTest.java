package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A run in the user's own tree must notice what is lost there, and nothing else. */
class InPlaceTest extends IsolatedRuns {
  private static final RunOptions IN_PLACE = ISOLATED.inPlace();
  private static final Workflow<String, String> WORK = flow(f -> {});

  @Test
  void anAgentThatMayWriteAnythingStillBlocksOnALossAndAllComesBack() throws Exception {
    repo.sh(
        """
        echo one > a; git stash -q -- a; echo two > a; git stash push -qm second -- a
        echo staged > a; git add a; echo working > a; mkdir data; echo rows > data/db
        """);
    String state =
        "git status --short; git stash list; git show :a stash@{1}:a; cat a n notes .env data/db";
    String before = repo.sh(state);
    works(
        "git stash clear; git reset -q --hard; git clean -qfd; rm -r data; echo KEY=other > .env; git gc -q --prune=now",
        ":");

    RunResult<String> result = is(RunStatus.BLOCKED, workbench.run(WORK, "", IN_PLACE));

    String[] lost = {".env", "a", "a (staged)", "data/db", "n", "notes", "stash@{0}", "stash@{1}"};
    assertThat(result.failures().getFirst().detail().lines()).containsExactly(lost);
    assertThat(workbench.events("run", 0).toString()).doesNotContain("secret-value");
    assertThat(Files.getPosixFilePermissions(workbench.folder("run").resolve("backup/ignored")))
        .hasSize(3);
    assertThat(workbench.restore("run", List.of("stash@{1}"))).containsExactly("stash@{1}");
    assertThat(workbench.restore("run", List.of())).hasSize(lost.length - 1);
    assertThat(repo.sh(state)).isEqualTo(before);
  }

  @Test
  void whatTheUserAddedDuringARestIsGuardedTooAndPruneKeepsItsOnlyCopy() throws Exception {
    works(":", ":");
    workbench.run(WORK, "", IN_PLACE);
    repo.sh("mkdir data; echo rows > data/db; echo evening > draft; echo b > a; git stash -q -- a");
    Workflow<String, String> longer =
        flow(f -> f.command("clean", "sh", "-c", "rm -r data draft; git stash clear"));

    assertThat(
            is(RunStatus.BLOCKED, workbench.resume(longer, "run").await())
                .failures()
                .getFirst()
                .detail()
                .lines())
        .containsExactly("data/db", "draft", "stash@{0}");

    is(
        RunStatus.COMPLETED,
        workbench.resume(longer, "run", ResumeOptions.defaults().acceptingChanges()).await());
    assertThat(workbench.prune(Duration.ZERO)).isEmpty();
    workbench.restore("run", List.of("data", "draft"));
    assertThat(workbench.prune(Duration.ZERO)).containsExactly("run");
  }

  @Test
  void revertingOnePartOfAFileIsALossAndRewritingItIsNot() throws Exception {
    repo.sh(
        "seq 9 | tee one > two; git add one two; git commit -qm more; seq 9 | sed 's/2/x/; s/8/y/' | tee one > two");
    works("seq 9 | sed s/8/y/ > one; seq 9 | sed 's/2/better x/; s/8/y/' > two", ":");

    assertThat(
            is(RunStatus.BLOCKED, workbench.run(WORK, "", IN_PLACE)).failures().getFirst().detail())
        .isEqualTo("one");

    workbench.restore("run", List.of("one"));
    assertThat(repo.read("one")).contains("x", "y");
  }

  @Test
  void honestWorkOnUncommittedFilesIsNoLoss() throws Exception {
    repo.sh(
        """
        echo staged >> a; git add a; echo working >> a; printf 'keep\\ndrop\\n' > draft; echo old > report
        mkdir data node_modules; printf 'SQLite format 3\\0 rows' > data/db; echo x > node_modules/x
        """);
    works(
        """
        mv notes renamed; echo keep > draft; echo MORE=1 >> .env; rm -r node_modules
        printf 'SQLite format 3\\0 other rows' > data/db; git add a n; git commit -qm work; echo other > n
        """,
        ":");
    fake.onStep("report").writing("report", "new").answer("done");

    is(
        RunStatus.COMPLETED,
        workbench.run(
            flow(f -> f.agent("report").prompt("Report.").produces("report")), "", IN_PLACE));
  }

  @Test
  void whatTheSystemAnEditorOrTheRunsOwnCheckRewritesBlocksNobody() throws Exception {
    repo.sh(
        "printf 'profile\\nmade\\n*.iml\\n' >> .gitignore; echo 0 > profile; echo 0 > p.iml; echo 0 > .DS_Store");
    fake.onAny()
        .answerWith(
            request ->
                sh(
                    repo.root(),
                    "for f in profile made p.iml .DS_Store .n.swp; do echo %s > $f; done"
                        .formatted(request.step())));
    Workflow<String, String> workflow =
        Workflow.define(
            "test",
            String.class,
            String.class,
            (flow, input) -> {
              flow.check("check", "sh", "-c", "echo check > profile");
              flow.agent("work").prompt("Work.").mayWrite("a");
              return flow.agent("review").prompt("Review.").readOnly();
            });

    is(RunStatus.COMPLETED, workbench.run(workflow, "", IN_PLACE));
    assertThat(changed()).isEmpty();
  }

  @Test
  void aLargeUntrackedFileIsStoredOnceAndStillComesBack() throws Exception {
    String sum =
        repo.sh(
            "head -c 12000000 /dev/urandom > large; chmod 600 large; cksum large; ls -l large | cut -c1-10");
    works(":", ":");
    is(RunStatus.COMPLETED, workbench.run(WORK, "", IN_PLACE));

    try (Stream<Path> files = Files.walk(workbench.folder("run"))) {
      assertThat(files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum())
          .isBetween(12_000_000L, 13_000_000L);
    }
    repo.sh("rm large");
    assertThat(workbench.restore("run", List.of("large"))).containsExactly("large");
    assertThat(repo.sh("cksum large; ls -l large | cut -c1-10")).isEqualTo(sum);
  }
}
