package io.agentworkbench.templates.playbooks;

import static io.agentworkbench.templates.playbooks.Checkout.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Judgement;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionArchiveIT {
  private static final String PLAN =
      "# Plan\r\n- [x] Old\r\n- [ ] Greet\r\n- [ ] Translate\r\n- [ ] The review is clean\r\n";
  private static final String ACCOUNT =
      """
      {summary: Greeted, findings: [It is text], newBugs: [No umlauts], otherWork: [], risks: [Tone], nextStage: Translate it,
       boxes: [{number: 1, state: DONE, evidence: app.txt}, {number: 3, state: DONE, evidence: Trust me}],
       commitMessage: '--amend $(greeting)'}""";

  private final Workflow<ArchiveRequest, Handover> archive =
      Everyday.builder().checks(Checkout.CHECK).sessionArchive();
  private Checkout repo;

  @BeforeEach
  void checkOut(@TempDir Path folder) throws Exception {
    repo = new Checkout(folder);
    repo.write("task_plan.md", PLAN);
    repo.write("app.txt", "hello\n");
  }

  private RunResult<Handover> run(ArchiveRequest request) {
    repo.agents.onStep("take-stock").answer(yaml(ACCOUNT));
    return repo.run(archive, request);
  }

  @Test
  void ticksWhatTheChecksBearOutAndHandsOverTheRest() throws Exception {
    repo.agents
        .onStep("take-stock")
        .answer(yaml(ACCOUNT.replace("number: 3", "number: 9").replace("[Tone]", "[]")))
        .answer(yaml(ACCOUNT));

    RunResult<Handover> run = run(ArchiveRequest.defaults());

    assertThat(run.rejections().getFirst().reason()).contains("'risks'", "open boxes");
    assertThat(repo.agents.requests().getFirst().prompt()).contains("+hello");
    assertThat(repo.read("task_plan.md"))
        .isEqualTo(PLAN.replace("[ ] Greet", "[x] Greet").replace("[ ] The", "[/] The"));
    assertThat(run.output().done()).containsExactly("Plan: Greet (app.txt)");
    assertThat(run.output().remaining()).hasSize(3).contains("Plan: Translate", "No umlauts");
    assertThat(repo.read("bugs.md")).contains("- [ ] No umlauts");
    assertThat(repo.read("progress.md")).contains("exited with 0", "Tone", "Translate it");
    assertThat(repo.sh("git log --oneline; git diff --cached")).hasLineCount(1);
  }

  @Test
  void whileACheckFailsNothingIsTickedOrCommitted() throws Exception {
    repo.write("tests/red.sh", "false\n");

    RunResult<Handover> run = run(ArchiveRequest.defaults().withCommit());

    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(repo.read("task_plan.md")).contains("[/] Greet");
    assertThat(repo.read("progress.md")).contains("Said to be done, and not verified: Plan: Greet");
    assertThat(repo.sh("git log --oneline")).hasLineCount(1);
  }

  @Test
  void withoutChecksNothingIsTicked() throws Exception {
    repo.agents.onStep("take-stock").answer(yaml(ACCOUNT));

    Handover handover =
        repo.run(Everyday.builder().sessionArchive(), ArchiveRequest.defaults()).output();

    assertThat(handover.checks().status()).isEqualTo(Judgement.Status.UNCHECKED);
    assertThat(handover.done()).isEmpty();
  }

  @Test
  void commitsExactlyTheFilesThatAPersonApproved() throws Exception {
    repo.sh("git mv tests/old.sh 'tests/o*d one.sh'");
    repo.write(Workspace.DOCUMENTS + "/run/overview.md", "Not the user's.");
    RunResult<Handover> run = run(ArchiveRequest.defaults().withCommit());
    assertThat(repo.sh("git log --oneline")).hasLineCount(1);

    repo.write("late.txt", "Written after the question.");
    repo.write("task_plan.md", PLAN);
    run = repo.resume(archive, run, Reply.approve("Ada"));
    assertThat(run.questions().getFirst().shown().get("files").toString()).contains("late.txt");

    assertThat(repo.resume(archive, run, Reply.approve("Ada")).output().committed()).isTrue();
    assertThat(repo.sh("git log --format=%s")).isEqualTo("--amend $(greeting)\nStart\n");
    assertThat(repo.sh("git status --short")).isEqualTo("?? .agents/\n");
    assertThat(repo.read("progress.md")).containsOnlyOnce("## Handover");
    assertThat(repo.read("task_plan.md")).as("the user took the tick back").isEqualTo(PLAN);
  }

  @Test
  void aRefusedCommitLeavesGitAlone() throws Exception {
    RunResult<Handover> run = run(ArchiveRequest.defaults().withCommit());

    assertThat(
            repo.resume(archive, run, Reply.requestChanges("Ada", "Not yet")).output().committed())
        .isFalse();
    assertThat(repo.sh("git log --oneline; git diff --cached")).hasLineCount(1);
  }
}
