package io.agentworkbench.agents;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.testing.FakeAgentContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExecTest extends RuntimeFixture {
  private static final String DONE = "echo '{\"text\": \"Done.\"}'";

  @Test
  void theProgramReadsTheWholeRequestInTheWorkspace() throws Exception {
    call(
        exec("cat > request.json\n" + DONE), request -> request.role("tester").idempotencyKey("k"));

    assertThat(new ObjectMapper().readTree(workspace.resolve("request.json").toFile()))
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
                    {"prompt": "Do the work.", "step": "step", "role": "tester", "model": null,
                     "schema": null, "readOnly": false, "idempotencyKey": "k"}
                    """));
  }

  @Test
  void anAnswerMayHaveAByteOrderMarkAndManyLines() throws Exception {
    AgentResult result =
        call(
            printing(
                """
                \uFEFF{\r
                  "output": {"price": 1.10}, "text": null, "model": "m", "family": "f",\r
                  "usage": {"inputTokens": 5, "outputTokens": 7}\r
                }\
                """));

    assertThat(result.output().orElseThrow()).hasToString("{\"price\":1.10}");
    assertThat(result.model()).hasValue("m");
    assertThat(result.family()).hasValue("f");
    assertThat(result.usage()).isEqualTo(Usage.tokens(5, 7));
  }

  @Test
  void anOutputMayStandForTheTextAndMayBeNull() throws Exception {
    assertThat(call(printing("{\"output\": \"hi\"}")).text()).isEqualTo("hi");
    assertThat(call(printing("{\"output\": null}")).output()).hasValue(NullNode.getInstance());
    assertThat(call(printing("{\"output\": null, \"text\": \"hi\"}")).output()).isEmpty();
  }

  @Test
  void usageThatIsMissingOrAbsurdIsUnknown() throws Exception {
    assertThat(call(exec(DONE)).usage()).isEqualTo(Usage.unknown());

    String answer =
        "{\"text\": \"\", \"usage\": {\"inputTokens\": -1, \"outputTokens\": \"many\"}}";
    assertThat(call(printing(answer)).usage()).isEqualTo(Usage.unknown());
    assertThat(context.reportedActivity()).hasSize(2).allMatch(line -> line.contains("unknown"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Done.",
        "[]",
        "{}",
        "{\"text\": 1}",
        "log\n{\"text\":\"\"}",
        "{\"text\":\"\"}{}"
      })
  void anythingButOneAnswerFailsTheCall(String output) {
    fails(Kind.CALL, () -> call(printing(output))).contains("must print one JSON object");
  }

  @Test
  void anotherExitCodeFailsTheCallWhateverWasPrinted() {
    fails(Kind.CALL, () -> call(exec(DONE + "; echo 'No disk left.' >&2; exit 3")))
        .endsWith("failed with exit code 3: No disk left.");
    assertThat(context.reportedStderr()).isEqualTo("No disk left.\n");
    fails(Kind.CALL, () -> call(exec("no-such-tool"))).contains("exit code 127", "no-such-tool");
  }

  @Test
  void aProgramThatIgnoresItsInputAndFloodsItsErrorsStillAnswers() throws Exception {
    CodingAgents.Builder noisy = exec("head -c 1000000 /dev/zero | tr '\\0' x >&2\n" + DONE);

    assertThat(call(noisy, request -> request.prompt("x".repeat(1 << 20))).text())
        .isEqualTo("Done.");
  }

  @Test
  void aChildThatKeepsThePipesOpenDoesNotHoldTheCallUp() throws Exception {
    assertThat(call(exec("sleep 600 &\n" + DONE)).text()).isEqualTo("Done.");
  }

  @Test
  void endlessOutputIsRefused() {
    fails(Kind.CALL, () -> call(exec("exec cat /dev/zero"))).contains("over 64 MB");
  }

  @Test
  void aKeyIsMaskedInAllThatIsRecorded() throws IOException {
    CodingAgents.Builder leaky =
        exec("echo \"Bad key $MY_API_KEY\" >&2; exit 77")
            .environment("MY_API_KEY", "sk-0123456789");

    fails(Kind.FATAL, () -> call(leaky)).endsWith("Bad key [MY_API_KEY]");
    assertThat(context.reportedStderr()).isEqualTo("Bad key [MY_API_KEY]\n");
  }

  @Test
  void argumentsReachTheProgramWithoutAShell() throws Exception {
    String program = script("printf '{\"text\": \"%s|%s\"}' \"$1\" \"$2\"");

    assertThat(call(CodingAgents.exec(program, "a b").arguments("$HOME")).text())
        .isEqualTo("a b|$HOME");
  }

  @Test
  void aProgramThatCannotRunIsNamedWithTheRemedy() throws IOException {
    Path plain = Files.writeString(scratch.resolve("plain"), "#!/no/such/shell\n");

    fails(Kind.FATAL, () -> call(CodingAgents.exec(scratch + "/none")))
        .contains("none' is no file");
    fails(Kind.FATAL, () -> call(CodingAgents.exec(plain.toString())))
        .contains("chmod +x " + plain);
    assertThat(plain.toFile().setExecutable(true)).isTrue();
    fails(Kind.FATAL, () -> call(CodingAgents.exec(plain.toString()))).contains("#! line");
    Files.writeString(plain, "#!/usr/bin/env no-such-shell\n");
    fails(Kind.FATAL, () -> call(CodingAgents.exec(plain.toString()))).contains("#! line");
  }

  private CodingAgents.Builder exec(String body) throws IOException {
    return CodingAgents.exec(script(body));
  }

  private CodingAgents.Builder printing(String output) throws IOException {
    Files.writeString(scratch.resolve("output"), output);
    return exec("cat ~/output");
  }

  @Test
  void theProgramCanSayHowLongToWait() {
    assertThatThrownBy(() -> call(exec("echo '{\"retryAfterSeconds\": 45}'; exit 75")))
        .isInstanceOfSatisfying(
            AgentException.class, e -> assertThat(e.retryAfter()).hasValue(Duration.ofSeconds(45)));
  }

  @Test
  void whatItLogsIsActivityWhileItStillWorks() throws Exception {
    AgentRuntime runtime =
        Programs.isolated(
                exec("echo 'Reading 一' >&2; until [ -e go ]; do sleep 0.02; done\n" + DONE),
                scratch)
            .build();
    try (FakeAgentContext live = new FakeAgentContext(scratch)) {
      FutureTask<AgentResult> call =
          new FutureTask<>(() -> runtime.call(live.request("Work.", workspace).build(), live));
      Thread.startVirtualThread(call);
      while (live.reportedActivity().isEmpty() && !call.isDone()) {
        Thread.sleep(10);
      }

      assertThat(live.reportedActivity()).containsExactly("Reading 一");
      assertThat(call.isDone()).isFalse();
      Files.createFile(workspace.resolve("go"));
      call.get();
    }
  }
}
