package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.Delivery;
import io.agentworkbench.workspace.FileChange;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How an isolated run's change reaches a tree whose owner goes on working. */
class DeliveryIT extends IsolatedRuns {
  private static final Workflow<String, String> CHECKED =
      flow(f -> f.check("check", "sh", "-c", "test ! -e breaks"));
  private static final Workflow<String, String> BLOCKED = flow(f -> f.blocked("no", "No."));

  @Test
  void aCompletedRunDeliversUncommittedAndLeavesNoCheckout() throws Exception {
    works(
        "echo b > a; mkdir d; echo x > d/new; chmod +x d/new; git add -A; git commit -qm agent",
        ":");

    RunResult<String> result = is(RunStatus.COMPLETED, workbench.run(CHECKED, "", ISOLATED));

    assertThat(repo.sh("git status --short; git log --format=%s; test -x d/new"))
        .isEqualTo(" M a\n M n\n?? d/\n?? notes\nfirst\n");
    assertThat(result.checkout()).isEmpty();
    assertThat(fake.requests().getFirst().workspace()).doesNotExist();
    assertThat(changed()).containsExactly("a", "d/new");

    repo.sh("echo later > a");
    assertThat(workbench.previewResume(CHECKED, "run", ResumeOptions.defaults())).isEmpty();
    is(RunStatus.COMPLETED, workbench.resume(CHECKED, "run").await());
    assertThat(repo.read("a")).isEqualTo("later\n");
    assertThat(workbench.prune(Duration.ZERO)).containsExactly("run");
  }

  @Test
  void aMovedTreeIsCheckedTogetherWithTheChangeButIsNoPartOfIt() throws Exception {
    works(
        "{ echo top; cat n; } > m; mv m n",
        "git checkout -qb other; echo end >> n; git commit -qam owner; touch breaks");

    is(RunStatus.FAILED, workbench.run(CHECKED, "", ISOLATED));
    assertThat(repo.read("n")).startsWith("1\n");
    assertThat(workbench.changes("run"))
        .singleElement()
        .extracting(FileChange::additions)
        .isEqualTo(1);

    repo.sh("rm breaks");
    is(RunStatus.COMPLETED, workbench.resume(CHECKED, "run").await());
    assertThat(repo.read("n")).startsWith("top\n1\n").endsWith("mine\nend\n");
    assertThat(changed()).containsExactly("n");
    assertThat(fake.requests()).hasSize(1);
  }

  @Test
  void aConflictChangesNothingOfTheUsersUntilItIsSettled() throws Exception {
    repo.sh("echo 1 > gone; printf '\\0' > binary; git add -A; git commit -qm more");
    works(
        "echo agent > a; rm gone; printf '\\0a' > binary; echo x > made; mkdir both; echo x > both/f",
        "echo owner > a; echo 2 > gone; printf '\\0o' > binary; echo o > both; git add -A; git commit -qm owner");
    Workflow<String, String> workflow = flow(f -> {});

    RunResult<String> result = is(RunStatus.BLOCKED, workbench.run(workflow, "", ISOLATED));
    assertThat(result.failures().toString()).contains("a, binary, both", "gone");
    assertThat(repo.sh("git status --short")).isEmpty();
    assertThatThrownBy(() -> workbench.apply("run")).hasMessageContaining("conflicts");
    Sandbox checkout = new Sandbox(result.checkout().orElseThrow());
    assertThat(checkout.read("a")).contains("<<<", "agent", "owner");

    checkout.sh("echo both > a; rm gone.conflict; mv binary.conflict binary");
    assertThat(
            is(RunStatus.BLOCKED, workbench.resume(workflow, "run").await()).failures().toString())
        .contains("in both.");
    checkout.sh("mv both.conflict folder");
    is(RunStatus.COMPLETED, workbench.resume(workflow, "run").await());
    assertThat(repo.sh("cat a gone binary both folder/f made")).isEqualTo("both\n2\n\0ao\nx\nx\n");
  }

  @Test
  void linesThatOnlyTheUserHasGoOnlyWithConsentAndCanComeBack() throws Exception {
    works("git reset -q --hard; git clean -qfd; echo b > a", ":");

    Question question =
        is(RunStatus.WAITING, workbench.run(CHECKED, "", ISOLATED)).questions().getFirst();
    assertThat(question.shown().get("lines").asText()).isEqualTo("n\n- mine\nnotes\n- my notes");
    assertThatThrownBy(() -> workbench.apply("run")).hasMessageContaining("- my notes");
    workbench.answer("run", question.id(), Reply.requestChanges("me", "No."));
    is(RunStatus.BLOCKED, workbench.resume(CHECKED, "run").await());
    assertThat(repo.sh("cat a notes")).isEqualTo("a\nmy notes\n");

    question =
        is(RunStatus.WAITING, workbench.resume(CHECKED, "run").await()).questions().getFirst();
    workbench.answer("run", question.id(), Reply.approve("me"));
    is(RunStatus.COMPLETED, workbench.resume(CHECKED, "run").await());
    assertThat(repo.sh("git status --short")).isEqualTo(" M a\n");

    assertThat(workbench.prune(Duration.ZERO)).isEmpty();
    assertThat(workbench.restore("run", List.of())).containsExactly("n", "notes");
    assertThat(repo.sh("tail -n 1 n; cat notes")).isEqualTo("mine\nmy notes\n");
    assertThat(workbench.prune(Duration.ZERO)).containsExactly("run");
  }

  @Test
  void anEditInTheCheckoutWhileAPersonIsAskedMustBeVerifiedFirst() throws Exception {
    works("rm notes", ":");
    Workflow<String, String> workflow =
        Workflow.define(
            "test",
            String.class,
            String.class,
            (flow, input) -> {
              flow.agent("work").prompt("Work.");
              return flow.tryDeliver("deliver").map(it -> it.status() + " " + it.paths());
            });
    RunResult<String> result = is(RunStatus.WAITING, workbench.run(workflow, "", ISOLATED));

    Files.writeString(result.checkout().orElseThrow().resolve("a"), "by hand");
    workbench.answer("run", result.questions().getFirst().id(), Reply.approve("me"));

    assertThat(workbench.resume(workflow, "run").await().output()).isEqualTo("MOVED [a]");
    assertThat(repo.sh("cat a notes")).isEqualTo("a\nmy notes\n");
  }

  @Test
  void movingOrAddingToUncommittedLinesAsksNobody() throws Exception {
    repo.sh("echo '- [ ] Task' > tasks");
    works(
        "echo '- [x] Task' > tasks; mv notes renamed; seq 2 20 > n; echo '  mine' >> n; echo more >> n",
        ":");
    is(RunStatus.COMPLETED, workbench.run(CHECKED, "", ISOLATED));
    assertThat(repo.read("renamed")).isEqualTo("my notes\n");
  }

  @Test
  void aBlockedChangeIsKeptUntilItIsApplied() throws Exception {
    works("echo b > a", "echo idea > ideas");
    is(RunStatus.BLOCKED, workbench.run(BLOCKED, "", ISOLATED));
    assertThat(repo.read("a")).isEqualTo("a\n");
    assertThat(workbench.prune(Duration.ZERO)).isEmpty();

    assertThat(workbench.apply("run")).containsExactly("a");

    assertThat(repo.sh("cat a ideas")).isEqualTo("b\nidea\n");
    assertThat(workbench.apply("run")).isEmpty();
    assertThat(workbench.result("run").status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(workbench.prune(Duration.ZERO)).containsExactly("run");
  }

  @Test
  void aWorkflowWithADeliverStepIsIsolatedAndDeliversByItAlone() throws Exception {
    works("echo b >> a", ":");
    Workflow<String, String> unaccepted =
        flow(f -> f.when("accepted", Ref.of(false), w -> w.deliver("deliver")));

    assertThat(is(RunStatus.COMPLETED, workbench.run(unaccepted, "")).checkout()).isPresent();
    assertThat(repo.read("a")).isEqualTo("a\n");

    Workflow<String, String> inner = flow(f -> f.deliver("deliver"));
    Workflow<String, String> outer =
        Workflow.define(
            "outer",
            String.class,
            String.class,
            (f, in) -> {
              f.call("inner", inner, in);
              return f.blocked("no", "No.");
            });
    is(RunStatus.BLOCKED, workbench.run(outer, "", ISOLATED));
    assertThat(repo.read("a")).isEqualTo("a\n");

    assertThat(workbench.run(unaccepted, "", RunOptions.defaults().inPlace()).checkout()).isEmpty();
    assertThat(repo.read("a")).isEqualTo("a\nb\n");
  }

  @Test
  void howeverOftenTheTreeMovesTheChecksSeeWhatIsDelivered() throws Exception {
    works("echo b > a", ":");
    Workflow<String, String> workflow =
        flow(
            f ->
                f.task(
                        "check",
                        Ref.of(""),
                        String.class,
                        (any, context) ->
                            sh(repo.root(), "test $(wc -l < notes) = 6 || echo more >> notes"))
                    .check());

    is(RunStatus.COMPLETED, workbench.run(workflow, "", ISOLATED));

    assertThat(calls("check")).isEqualTo(6);
    assertThat(repo.sh("cat a notes")).isEqualTo("b\nmy notes\n" + "more\n".repeat(5));
  }

  @Test
  void aRunThatChangedNothingGoesOnWithTheTreeAsItsOwnerHasMendedIt() throws Exception {
    works(":", ":");
    repo.sh("touch breaks");
    is(RunStatus.FAILED, workbench.run(CHECKED, "", ISOLATED));

    repo.sh("rm breaks");
    is(RunStatus.COMPLETED, workbench.resume(CHECKED, "run").await());

    assertThat(changed()).isEmpty();
    assertThat(fake.requests()).hasSize(1);
  }

  @Test
  void lineEndingsModesLinksAndOddNamesArriveAsTheyWereLeftWithoutAQuestion() throws Exception {
    repo.sh(
        """
      echo 'dos text eol=crlf' > .gitattributes; seq 9 | sed 's/$/\\r/' | tee dos > raw
      seq 3 > 'two
      lines'
      touch script plain private; chmod 755 plain; chmod 600 private
      ln -s a moved; ln -s a dropped; ln -s a replaced; echo x > linked
      git add -A; git commit -qm more; echo 4 | tee -a two*
      """);
    works(
        """
      for f in dos raw; do sed 's/^1/one/' $f > t; cat t > $f; done; sed 1d two* > t; mv t two*
      chmod +x script; chmod -x plain; echo secret > private; rm moved dropped replaced linked
      ln -s n moved; echo file > replaced; ln -s a linked; ln -s nowhere dangling; ln -s "$PWD/a" absolute
      """,
        "for f in dos raw; do sed 's/^9/nine/' $f > t; cat t > $f; done; rm t");

    is(RunStatus.COMPLETED, workbench.run(CHECKED, "", ISOLATED));

    String merged = "one\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\nnine\r\n";
    assertThat(repo.sh("cat dos raw two* replaced")).isEqualTo(merged + merged + "2\n3\n4\nfile\n");
    assertThat(
            repo.sh(
                "test ! -L dropped; test ! -L replaced; for f in moved linked dangling absolute; do readlink $f; done"))
        .isEqualTo("n\na\nnowhere\n" + repo.root() + "/a\n");
    assertThat(repo.sh("ls -l plain private script | cut -c1-10"))
        .isEqualTo("-rw-r--r--\n-rw-------\n-rwxr-xr-x\n");
  }

  @Test
  void filesOfGitLfsAreThereInFullAndArriveSo() throws Exception {
    repo.sh(
        """
      git lfs install --local; git lfs track '*.bin'; seq 5 | tee edited.bin touched.bin > kept.bin
      git add -A; git commit -qm lfs; git show HEAD:kept.bin | grep git-lfs; touch -t 202001010000 *.bin
      """);
    works(
        "seq 5 | cmp - kept.bin; test -z \"$(git status --short)\"; seq 2 6 > edited.bin; seq 3 > new.bin; touch touched.bin",
        ":");

    is(RunStatus.COMPLETED, workbench.run(CHECKED, "", ISOLATED));

    assertThat(changed()).containsExactly("edited.bin", "new.bin");
    assertThat(
            repo.sh(
                "seq 2 6 | cmp - edited.bin; git status --short; git add -A; git lfs ls-files -n | sort"))
        .isEqualTo(" M edited.bin\n?? new.bin\nedited.bin\nkept.bin\nnew.bin\ntouched.bin\n");
  }

  @Test
  void runsAtOnceAllArriveEachCheckedWithThoseBeforeIt() throws Exception {
    Phaser all = new Phaser(3);
    fake.onAny()
        .answerWith(
            request -> {
              all.arriveAndAwaitAdvance();
              return sh(request.workspace(), "touch made-" + request.data().get("name").asText());
            });
    Workflow<String, String> workflow =
        Workflow.define(
            "test",
            String.class,
            String.class,
            (f, name) -> {
              f.agent("work").prompt("Work.").with("name", name);
              Ref<String> seen =
                  f.check("check", "sh", "-c", "ls made-* | wc -l")
                      .map(result -> result.output().strip());
              f.deliver("deliver");
              return seen;
            });

    List<RunHandle<String>> runs =
        Stream.of("x", "y", "z").map(name -> workbench.start(workflow, name)).toList();

    assertThat(runs.stream().map(run -> run.await().output()))
        .containsExactlyInAnyOrder("1", "2", "3");
    assertThat(repo.sh("ls made-*")).isEqualTo("made-x\nmade-y\nmade-z\n");
  }

  @Test
  void aDeliveryThatWasCutShortIsFinishedByTheResume() throws Exception {
    works("echo b > a; echo x > made", ":");
    is(RunStatus.BLOCKED, workbench.run(BLOCKED, "", ISOLATED));
    RunFolder run = RunFolder.of(workbench.folder("run"));
    CheckoutNote note = CheckoutNote.read(run);
    note.pending = Optional.of(new CheckoutNote.Pending(note.last, note.shared, true));
    note.save(run);
    repo.sh("echo b > a; echo half > .workbench-" + Disk.hash(Names.encode("made")));

    is(RunStatus.COMPLETED, workbench.resume(CHECKED, "run").await());

    assertThat(repo.sh("git status --short")).isEqualTo(" M a\n M n\n?? made\n?? notes\n");
    assertThat(changed()).containsExactly("a", "made");
  }

  @Test
  void aTryThatComesAgainAfterACrashDoesNotDeliverWhatNobodyVerified() throws Exception {
    works("echo b > a", "touch breaks");
    workbench.run(BLOCKED, "", ISOLATED);
    PrivateCheckout checkout = new PrivateCheckout(repo.root(), workbench.folder("run"), List.of());

    for (int delivery = 0; delivery < 2; delivery++) {
      assertThat(checkout.offer("run", "key", lines -> false, List.of()).delivery())
          .contains(new Delivery(Delivery.Status.MOVED, List.of("breaks")));
    }
    assertThat(repo.read("a")).isEqualTo("a\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ideas/mine", "ideas/"})
  void aFileThatTheUserHasSinceIgnoredIsNotReplacedUnasked(String rule) throws Exception {
    works(
        "echo b > a",
        "mkdir -p ideas .git/info; echo private > ideas/mine; echo "
            + rule
            + " >> .git/info/exclude");
    Workflow<String, String> workflow =
        flow(
            f -> {
              f.runIf(
                  "moved",
                  f.tryDeliver("merge").map(it -> !it.delivered()),
                  moved -> moved.command("replace", "sh", "-c", "echo theirs > ideas/mine"));
              f.deliver("deliver");
            });

    RunResult<String> result = is(RunStatus.WAITING, workbench.run(workflow, "", ISOLATED));

    assertThat(result.questions().getFirst().shown().get("lines").asText()).contains("- private");
    assertThat(repo.read("ideas/mine")).isEqualTo("private\n");
  }
}
