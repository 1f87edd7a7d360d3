package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.CleanCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a run leaves uncopied must not change what anyone gets. */
class CheckoutCostIT extends IsolatedRuns {
  private static final String LARGE = "head -c 9000000 /dev/urandom > ";

  @Test
  void aLargeUntrackedFileIsStoredOnceAndStillComesBack() throws Exception {
    String sum = repo.sh(LARGE + "large; cksum large");
    works("echo b > a", ":");
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.task(
                  "copy",
                  Ref.of(""),
                  String.class,
                  (any, context) -> {
                    try (CleanCopy copy = context.cleanCopy()) {
                      assertThat(copy.check(List.of("cksum", "large")).output()).isEqualTo(sum);
                      assertThat(copy.digest()).isEqualTo(context.workspace().digest());
                    }
                    return "";
                  });
              f.approval("go");
            });

    Question question =
        is(RunStatus.WAITING, workbench.run(workflow, "", ISOLATED)).questions().getFirst();
    assertThat(stored()).isBetween(9_000_000L, 10_000_000L);
    workbench.answer("run", question.id(), Reply.approve("me"));
    is(RunStatus.COMPLETED, workbench.resume(workflow, "run").await());

    assertThat(stored()).isBetween(9_000_000L, 10_000_000L);
    assertThat(changed()).containsExactly("a");
    repo.sh("rm large");
    assertThat(workbench.restore("run", List.of("large"))).containsExactly("large");
    assertThat(repo.sh("cksum large")).isEqualTo(sum);
  }

  @Test
  void aLargeFileThatEitherSideReplacesIsMergedLikeAnyOther() throws Exception {
    String sums =
        repo.sh("for f in agents both owners; do " + LARGE + "$f; done; cksum agents owners");
    works("echo agent | tee agents > both", "echo owner > both; rm owners");
    Workflow<String, String> workflow = flow(f -> {});

    RunResult<String> result = is(RunStatus.BLOCKED, workbench.run(workflow, "", ISOLATED));
    assertThat(result.failures().toString()).contains("in both.");
    sh(result.checkout().orElseThrow(), "rm -f both.conflict; echo owner > both");
    Question question =
        is(RunStatus.WAITING, workbench.resume(workflow, "run").await()).questions().getFirst();
    workbench.answer("run", question.id(), Reply.approve("me"));
    is(RunStatus.COMPLETED, workbench.resume(workflow, "run").await());

    assertThat(repo.sh("cat agents both; test ! -e owners")).isEqualTo("agent\nowner\n");
    assertThat(workbench.restore("run", List.of())).containsExactly("agents", "owners");
    assertThat(repo.sh("cksum agents owners")).isEqualTo(sums);
  }

  @Test
  void aTreeThatStartsFromTheRepositorysPacksIsThatOfItsBytes() throws Exception {
    repo.sh(
        """
        mkdir many; for i in $(seq 600); do echo $i > many/a-name-that-makes-the-index-large-enough-$i; done
        printf 'x\\r\\n' > dos; echo 'dos text' > .gitattributes; ln -s a link; echo 1 | tee hidden mode > gone
        git add -A; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),absent; git commit -qm many
        git update-index --assume-unchanged hidden; echo 2 > hidden; chmod +x mode; rm gone
        """);
    RunFolder run = RunFolder.of(temp.resolve("packed"));
    GitWorkspace workspace = GitWorkspace.open(repo.root(), run.path(), List.of());
    ObjectStore plain = new ObjectStore(temp.resolve("plain"));
    plain.create();

    assertThat(run.store().holds(repo.sh("git rev-parse HEAD^{tree}").strip())).isTrue();
    assertThat(workspace.digest())
        .isEqualTo(workspace.origin().tracker(repo.root(), plain, ObjectStore.EMPTY).scan().tree());
    repo.sh("rm -rf .git many");
    assertThat(workspace.copyOriginals(List.of("many"), temp.resolve("back"))).hasSize(600);
  }

  @Test
  void aCleanCopyKeepsFromTheLastOnlyWhatNobodyHasWritten() throws Exception {
    repo.sh(
        "mkdir -p node_modules/p node_modules/q; cd node_modules; for f in p/kept p/spoilt p/updated p/dropped q/moved; do echo 1 > $f; done");
    Path copy = Files.createDirectory(temp.resolve("home")).resolve("tree");
    KeptFiles kept = new KeptFiles();
    awaitTick(repo.root().resolve("node_modules/q/moved"));
    supply(kept, copy);
    Stat first = Stat.of(copy.resolve("p/kept"));

    sh(copy, "touch p/added; mv q r; ln -s r q");
    kept.sweep(copy, false);
    sh(copy, "cp -p p/spoilt t; echo 2 > p/spoilt; touch -r t p/spoilt");
    repo.sh("echo 3 > node_modules/p/updated; rm node_modules/p/dropped");
    kept.sweep(copy, true);
    supply(kept, copy);

    assertThat(Stat.of(copy.resolve("p/kept"))).isEqualTo(first);
    assertThat(sh(copy, "test ! -L q; ls; grep . */*; test ! -e p/added"))
        .isEqualTo(".p\nq\np/kept:1\np/spoilt:1\np/updated:3\nq/moved:1\n");
  }

  private void supply(KeptFiles kept, Path copy) throws Exception {
    try (Copier copier = new Copier(kept)) {
      copier.all(repo.root().resolve("node_modules"), copy, any -> true, (from, to) -> {});
      copier.await();
    }
    awaitTick(Files.writeString(temp.resolve("clock"), "now"));
    kept.handOver();
  }

  /** Waits until any further write must give the file another change time. */
  private static void awaitTick(Path file) throws Exception {
    while (!Stat.of(file).settledAt(System.currentTimeMillis())) {
      Thread.sleep(10);
    }
  }

  private long stored() throws IOException {
    try (Stream<Path> files = Files.walk(workbench.folder("run"))) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
