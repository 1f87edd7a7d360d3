package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentResult;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PiIT extends LiveRuntimeChecks {
  PiIT() {
    super("pi");
  }

  @Test
  void followsTheRouteAndTheRole() throws Exception {
    AgentResult result = runsOnlyTheRolesCommands(r -> r.model("mock/glm-5").thinking("high"));

    assertThat(result.model()).hasValue("glm-5-served");
    assertThat(result.usage().costUsd().orElseThrow()).isEqualByComparingTo("0.002436");
    assertThat(sent().path("reasoning_effort").asText()).isEqualTo("high");
  }

  @Test
  void staysInTheWorkspace() throws Exception {
    cannotWriteOutsideTheWorkspace();
  }

  @Test
  void invokesSkills() throws Exception {
    loadsSkillsFrom(".agents/skills", "<skill name=\"tidy\"");
  }

  @Test
  void forksSessions() throws Exception {
    continuesOneSessionTwiceApart();
  }

  @Test
  void aFailureThatItsOwnRetryMendsIsNoFailure() throws Exception {
    agents.script(Turn.status(500), Turn.say("Done."));

    assertThat(call(request -> {}).text()).isEqualTo("Done.");
  }

  @Test
  void aModelThatPiDoesNotKnowIsNamedWithItsRemedy() {
    assertThatThrownBy(() -> call(request -> request.model("nobody/zzz")))
        .hasMessageContainingAll("nobody/zzz", "correct the model");
  }

  @Test
  void aMissingLogInIsNamedWithItsRemedy() throws IOException {
    assertThat(runtime().diagnose()).isEmpty();

    Files.delete(agents.home().resolve(".pi/agent/models.json"));
    agents.variable("ANTHROPIC_API_KEY", "").variable("GEMINI_API_KEY", "");

    assertThat(runtime().diagnose()).singleElement().asString().contains("/login");
    assertThatThrownBy(() -> call(request -> {})).hasMessageContaining("/login");
  }

  @Test
  void aRoleFilesToolsRestrict() throws Exception {
    aRestrictedWriterHasNoShellAndStaysInTheWorkspace("read", "edit", "write");
  }

  @Test
  void whatIsDeniedIsRefusedWhateverGrantsIt() throws Exception {
    agents.script(Turn.run("touch  denied"), Turn.run("touch allowed"), Turn.say("Done."));
    call(request -> request.addCommands("touch").addDeniedTools("Glob", "Bash(touch denied *)"));
    assertThat(offered()).containsExactlyInAnyOrder("read", "grep", "edit", "write", "bash");
    assertThat(workspace.toFile().list()).containsExactly("allowed");
  }

  @Test
  void aToolThatItLacksStopsTheRunBeforeTheModelIsCalled() throws Exception {
    agents.script(Turn.say("Done."));
    AgentException failure = failure(request -> request.addTools("codemode", "web_search"));
    assertThat(failure.kind()).isEqualTo(Kind.FATAL);
    assertThat(failure).hasMessageContaining("cannot give its agent web_search:");
    assertThat(agents.requests()).isEmpty();
  }

  @Test
  void aRetryAfterIsLeftToTheEngineWithTheWorkKept() throws Exception {
    agents.script(Turn.write("a.txt", "first half"), retryAfter(45));
    AgentException fault = failure(request -> {});
    assertThat(fault.kind()).isEqualTo(Kind.TRANSIENT);
    assertThat(fault.retryAfter()).hasValue(Duration.ofSeconds(45));
    assertThat(fault.usage().outputTokens()).hasValue(20);
    assertThat(agents.requests()).hasSize(2);

    agents.script(Turn.say("Done."));
    call(request -> request.unfinishedSession(fault.session()));
    assertThat(seen()).contains("first half");
  }
}
