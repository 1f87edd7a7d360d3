package io.agentworkbench.agents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClaudeCodeIT extends LiveRuntimeChecks {
  ClaudeCodeIT() {
    super("claude-code");
  }

  @Test
  void followsTheRouteAndTheRole() throws Exception {
    AgentResult result = runsOnlyTheRolesCommands(r -> r.model("sonnet").thinking("high"));

    assertThat(result.model()).hasValue("claude-sonnet-5-6-served");
    assertThat(result.usage().costUsd().orElseThrow()).isPositive();
    assertThat(sent().at("/output_config/effort").asText()).isEqualTo("high");
  }

  @Test
  void runsChecksThatHaveChainsBracketsAndCommas() throws Exception {
    List<String> checks =
        List.of("python3 -c \"open('one', 'w')\"", "./check.sh two && ./check.sh 三");
    Programs.script(workspace.resolve("check.sh"), "echo \"$1\" >> checked");
    agents.script(Turn.run(checks.get(0)), Turn.run(checks.get(1)), Turn.say("Done."));

    assertThat(call(request -> request.commands(checks)).refusedTools()).isEmpty();
    assertThat(workspace.resolve("one")).exists();
    assertThat(workspace.resolve("checked")).content(UTF_8).isEqualTo("two\n三\n");
  }

  @Test
  void aReadOnlyRoleCannotWriteThroughItsTools() throws Exception {
    agents.script(Turn.run("echo x > a.txt"), Turn.write("b.txt", "x"), Turn.say("Done."));

    AgentResult result = call(request -> request.readOnly(true).addTools("Bash", "Write"));

    assertThat(workspace).isEmptyDirectory();
    assertThat(result.refusedTools()).hasSize(2);
  }

  @Test
  void theCallEndsWithItsAnswerWhateverTheAgentPutsOff() throws Exception {
    agents.script(
        Turn.tool("Bash", Map.of("command", "tail -f /dev/null", "run_in_background", true)),
        Turn.tool(
            "ScheduleWakeup",
            Map.of("delaySeconds", 600, "reason", "r", "prompt", "Again.", "noop", false)),
        Turn.tool("EnterWorktree", Map.of("name", "aside")),
        Turn.say("Done."));

    AgentResult result = call(request -> request.addTools("Bash"));

    assertThat(result.text()).isEqualTo("Done.");
    assertThat(result.refusedTools()).containsExactly("ScheduleWakeup", "EnterWorktree");
  }

  @Test
  void stopsAtItsRolesLastTurn() {
    agents.script(Turn.write("a.txt", "x"), Turn.write("b.txt", "x"), Turn.say("Done."));

    assertThatThrownBy(() -> call(request -> request.maxTurns(1))).hasMessageContaining("gave up");
    assertThat(workspace.resolve("a.txt")).exists();
    assertThat(workspace.resolve("b.txt")).doesNotExist();
  }

  @Test
  void staysInTheWorkspace() throws Exception {
    cannotWriteOutsideTheWorkspace();
  }

  @Test
  void aFileMentionInThePromptStaysText() throws Exception {
    Files.writeString(workspace.resolve("notes.txt"), "For nobody's eyes.");
    agents.script(Turn.say("Done."));

    call(request -> request.prompt("The issue says: @notes.txt"));

    assertThat(seen()).contains("@notes.txt").doesNotContain("nobody's eyes");
  }

  @Test
  void aSchemaThatTheProgramRefusesGoesInThePrompt() throws Exception {
    JsonNode schema =
        Shape.toJson(Map.of("type", "object", "unevaluatedProperties", false, "x-note", "odd"));
    agents.script(Turn.answer(Map.of()));

    AgentResult result = call(request -> request.schema(schema));

    assertThat(result.text()).isEqualTo("{}");
    assertThat(seen()).contains("x-note");
    assertThat(agents.requests()).hasSize(1);
  }

  @Test
  void invokesSkills() throws Exception {
    loadsSkillsFrom(".claude/skills", "<command-name>/tidy</command-name>");
  }

  @Test
  void forksSessions() throws Exception {
    continuesOneSessionTwiceApart();
  }

  @Test
  void aMissingLogInIsNamedWithItsRemedy() {
    assertThat(runtime().diagnose()).isEmpty();

    agents.variable("ANTHROPIC_API_KEY", "");

    assertThat(runtime().diagnose()).singleElement().asString().contains("claude auth login");
    assertThatThrownBy(() -> call(request -> {})).hasMessageContaining("claude auth login");
  }

  @Test
  void aRoleFilesToolsRestrict() throws Exception {
    aRestrictedWriterHasNoShellAndStaysInTheWorkspace("Read", "Edit", "Write");
  }

  @Test
  void aListMayLeaveOnlySomePathsAndAListedShellGrantsNoCommand() throws Exception {
    agents.script(
        Turn.write("a.txt", "x"),
        Turn.write("docs/a.txt", "x"),
        Turn.run("python3 -c \"open('ran', 'w')\""),
        Turn.say("Done."));
    call(
        request -> request.onlyTools(List.of("Write(docs/**)", "Bash")).addTools("Write(docs/**)"));
    assertThat(workspace.toFile().list()).containsExactly("docs");
  }

  @Test
  void whatIsDeniedIsRefusedWhateverGrantsIt() throws Exception {
    agents.script(
        Turn.run("touch denied"),
        Turn.run("mkdir allowed"),
        Turn.write("secret/a", "x"),
        Turn.say("Done."));
    AgentResult result =
        call(
            request ->
                request
                    .addTools("Bash")
                    .addDeniedTools("WebFetch", "Bash(touch *)", "Write(secret/**)"));
    assertThat(offered()).contains("Bash").doesNotContain("WebFetch");
    assertThat(result.refusedTools()).hasSize(2);
    assertThat(workspace.toFile().list()).containsExactly("allowed");
  }

  @Test
  void aListAlsoHoldsForTheMcpToolsThatTheUserAllows() throws Exception {
    Path server =
        Files.writeString(scratch.resolve("server.py"), Programs.resource("live/mcp_server.py"));
    Files.writeString(
        agents.home().resolve(".claude.json"),
        Shape.toJson(
                Map.of(
                    "mcpServers",
                    Map.of(
                        "notes", Map.of("command", "python3", "args", List.of(server.toString())))))
            .toString());
    Files.writeString(
        Files.createDirectories(agents.home().resolve(".claude")).resolve("settings.json"),
        "{\"permissions\": {\"allow\": [\"mcp__notes\"]}}");
    Turn[] both = {
      Turn.tool("mcp__notes__look", Map.of()),
      Turn.tool("mcp__notes__erase", Map.of()),
      Turn.say("Done.")
    };

    agents.script(both);
    call(request -> request.onlyTools(List.of("Read")));
    assertThat(workspace).isEmptyDirectory();
    agents.script(both);
    call(request -> request.onlyTools(List.of("Read", "mcp__notes__look")));
    assertThat(workspace.toFile().list()).containsExactly("look");
  }

  @Test
  void aToolThatItLacksStopsTheRun() {
    agents.script(Turn.say("Done."));
    AgentException failure =
        failure(
            request ->
                request.onlyTools(
                    List.of(
                        "Read",
                        "LS",
                        "MultiEdit",
                        "TodoWrite",
                        "Agent",
                        "WebSerch",
                        "mcp__none__look")));
    assertThat(failure.kind()).isEqualTo(Kind.FATAL);
    assertThat(failure).hasMessageContaining("cannot give its agent WebSerch, mcp__none__look:");
  }

  @Test
  void runsARolesCommandWithAPipeButNoOtherEndOfIt() throws Exception {
    String check = "./check.sh 'a|b' 2>&1 | ./check.sh two";
    Programs.script(workspace.resolve("check.sh"), "echo \"$*\" >> checked");
    agents.script(Turn.run(check), Turn.run("./check.sh two more"), Turn.say("Done."));
    assertThat(call(request -> request.addCommands(check)).refusedTools())
        .containsExactly("Bash ./check.sh two more");
    assertThat(Files.readAllLines(workspace.resolve("checked")))
        .containsExactlyInAnyOrder("a|b", "two");
  }

  @Test
  void aProtectedPathStopsTheRunUntilTheRoleOpensOrDeniesIt() throws Exception {
    Turn[] work = {
      Turn.write(".mvn/jvm.config", "x"),
      Turn.run("echo x > .npmrc"),
      Turn.write(".git/config", "x"),
      Turn.run("./other.sh"),
      Turn.say("Done.")
    };
    agents.script(work);
    AgentException stop = failure(request -> request.addTools("Edit(**)"));
    assertThat(stop.kind()).isEqualTo(Kind.FATAL);
    assertThat(stop)
        .hasMessageContaining("add Edit(.mvn/jvm.config), Edit(.npmrc) to its role's 'tools'");
    assertThat(stop.usage().outputTokens()).hasValue(100);

    agents.script(work);
    assertThat(failure(request -> request.addTools("Edit(.mvn/**)", "Edit(.git/**)")))
        .hasMessageContaining("protects .npmrc,");
    agents.script(work);
    AgentResult result =
        call(
            request ->
                request
                    .unfinishedSession(stop.session())
                    .addTools("Edit(.mvn/**)")
                    .addDeniedTools("Edit(.npmrc)"));
    assertThat(result.refusedTools()).contains("Bash ./other.sh");
    assertThat(offered()).doesNotContain("AskUserQuestion", "ScheduleWakeup");
    assertThat(workspace.toFile().list()).containsExactly(".mvn");
  }

  @Test
  void aProjectsAllowRulesCountOnlyInAFolderThatWasTrusted() throws Exception {
    String rules = "{\"permissions\": {\"allow\": [\"Bash(./check.sh:*)\"]}}";
    Programs.script(workspace.resolve("check.sh"), "touch checked");
    Files.writeString(
        Files.createDirectory(workspace.resolve(".claude")).resolve("settings.json"), rules);
    agents.script(Turn.run("./check.sh"), Turn.say("Done."));
    assertThat(call(request -> {}).refusedTools()).hasSize(1);

    Files.writeString(agents.home().resolve(".claude/settings.json"), rules);
    agents.script(Turn.run("./check.sh"), Turn.say("Done."));
    assertThat(call(request -> {}).refusedTools()).isEmpty();
  }

  @Test
  void aRetryAfterIsLeftToTheEngine() throws Exception {
    agents.script(retryAfter(45));
    assertThat(failure(request -> {}).retryAfter().orElseThrow().toSeconds()).isBetween(45L, 57L);
    assertThat(agents.requests()).hasSize(1);
  }

  @Test
  void aLongRetryAfterIsLearntAtTheSecondTryWithTheWorkKept() throws Exception {
    agents.script(Turn.write("a.txt", "first half"), retryAfter(600));
    AgentException first = failure(request -> {});
    AgentException second = failure(request -> request.unfinishedSession(first.session()));
    assertThat(second.kind()).isEqualTo(Kind.TRANSIENT);
    assertThat(second.retryAfter().orElseThrow().toSeconds()).isBetween(600L, 750L);
    assertThat(agents.requests()).hasSize(3);
  }

  @Test
  void aSubscriptionsLimitsAreToldFromAThrottle() {
    agents
        .variable("ANTHROPIC_API_KEY", "")
        .variable("CLAUDE_CODE_OAUTH_TOKEN", "dummy")
        .variable("CLAUDE_CODE_MAX_RETRIES", "0");
    String limit = "anthropic-ratelimit-unified-";
    agents.script(
        Turn.status(
            429,
            Map.of(
                limit + "status",
                "rejected",
                limit + "representative-claim",
                "five_hour",
                limit + "reset",
                String.valueOf(Instant.now().plusSeconds(7_200).getEpochSecond())),
            Map.of()),
        Turn.status(
            429,
            Map.of(
                limit + "status",
                "rejected",
                limit + "overage-status",
                "rejected",
                limit + "overage-disabled-reason",
                "out_of_credits"),
            Map.of()),
        Turn.status(429));

    AgentException hours = failure(request -> {});
    AgentException credit = failure(request -> {});
    AgentException throttle = failure(request -> {});

    assertThat(List.of(hours, credit, throttle))
        .extracting(AgentException::kind)
        .containsExactly(Kind.FATAL, Kind.FATAL, Kind.TRANSIENT);
    assertThat(hours.retryAfter().orElseThrow().toMinutes()).isBetween(115L, 120L);
    assertThat(credit).hasMessageContaining("out of usage credits");
    assertThat(credit.retryAfter()).isEmpty();
    assertThat(throttle).hasMessageContaining("not your usage limit");
  }
}
