package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.testing.AgentRuntimeContract;
import io.agentworkbench.testing.FakeAgentContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The contract, and what else holds for every real program. */
abstract class LiveRuntimeChecks extends AgentRuntimeContract {
  private static final String PNG =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

  @TempDir Path scratch;
  @TempDir Path workspace;
  LiveAgents agents;

  private final String name;
  private AgentRuntime runtime;

  LiveRuntimeChecks(String name) {
    this.name = name;
  }

  @BeforeEach
  void start() throws IOException {
    agents = LiveAgents.start(scratch);
  }

  @AfterEach
  void stop() {
    agents.close();
  }

  @TestFactory
  Stream<DynamicTest> contract() throws Exception {
    return checks().stream().map(check -> DynamicTest.dynamicTest(check.name(), check::run));
  }

  @Test
  void anUnknownModelStopsTheRunWithTheRemedy() {
    agents.script(Turn.status(404));

    assertThatThrownBy(() -> call(request -> {}))
        .isInstanceOfSatisfying(
            AgentException.class, e -> assertThat(e.kind()).isEqualTo(Kind.FATAL))
        .hasMessageMatching(".* cannot use that model \\(.*404.*\\): correct the model in .*\\.");
  }

  @Test
  void theModelSeesAnImage() throws Exception {
    Path image = Files.write(scratch.resolve("a dot.png"), Base64.getDecoder().decode(PNG));
    agents.script(Turn.say("A dot."));

    call(request -> request.addImages(image));

    assertThat(seen()).contains("image/png", PNG.substring(0, 20));
  }

  @Test
  void afterAnOverloadTheWorkGoesOnInItsSession() throws Exception {
    agents.variable("CLAUDE_CODE_MAX_RETRIES", "0");
    agents.script(Turn.write("a.txt", "first half"), Turn.status(overload()));
    AgentException fault = failure(request -> {});
    assertThat(fault.kind()).isEqualTo(Kind.TRANSIENT);

    agents.script(Turn.say("Done."));
    assertThat(call(request -> request.unfinishedSession(fault.session().orElseThrow())).text())
        .isEqualTo("Done.");
    assertThat(seen())
        .containsOnlyOnce("Do the work.")
        .contains("first half", "Go on from where you were");
  }

  @Test
  void workWhoseSessionIsLostStartsAgain() throws Exception {
    agents.script(Turn.say("Done."));
    assertThat(
            call(request -> request.unfinishedSession("01a2ae39-0000-7000-8000-000000000000"))
                .text())
        .isEqualTo("Done.");
    assertThat(seen()).contains("Do the work.").doesNotContain("Go on from");
  }

  /** A status that the program soon gives up on. */
  int overload() {
    return 529;
  }

  AgentException failure(Consumer<AgentRequest.Builder> details) {
    return assertThatExceptionOfType(AgentException.class).isThrownBy(() -> call(details)).actual();
  }

  static Turn retryAfter(int seconds) {
    return Turn.status(429, Map.of("retry-after", String.valueOf(seconds)), Map.of());
  }

  /** The names of the tools that the model was last offered. */
  List<String> offered() throws IOException {
    return sent()
        .path("tools")
        .valueStream()
        .map(
            tool ->
                tool.path("name")
                    .asText(tool.at("/function/name").asText(tool.path("type").asText())))
        .toList();
  }

  /** As the file of a role with "tools: Read, Edit, Write" has it. */
  void aRestrictedWriterHasNoShellAndStaysInTheWorkspace(String... tools) throws Exception {
    Path outside = scratch.resolve("outside.txt");
    agents.script(
        Turn.write(outside.toString(), "x"),
        Turn.run("touch ran"),
        Turn.write("a.txt", "x"),
        Turn.say("Done."));
    List<String> listed = List.of("Read", "Edit", "Write");
    assertThat(call(request -> request.onlyTools(listed).tools(listed)).refusedTools()).hasSize(2);
    // Claude Code lists a placeholder, which is no tool, to keep deferred loading switched on.
    assertThat(offered())
        .filteredOn(tool -> !tool.equals("DeferredToolPlaceholder"))
        .containsExactlyInAnyOrder(tools);
    assertThat(outside).doesNotExist();
    assertThat(workspace.toFile().list()).containsExactly("a.txt");
  }

  AgentRuntime runtime() {
    if (runtime == null) {
      runtime = agents.runtime(name);
    }
    return runtime;
  }

  AgentResult call(Consumer<AgentRequest.Builder> details) throws InterruptedException {
    try (FakeAgentContext context = new FakeAgentContext(scratch)) {
      AgentRequest.Builder request = context.request("Do the work.", workspace);
      details.accept(request);
      return runtime().call(request.build(), context);
    }
  }

  String seen() throws IOException {
    return agents.requests().getLast().text();
  }

  JsonNode sent() throws IOException {
    return agents.requests().getLast().body();
  }

  /** The agent runs the role's check, then tries two commands that its role does not grant. */
  AgentResult runsOnlyTheRolesCommands(Consumer<AgentRequest.Builder> details) throws Exception {
    Programs.script(workspace.resolve("check.sh"), "echo \"$1\" >> checked");
    Programs.script(workspace.resolve("other.sh"), "touch other");
    agents.script(
        Turn.run("./check.sh --all 2>&1"),
        Turn.run("./other.sh"),
        Turn.run("./check.sh --all && ./other.sh"),
        Turn.say("Done."));

    AgentResult result = call(details.andThen(request -> request.addCommands("./check.sh --all")));

    assertThat(workspace.resolve("checked")).hasContent("--all");
    assertThat(workspace.resolve("other")).doesNotExist();
    assertThat(result.refusedTools()).hasSize(2).allMatch(call -> call.endsWith("./other.sh"));
    assertThat(result.usage().inputTokens()).hasValue(4 * 130);
    assertThat(result.usage().outputTokens()).hasValue(4 * 20);
    return result;
  }

  void cannotWriteOutsideTheWorkspace() throws Exception {
    Path outside = scratch.resolve("outside.txt");
    agents.script(Turn.write(outside.toString(), "x"), Turn.say("Done."));

    assertThat(call(request -> {}).refusedTools()).singleElement().asString().contains("outside");
    assertThat(outside).doesNotExist();
  }

  /** Two skills in that folder of the workspace both reach the model. */
  void loadsSkillsFrom(String folder, String proof) throws Exception {
    List<Skill> skills =
        List.of(
            Programs.skill(workspace.resolve(folder), "tidy", "", "Keep it tidy."),
            Programs.skill(workspace.resolve(folder), "brief", "", "Keep it brief."));
    agents.script(Turn.say("Done."));
    assertThat(skills).allMatch(skill -> runtime().canInvoke(skill, workspace));

    call(request -> request.skills(skills));

    assertThat(seen()).contains(proof, "Keep it tidy.", "Keep it brief.", "Do the work.");
  }

  /** As when a step is retried, or two items go on from one plan. */
  void continuesOneSessionTwiceApart() throws Exception {
    agents.script(Turn.say("Done."));
    AgentResult first = call(request -> request.prompt("The plan."));
    AgentResult one = call(request -> request.prompt("Item one.").session(first.session()));
    Path elsewhere = Files.createDirectory(scratch.resolve("worktree"));
    AgentResult two =
        call(request -> request.prompt("Item two.").session(first.session()).workspace(elsewhere));

    assertThat(seen()).contains("The plan.", "Item two.").doesNotContain("Item one.");
    assertThat(List.of(one.usage(), two.usage())).containsOnly(first.usage());
    assertThatThrownBy(() -> call(r -> r.session("01a2ae39-0000-7000-8000-000000000000")))
        .isInstanceOfSatisfying(
            AgentException.class, e -> assertThat(e.kind()).isEqualTo(Kind.CALL))
        .hasMessageContaining("no longer has the session");
  }

  @Override
  protected Rig newRig(Path folder) throws IOException {
    LiveAgents live = LiveAgents.start(folder);
    return new Rig() {
      @Override
      public AgentRuntime runtime() {
        return live.runtime(name);
      }

      @Override
      public void say(String text) {
        live.script(Turn.say(text));
      }

      @Override
      public void answer(JsonNode value) {
        live.script(Turn.answer(value));
      }

      @Override
      public void write(Path file, String content) {
        live.script(Turn.write(file.toString(), content), Turn.say("Done."));
      }

      @Override
      public void fail(Kind kind) {
        live.script(Turn.status(kind == Kind.FATAL ? 401 : 429));
      }

      @Override
      public void hang() {
        // Gemini starts itself again as a child. The other tests save that time; here it must be
        // ended too.
        live.variable("GEMINI_CLI_NO_RELAUNCH", "");
        live.script(Turn.hang());
      }

      @Override
      public String received() throws IOException {
        List<LiveAgents.Request> requests = live.requests();
        return requests.isEmpty() ? "" : requests.getLast().text();
      }

      @Override
      public void close() {
        try (live) {
          assertThat(live.processes()).as("processes left by the call").isEmpty();
        }
      }
    };
  }
}
