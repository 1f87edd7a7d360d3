package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Replays what the pinned programs printed against the mock model, less some bulky fields. */
class CapturedStreamsTest extends RuntimeFixture {
  @Test
  void claudeReportsTheServedModelItsUsageAndRefusals() throws Exception {
    AgentResult result = call(claude(stream("claude-edit")));

    assertThat(result.text()).isEqualTo("DONE");
    assertThat(result.model()).hasValue("claude-sonnet-5-6-served");
    assertThat(result.usage())
        .isEqualTo(Usage.tokens(390, 60).withCache(90, 0).withCost(new BigDecimal("0.001209")));
    assertThat(result.refusedTools()).containsExactly("Bash python3 -c 1");
    assertThat(context.reportedActivity()).contains("Write hello.txt", "DONE");
    assertThat(arguments()).contains("--permission-mode=acceptEdits");
  }

  @Test
  void claudeCountsOnlyThisCallOfAContinuedSession() throws Exception {
    String stream = stream("claude-resumed");

    assertThat(call(claude(stream), request -> request.session("s")).usage())
        .isEqualTo(Usage.tokens(130, 20).withCache(30, 0).withCost(new BigDecimal("0.000403")));
    assertThat(arguments()).contains("--resume=s", "--permission-mode=acceptEdits");

    String older = stream.replace("model_usage_since_last_result", "other");
    assertThat(call(claude(older), r -> r.session("s")).usage()).isEqualTo(Usage.unknown());
    assertThat(call(claude(older)).usage().inputTokens()).hasValue(520);
  }

  @Test
  void claudeAnswersAListInsideAnObject() throws Exception {
    JsonNode schema = Shape.toJson(Map.of("type", "array"));

    assertThat(call(claude(stream("claude-typed")), request -> request.schema(schema)).output())
        .hasValue(Shape.toJson(List.of(1, 2)));
  }

  @Test
  void claudeGetsInItsPromptASchemaThatNoArgumentHolds() throws Exception {
    JsonNode schema = Shape.toJson(Map.of("description", "long ".repeat(40_000)));

    call(claude(stream("claude-edit")), request -> request.schema(schema));

    assertThat(arguments()).noneMatch(argument -> argument.startsWith("--json-schema"));
    assertThat(scratch.resolve("input")).content().contains("long long");
  }

  @Test
  void claudesErrorsAreNoSuccessWhateverTheirSubtypeAndExitCode() {
    fails(Kind.TRANSIENT, () -> call(claude(stream("claude-429")))).contains("429");
    fails(Kind.FATAL, () -> call(claude(stream("claude-401"))))
        .isEqualTo(
            "Claude Code has no valid credentials (HTTP 401: authentication_failed):"
                + " run `claude auth login` or set ANTHROPIC_API_KEY.");
  }

  @Test
  void aSkillThatWasNotLoadedFailsTheCall() {
    Consumer<AgentRequest.Builder> tidy =
        request -> request.addSkills(new Skill("tidy", "", Optional.of("tidy")));

    fails(Kind.CALL, () -> call(claude(stream("claude-edit")), tidy)).contains("skill 'tidy'");
    fails(Kind.CALL, () -> call(pi(stream("pi-edit")), tidy)).contains("skill 'tidy'");
  }

  @Test
  void aCountOrPriceThatCannotBeCostsNoAnswer() throws Exception {
    for (String price : List.of("-1", "1e999999999", "1e-999999999")) {
      String stream =
          stream("pi-edit")
              .replaceAll("\"output\":\\d+", "\"output\":-1")
              .replaceAll("\"total\":[\\d.]+", "\"total\":" + price);

      assertThat(call(pi(stream)).usage()).isEqualTo(Usage.tokens(390, 0).withCache(90, 0));
    }
  }

  @Test
  void piCountsEachRequestOnce() throws Exception {
    AgentResult result = call(pi(stream("pi-edit")));

    assertThat(result.text()).isEqualTo("DONE");
    assertThat(result.model()).hasValue("m1-served");
    assertThat(result.usage())
        .isEqualTo(Usage.tokens(390, 60).withCache(90, 0).withCost(new BigDecimal("0.001827")));
    assertThat(result.refusedTools()).containsExactly("bash python3 -c 1");
  }

  @Test
  void piPassesNeitherTheRequestedModelNorAZeroPriceOffAsFact() throws Exception {
    String stream =
        stream("pi-edit")
            .replace("responseModel", "other")
            .replaceAll("\"total\":[\\d.]+", "\"total\":0");

    AgentResult result = call(pi(stream));

    assertThat(result.model()).isEmpty();
    assertThat(result.usage()).isEqualTo(Usage.tokens(390, 60).withCache(90, 0));
  }

  @Test
  void piIsJudgedByItsLastMessageThoughItExitsWithZero() throws Exception {
    assertThat(call(pi(stream("pi-retried"))).text()).isEqualTo("AGAIN");
    fails(Kind.FATAL, () -> call(pi(stream("pi-401")))).contains("401", "/login");
    fails(Kind.CALL, () -> call(pi(stream("pi-length")))).contains("ran out of output tokens");
    fails(Kind.FATAL, () -> call(pi(withoutLastLine("pi-edit"))))
        .contains("too old", "npm install");
  }

  @Test
  void codexSubtractsWhatTheSessionHadUsed() throws Exception {
    AgentResult first = call(codex(stream("codex-edit")));
    AgentResult second = call(codex(stream("codex-resumed")), r -> r.session(first.session()));

    assertThat(first.text()).isEqualTo("DONE");
    assertThat(first.model()).isEmpty();
    assertThat(first.usage()).isEqualTo(Usage.tokens(260, 40).withCache(60, 0));
    assertThat(second.usage()).isEqualTo(Usage.tokens(130, 20).withCache(30, 0));
  }

  @Test
  void codexGetsInItsPromptASchemaThatStrictModeWouldRefuse() throws Exception {
    JsonNode open = Shape.toJson(Map.of("type", "object"));

    call(codex(stream("codex-edit")), request -> request.schema(open));

    assertThat(arguments()).noneMatch(argument -> argument.startsWith("--output-schema"));
    assertThat(scratch.resolve("input")).content().endsWith(open.toString());
  }

  @Test
  void codexsProseIsSorted() {
    fails(Kind.TRANSIENT, () -> call(codex(stream("codex-429")))).contains("429");
    fails(Kind.FATAL, () -> call(codex(stream("codex-401")))).contains("401", "codex login");
  }

  @Test
  void exitCodeZeroWithoutTheClosingEventIsNoAnswer() {
    fails(Kind.CALL, () -> call(claude(withoutLastLine("claude-edit")))).contains("ended before");
    fails(Kind.CALL, () -> call(codex(withoutLastLine("codex-edit")))).contains("ended before");
  }

  @Test
  void strayLinesAndUnknownEventsAreSkipped() throws Exception {
    String stream = "Update available!\n[1]\n{\"type\":\"novel\"}\n" + stream("codex-edit");

    assertThat(call(codex(stream.replace("\n", "\r\n"))).text()).isEqualTo("DONE");
    assertThat(context.reportedStderr()).contains("Update available!");
  }

  @Test
  void aProgramThatDoesNotStartStopsTheRun() throws IOException {
    String program = script("echo \"error: unknown option '--odd'\" >&2; exit 1");

    fails(Kind.FATAL, () -> call(CodingAgents.claudeCode().program(program)))
        .contains("unknown option '--odd'", "'arguments'");
  }

  @Test
  void aMistypedThinkingLevelIsRefusedBeforeAnythingStarts() {
    fails(Kind.FATAL, () -> call(pi(""), request -> request.thinking("hihg")))
        .contains("hihg", "high");
    assertThat(scratch.resolve("arguments")).doesNotExist();
  }

  private CodingAgents.Builder claude(String stream) throws IOException {
    return CodingAgents.claudeCode().program(replaying(stream, "head -n 1"));
  }

  private CodingAgents.Builder pi(String stream) throws IOException {
    return CodingAgents.pi().program(replaying(stream));
  }

  private CodingAgents.Builder codex(String stream) throws IOException {
    return CodingAgents.codex().program(replaying(stream));
  }

  private String replaying(String stream) throws IOException {
    return replaying(stream, "cat");
  }

  private String replaying(String stream, String reader) throws IOException {
    Files.writeString(scratch.resolve("stream"), stream);
    return script("printf '%s\\n' \"$@\" > ~/arguments; " + reader + " > ~/input; cat ~/stream");
  }

  private List<String> arguments() throws IOException {
    return Files.readAllLines(scratch.resolve("arguments"));
  }

  private static String stream(String name) throws IOException {
    return Programs.resource("captured/" + name + ".jsonl");
  }

  private static String withoutLastLine(String name) throws IOException {
    String stream = stream(name).strip();
    return stream.substring(0, stream.lastIndexOf('\n'));
  }

  @Test
  void pisCompactionIsSpend() throws Exception {
    String stream = stream("pi-edit");
    String compaction =
        "{\"type\":\"compaction_end\",\"result\":{\"usage\":{\"input\":1000,\"output\":50,\"cost\":{\"total\":0.5}}}}\n{\"type\":\"compaction_end\",\"aborted\":true}\n";
    Usage without = call(pi(stream)).usage();
    Usage with = call(pi(compaction + stream)).usage();
    assertThat(with.inputTokens()).hasValue(without.inputTokens().orElseThrow() + 1_000);
    assertThat(with.costUsd().orElseThrow())
        .isEqualByComparingTo(without.costUsd().orElseThrow().add(new BigDecimal("0.5")));
  }
}
