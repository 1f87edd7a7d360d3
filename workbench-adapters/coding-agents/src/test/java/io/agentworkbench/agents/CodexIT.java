package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class CodexIT extends LiveRuntimeChecks {
  CodexIT() {
    super("codex");
  }

  @Test
  void followsTheRouteAndRunsCommandsInItsSandbox() throws Exception {
    agents.script(Turn.run("touch checked"), Turn.say("Done."));

    AgentResult result = call(request -> request.model("m2").thinking("high"));

    assertThat(workspace.resolve("checked")).exists();
    assertThat(sent().path("model").asText()).isEqualTo("m2");
    assertThat(sent().at("/reasoning/effort").asText()).isEqualTo("high");
    assertThat(result.model()).isEmpty();
    assertThat(result.requestedModel()).hasValue("m2");
    assertThat(result.usage()).isEqualTo(Usage.tokens(260, 40).withCache(60, 0));
  }

  @Test
  void aContinuedSessionTakesThePermissionsOfItsNewStep() throws Exception {
    agents.script(Turn.say("Done."));
    AgentResult writer = call(request -> {});
    agents.script(Turn.write("a.txt", "x"), Turn.say("Done."));
    AgentResult reader = call(request -> request.session(writer.session()).readOnly(true));
    agents.script(Turn.write("b.txt", "x"), Turn.say("Done."));
    AgentResult again = call(request -> request.session(reader.session()));

    assertThat(workspace.toFile().list()).containsExactly("b.txt");
    assertThat(again.usage()).isEqualTo(Usage.tokens(260, 40).withCache(60, 0));
  }

  @Test
  void invokesSkills() throws Exception {
    loadsSkillsFrom(".agents/skills", "$tidy $brief");
  }

  @Test
  void forksSessions() throws Exception {
    continuesOneSessionTwiceApart();
  }

  @Test
  void aMissingLogInIsNamedWithItsRemedy() throws IOException {
    assertThat(runtime().diagnose()).isEmpty();

    agents.variable("MOCK_KEY", "");
    assertThatThrownBy(() -> call(request -> {}))
        .hasMessageContainingAll("MOCK_KEY", "codex login");

    Files.delete(agents.home().resolve(".codex/config.toml"));
    assertThat(runtime().diagnose()).singleElement().asString().contains("codex login");
  }

  @Override
  int overload() {
    return 429;
  }

  @Test
  void aWriteToAFolderThatItProtectsStopsTheRunUntilTheRoleOpensOrDeniesIt() throws Exception {
    Files.createDirectories(workspace.resolve(".agents/notes"));
    Turn[] work = {
      Turn.write(".agents/notes/a.md", "x"),
      Turn.run(
          "apply_patch <<EOF\n*** Begin Patch\n*** Add File: .agents/notes/b.md\n+x\n*** End Patch\nEOF"),
      Turn.say("Done.")
    };
    agents.script(work);
    AgentException stop = failure(request -> {});
    assertThat(stop.kind()).isEqualTo(Kind.FATAL);
    assertThat(stop)
        .hasMessageContaining("protects .agents/notes/a.md, .agents/notes/b.md,")
        .hasMessageContaining("add Edit(.agents/notes/**) to");

    agents.script(work);
    assertThat(call(request -> request.addDeniedTools("Edit(.agents/**)")).refusedTools())
        .hasSize(2);
    agents.script(work);
    AgentResult result =
        call(
            request ->
                request.unfinishedSession(stop.session()).addTools("Edit(.agents/notes/**)"));
    assertThat(result.refusedTools()).isEmpty();
    assertThat(result.usage()).isEqualTo(Usage.tokens(390, 60).withCache(90, 0));
    assertThat(workspace.resolve(".agents/notes").toFile().list())
        .containsExactlyInAnyOrder("a.md", "b.md");
  }

  @Test
  void theWebAndMcpServersFollowTheRole() throws Exception {
    Path server =
        Files.writeString(scratch.resolve("server.py"), Programs.resource("live/mcp_server.py"));
    Files.writeString(
        agents.home().resolve(".codex/config.toml"),
        "[mcp_servers.notes]\ncommand = \"python3\"\nargs = [\""
            + server
            + "\"]\nrequired = true\n",
        StandardOpenOption.APPEND);
    agents.script(Turn.say("Done."));
    call(request -> request.readOnly(true).onlyTools(List.of("Read", "Grep")));
    assertThat(sent().path("tools").toString()).doesNotContain("web_search", "notes");
    call(
        request ->
            request.readOnly(true).onlyTools(List.of("Read", "WebSearch", "mcp__notes__look")));
    assertThat(sent().path("tools").toString())
        .contains("\"external_web_access\":true", "\"look\"")
        .doesNotContain("erase");
  }

  @Test
  void aUsageLimitComesWithItsReset() {
    agents.script(
        Turn.status(
            429,
            Map.of(),
            Map.of(
                "type",
                "usage_limit_reached",
                "resets_at",
                Instant.now().plus(Duration.ofDays(3)).getEpochSecond())),
        Turn.status(
            429,
            Map.of("x-codex-rate-limit-reached-type", "workspace_member_credits_depleted"),
            Map.of("type", "usage_limit_reached")));
    agents.variable("TZ", ZoneId.systemDefault().getId());
    AgentException days = failure(request -> {});
    AgentException credit = failure(request -> {});
    assertThat(List.of(days.kind(), credit.kind())).containsOnly(Kind.FATAL);
    assertThat(days.retryAfter().orElseThrow())
        .isCloseTo(Duration.ofDays(3), Duration.ofMinutes(2));
    assertThat(credit).hasMessageContaining("usage limit (Your workspace is out of credits");
  }

  @Test
  void onlyItsTopLevelModelIsTheDefault() throws Exception {
    Path home = Files.createDirectories(workspace.resolve("codex"));
    Map<String, ?> settings = Map.of("environment", Map.of("CODEX_HOME", home.toString()));
    AgentRuntime codex =
        ServiceLoader.load(AgentRuntime.Provider.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(provider -> provider.name().equals("codex"))
            .findFirst()
            .orElseThrow()
            .create(settings);
    String profile = "[profiles.fast]\nmodel = 'small'\n";

    Files.writeString(home.resolve("config.toml"), "# model = 'old'\n" + profile);
    assertThat(codex.defaultModel()).isEmpty();
    Files.writeString(home.resolve("config.toml"), "\uFEFFmodel = \"large\"\r\n" + profile);
    assertThat(codex.defaultModel()).hasValue("large");
  }
}
