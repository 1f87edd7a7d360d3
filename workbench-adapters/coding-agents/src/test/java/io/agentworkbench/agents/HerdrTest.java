package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HerdrTest extends RuntimeFixture {
  private FakeHerdr herdr;

  @BeforeEach
  void install() throws IOException {
    herdr = FakeHerdr.in(scratch);
  }

  @Test
  void splitsAPaneAndUsesTheIdInTheResponse() throws Exception {
    CodingAgents.Builder beside = CodingAgents.herdr("pi", "current").program(herdr.program());

    assertThat(call(beside, request -> request.model("m").thinking("max")).text())
        .isEqualTo("Done.");

    assertThat(herdr.calls("pane split --current --direction right --cwd " + workspace)).hasSize(1);
    assertThat(herdr.calls("agent start").getFirst())
        .endsWith("--kind pi --pane w1:p1 --timeout 300000 -- --model m --thinking max");

    assertThat(workspace).isEmptyDirectory();
  }

  @Test
  void afterATimeoutItWaitsOnThroughAnUnknownState() throws Exception {
    herdr.set("on-prompt", "become working; fail timeout");
    herdr.set("on-wait", "if first wait; then become unknown; fail timeout; fi; finish");

    assertThat(work()).isEqualTo("Done.");
    assertThat(herdr.calls("agent prompt")).hasSize(1);
  }

  @Test
  void aStalledPromptThatDidArriveIsNotSentAgain() throws Exception {
    herdr.set("on-prompt", "become working; fail agent_prompt_stalled").set("on-wait", "finish");

    assertThat(work()).isEqualTo("Done.");
    assertThat(herdr.calls("agent prompt")).hasSize(1);
  }

  @Test
  void aPromptThatWasLostIsSentAgainAfterALookAtStateAndScreen() throws Exception {
    herdr.set("on-prompt", "if first prompt; then fail agent_prompt_stalled; fi; finish");

    assertThat(work()).isEqualTo("Done.");
    assertThat(herdr.calls("agent"))
        .map(call -> call.replaceFirst("agent (\\w+).*", "$1"))
        .containsSubsequence("prompt", "get", "read", "prompt");
  }

  @Test
  void aStalledPromptThatIsOnTheScreenIsLeftToAPerson() throws Exception {
    herdr.set("on-prompt", "echo \"$line\" | fold -w 5 > screen; fail agent_prompt_stalled");
    herdr.set("on-keys", "finish");

    assertThat(work("keys enter")).isEqualTo("Done.");
    assertThat(context.questions()).singleElement().asString().contains("might run it twice");
    assertThat(herdr.calls("agent prompt")).hasSize(1);
  }

  @Test
  void aBlockedAgentBecomesAQuestionAndOnlyKeysArePressed() throws Exception {
    herdr
        .set("on-prompt", "become blocked")
        .set("screen", "Delete it? y/n")
        .set("on-keys", "finish");

    assertThat(work("yes, I think so", "keys y enter")).isEqualTo("Done.");
    assertThat(context.questions())
        .hasSize(2)
        .last()
        .asString()
        .contains("w7:p1", "Delete it? y/n");
    assertThat(herdr.calls("agent send-keys")).singleElement().asString().endsWith(" y enter");
  }

  @Test
  void aDialogAtTheStartIsAnsweredBeforeTheTaskIsSent() throws Exception {
    herdr.set("on-start", "become blocked; fail agent_not_ready").set("on-keys", "become idle");

    assertThat(work("keys enter")).isEqualTo("Done.");
    assertThat(herdr.calls("agent prompt")).hasSize(1);
  }

  @Test
  void aPersonCanStopABlockedAgent() throws IOException {
    herdr.set("on-prompt", "become blocked");

    fails(Kind.CALL, () -> work("Stop")).contains("stop its agent");
    assertThat(herdr.calls("pane close")).hasSize(1);
  }

  @Test
  void restWithoutAnAnswerFileIsNoSuccess() throws IOException {
    herdr.set("on-prompt", "become done").set("screen", "I fixed the 401 error.");

    fails(Kind.CALL, this::work).contains("no answer file", "I fixed the 401");
    assertThat(herdr.calls("agent prompt")).hasSize(2).last().asString().contains("Do not start");
  }

  @Test
  void anAgentThatGoesAwayFailsTheCall() throws IOException {
    herdr.set("on-prompt", "fail agent_not_running");

    fails(Kind.CALL, this::work).contains("agent_not_running");
  }

  @Test
  void anAgentLeftOverFromAnEarlierDeliveryIsEndedFirst() throws Exception {
    call(runtime("pi"), request -> request.idempotencyKey("key"));

    call(runtime("pi"), request -> request.idempotencyKey("key").redelivery(true));

    assertThat(herdr.calls("pane close w7:p1")).hasSize(1);
  }

  @Test
  void mistakesInTheSetUpAreNamedWithTheirRemedy() throws IOException {
    AgentRuntime runtime = Programs.isolated(runtime("pi"), scratch).build();
    fails(Kind.FATAL, () -> call(runtime("emacs"))).contains("correct the setting 'kind'");
    assertThat(runtime.diagnose()).isEmpty();

    herdr.set("down", "");

    assertThat(runtime.diagnose()).singleElement().asString().contains("`herdr server`");
  }

  @Test
  void aStartThatHerdrHasNotSeenThroughIsWaitedForAndASlowShellIsTriedAgain() throws Exception {
    herdr.set("on-start", "become blocked; : >$pane/pending; fail agent_not_ready");
    herdr.set("on-keys", "become idle");
    assertThat(work("keys enter")).isEqualTo("Done.");

    herdr.set("on-start", "fail agent_pane_busy");
    fails(Kind.TRANSIENT, this::work).contains("no shell prompt");
  }

  @Test
  void aReadingClaudeMayWriteNothingButItsAnswerAndItsPaneIsClosed() throws Exception {
    Files.writeString(workspace.resolve("page.png"), "picture");

    call(
        runtime("claude"),
        request ->
            request
                .readOnly(true)
                .addTools("Bash", "Edit")
                .addDeniedTools("Write")
                .addImages(workspace.resolve("page.png")));

    assertThat(herdr.calls("agent start").getFirst())
        .contains("--tools=Read,Grep,Glob,Bash,Write ", "--permission-mode=dontAsk")
        .containsPattern(
            "--add-dir (\\S+) .*\\{\"allow\":\\[\"Edit\\(/\\1/\\*\\*\\)\"],\"deny\":\\[\"mcp__");
    assertThat(scratch.resolve("task")).content().containsPattern("Open the image \\S+page.png");
    assertThat(herdr.panes()).isEmptyDirectory();
  }

  @Test
  void aPaneTakesOneSuccessorAndNoneThatMayDoLess() throws Exception {
    Optional<String> session = call(runtime("claude"), it -> it.addCommands("make")).session();

    call(runtime("claude"), it -> it.session(session).idempotencyKey("without make"));
    assertThat(herdr.calls("agent start")).hasSize(2);
    call(
        runtime("claude"),
        it -> it.session(session).addCommands("make", "ls").idempotencyKey("fix"));
    assertThat(herdr.calls("agent start")).hasSize(2);
    call(runtime("claude"), it -> it.session(session).addCommands("make").idempotencyKey("other"));
    assertThat(herdr.calls("agent start")).hasSize(3);
    assertThat(herdr.calls("pane close")).isEmpty();

    call(
        runtime("claude"),
        it -> it.session(session).addCommands("make").idempotencyKey("fix").redelivery(true));
    assertThat(herdr.calls("pane close")).containsExactly("pane close w7:p1");
  }

  private String work(String... replies) throws InterruptedException {
    return call(runtime("pi"), request -> {}, replies).text();
  }

  private CodingAgents.Builder runtime(String kind) {
    return CodingAgents.herdr(kind).program(herdr.program());
  }

  @Test
  void aStartThatTimesOutIsNamedAsSuch() throws IOException {
    herdr.set("on-start", "rm $pane/name; fail timeout");
    fails(Kind.FATAL, this::work).contains("get ready");
    assertThat(herdr.calls("pane close")).hasSize(1);
  }

  @Test
  void aFailureOfTheServiceOnTheScreenIsNotTheCallsOwn() throws IOException {
    herdr.set("on-prompt", "become done").set("screen", "  ⎿ You've hit your weekly limit\n>");
    fails(Kind.FATAL, this::work).contains("usage limit");
    herdr.set("screen", "API Error: 529 Overloaded\n>");
    fails(Kind.TRANSIENT, this::work).contains("529");
  }
}
