package io.agentworkbench.templates.definitions;

import static io.agentworkbench.templates.definitions.Bench.failures;
import static io.agentworkbench.templates.definitions.Bench.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.testing.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessScriptsIT {
  private static final YamlWorkflows LOADER = YamlWorkflows.create().allowingScripts();
  private static final String CALL = "call() { printf '%s\\n' \"$1\" >&4; read -r reply <&3; }\n";
  private static final String ASK = "call '{\"call\": \"ask\", \"question\": \"Go on?\"}'\n";

  private Bench bench;

  @BeforeEach
  void create(@TempDir Path folder) {
    bench = new Bench(folder);
  }

  private Workflow<JsonNode, JsonNode> shell(String script, String... keys) {
    bench.write("s.sh", CALL + script);
    return LOADER.load(
        bench.write(
            "w.yaml", "name: w\nsteps:\n  - script: s.sh\n    " + String.join("\n    ", keys)));
  }

  private RunResult<JsonNode> run(String script) {
    return Bench.run(bench.engine(), shell(script), "{}");
  }

  private static String result(String json) {
    return "call \"{\\\"call\\\": \\\"result\\\", \\\"value\\\": " + json + "}\"\n";
  }

  private WorkbenchBuilder replying(String text) {
    return bench.engine().questions(question -> Optional.of(Reply.value("me", text)));
  }

  @ParameterizedTest
  @CsvSource({"是, true", "yes, true", "不要, false"})
  void theExampleScriptAsksAndOnYesWritesItsArtifact(String reply, boolean saved) {
    Workflow<JsonNode, JsonNode> demo =
        LOADER.examplePlugin().workflow("demo-script").orElseThrow();
    RunResult<JsonNode> run = Bench.run(replying(reply), demo, "{}");
    assertThat(run.output().path("saved").asBoolean()).isEqualTo(saved);
    assertThat(run.replies()).extracting(it -> it.question().text()).containsExactly("要记下来吗？");
    assertThat(run.artifacts())
        .extracting(Artifact::path)
        .isEqualTo(saved ? List.of("demo-script.md") : List.of());
  }

  @Test
  void aScriptThatOnlyPrintsItsOutputIsToldToGiveAResult() {
    assertThat(Bench.failures(Bench.run(bench.engine(), shell("echo 42", "output: integer"), "{}")))
        .contains("gave no result");
  }

  @Test
  void theScriptOfTheManualRuns() {
    Workflow<JsonNode, JsonNode> count =
        LOADER.parse(Bench.documented("plugins.md", "count"), "count");
    assertThat(Bench.run(replying("one two three"), count, "{}").output().asInt()).isEqualTo(3);
  }

  @Test
  void pythonReachesToolsAndAgentsButNoPrivilegedOrRefusedTool() {
    bench.agents.onRole("poet").answer(json("{n: 2}"));
    List<String> ran = new CopyOnWriteArrayList<>();
    Function<String, Action<String, String>> tool =
        name ->
            Action.of(
                name,
                String.class,
                String.class,
                (text, context) -> ran.add(name) ? text + "!" : "");
    bench.write(
        "s.py",
        """
        import os, workbench
        print("printed", os.getcwd())
        workbench.log("logged")
        seen = [workbench.tool("shout", "你好")]
        seen.append(workbench.agent("Count.", {"text": "a b"}, {"type": "object"}, role="poet")["n"])
        for name in ["shell", "refused", "unknown"]:
            try:
                workbench.tool(name, "x")
            except workbench.CallFailed:
                seen.append(name)
        workbench.result(seen)
        """);
    try (Workbench workbench =
        bench
            .engine()
            .tool(tool.apply("shout"))
            .tool(tool.apply("shell").asPrivileged())
            .tool(tool.apply("refused"))
            .toolPolicy(
                call ->
                    Optional.of("no")
                        .filter(no -> call.fromScript() && call.tool().equals("refused")))
            .build()) {
      RunResult<JsonNode> run =
          workbench.run(
              LOADER.load(bench.write("w.yaml", "name: w\nsteps: [script: s.py]")), json("{}"));

      assertThat(run.output()).isEqualTo(json("[你好!, 2, shell, refused, unknown]"));
      assertThat(ran).containsExactly("shout");
      assertThat(run.failures()).hasSize(3);
      assertThat(run.agentCalls()).hasSize(1);
      List<String> log =
          workbench.events(run.runId(), 0).stream()
              .flatMap(
                  it ->
                      it.event() instanceof Event.Activity line
                          ? Stream.of(line.text())
                          : Stream.empty())
              .toList();
      assertThat(log)
          .contains("logged")
          .anyMatch(line -> line.startsWith("printed") && line.contains(run.runId()));
    }
  }

  @Test
  void scriptsAreOffUntilTheHostTurnsThemOn() {
    Path mark = bench.root.resolve("ran");
    Workflow<JsonNode, JsonNode> on = shell("touch '" + mark + "'");
    try (Workbench workbench = bench.engine().build()) {
      RunResult<JsonNode> off =
          workbench.run(YamlWorkflows.create().load(bench.root.resolve("w.yaml")), json("{}"));
      assertThat(failures(off)).contains("Scripts are off", "--allow-scripts");
      assertThat(mark).doesNotExist();
      assertThat(workbench.resume(on, off.runId()).await().succeeded()).isTrue();
      assertThat(mark).exists();
    }
  }

  @Test
  void aModelsScriptRunsOnlyOnceItsExactTextIsConfirmed() {
    Path mark = bench.root.resolve("ran");
    String text = "touch '" + mark + "' # ${write}";
    bench.agents.onStep("write").answer(text);
    Workflow<JsonNode, JsonNode> workflow =
        LOADER.parse(
            "name: w\nsteps: [{id: write, agent: Write.}, script: {language: sh, text: '${write}'}]",
            "f");
    try (Workbench workbench = bench.engine().build()) {
      RunResult<JsonNode> waiting = workbench.run(workflow, json("{}"));
      assertThat(waiting.questions().getFirst().shown().get("script").asText()).isEqualTo(text);
      assertThat(
              Bench.reply(workbench, workflow, waiting, Reply.requestChanges("me", "no")).status())
          .isEqualTo(RunStatus.BLOCKED);
      assertThat(mark).doesNotExist();
      assertThat(
              Bench.reply(
                      workbench, workflow, workbench.run(workflow, json("{}")), Reply.approve("me"))
                  .succeeded())
          .isTrue();
      assertThat(mark).exists();
    }
  }

  @Test
  void aScriptRunsFromItsCopyWhileAliveAndAfterACrashWithItsCallbacksReplayed() {
    Path crashed = bench.root.resolve("crashed");
    bench.agents.onStep("agent").answer("once");
    Workflow<JsonNode, JsonNode> workflow =
        shell(
            "call '{\"call\": \"agent\", \"prompt\": \"Go.\"}'\n"
                + ASK
                + "[ -e '%s' ] || { touch '%1$s'; kill -9 $$; }\n".formatted(crashed)
                + result("$reply"));
    AtomicInteger asked = new AtomicInteger();
    WorkbenchBuilder engine =
        bench
            .engine()
            .questions(
                question -> {
                  bench.write("s.sh", "exit 7");
                  return Optional.of(Reply.value("me", "reply " + asked.incrementAndGet()));
                });
    try (Workbench workbench = engine.build()) {
      RunResult<JsonNode> first = workbench.run(workflow, json("{}"));
      assertThat(failures(first)).contains("exited with 137");
      RunResult<JsonNode> second =
          workbench.resume(LOADER.load(bench.root.resolve("w.yaml")), first.runId()).await();
      assertThat(second.output()).isEqualTo(json("{ok: true, value: reply 1}"));
      assertThat(bench.agents.requests()).hasSize(1);
    }
  }

  @Test
  void aFileThatChangedBetweenLoadAndLaunchNeedsConfirmation() {
    Workflow<JsonNode, JsonNode> workflow = shell("exit 0");
    Path mark = bench.root.resolve("ran");
    bench.write("s.sh", "touch '" + mark + "'");
    RunResult<JsonNode> run =
        Bench.run(
            bench.engine().questions(question -> Optional.of(Reply.requestChanges("me", "no"))),
            workflow,
            "{}");
    assertThat(run.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(run.replies().getFirst().question().shown().get("script").asText())
        .startsWith("touch");
    assertThat(mark).doesNotExist();
  }

  @Test
  void fiftyCallbacksAreServedAndTheNextFailsTheStep() {
    String logs = "for i in $(seq %d); do call '{\"call\": \"log\", \"text\": \"x\"}'; done\n";
    assertThat(
            run(logs.formatted(49)
                    + "call '{\"call\": \"artifact\", \"path\": \"a\", \"content\": 1}'\n"
                    + result("1"))
                .artifacts())
        .hasSize(1);
    RunResult<JsonNode> over =
        run(
            logs.formatted(50)
                + "call '{\"call\": \"artifact\", \"path\": \"a\", \"content\": 1}'");
    assertThat(failures(over)).contains("more than 50 callbacks");
    assertThat(over.artifacts()).isEmpty();
  }

  @Test
  void aLineHoldsOneMegabyte() {
    String start = "{\"call\": \"artifact\", \"path\": \"a\", \"content\": \"";
    IntFunction<String> line =
        bytes ->
            "{ printf '%s'; head -c %d /dev/zero | tr '\\0' x; echo '\"}'; } >&4"
                .formatted(start, bytes - start.length() - 2);
    assertThat(run(line.apply(1_048_576)).artifacts()).hasSize(1);
    assertThat(failures(run(line.apply(1_048_577)))).contains("more than 1 MB");
    assertThat(failures(run("cat /dev/zero >&4"))).contains("more than 1 MB");
  }

  @Test
  void aReplyHoldsOneMegabyte() {
    int envelope = "{\"ok\":true,\"value\":\"\"}".length();
    assertThat(
            Bench.run(
                    replying("x".repeat(1_048_576 - envelope)),
                    shell(ASK.replace("call '", "echo '").strip() + " >&4"),
                    "{}")
                .succeeded())
        .isTrue();
    assertThat(failures(Bench.run(replying("x".repeat(1_048_577 - envelope)), shell(ASK), "{}")))
        .contains("more than 1 MB");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 599, true",
    "'', 601, false",
    "'timeout: 1800s', 1799, true",
    "'timeout: 1800s', 1801, false"
  })
  void waitingForAPersonCountsTowardsTheTimeout(String key, int seconds, boolean inTime)
      throws InterruptedException {
    FakeClock clock = new FakeClock();
    BlockingQueue<Question> asked = new LinkedBlockingQueue<>();
    Path pid = bench.root.resolve("pid");
    Workflow<JsonNode, JsonNode> workflow =
        shell("echo $$ > '" + pid + "'\n" + ASK + result("$reply"), key);
    RunListener listener =
        event -> {
          if (event.event() instanceof Event.QuestionAsked question) {
            asked.add(question.question());
          }
        };
    try (Workbench workbench = bench.engine().clock(clock).listener(listener).build()) {
      RunHandle<JsonNode> run = workbench.start(workflow, json("{}"));
      Question question = asked.take();
      clock.advance(Duration.ofSeconds(seconds));
      if (!inTime) {
        assertThat(run.await().failures()).extracting(Failure::kind).contains(Failure.Kind.TIMEOUT);
        assertThat(
                ProcessHandle.of(Long.parseLong(Yaml.text(pid).strip()))
                    .flatMap(it -> it.info().command()))
            .isEmpty();
        run = workbench.resume(workflow, run.runId());
        question =
            run.result().questions().isEmpty() ? asked.take() : run.result().questions().getFirst();
      }
      workbench.answer(run.runId(), question.id(), Reply.value("me", "late"));
      assertThat(run.await().output().path("value").asText()).isEqualTo("late");
    }
  }

  @Test
  void aLongerTimeoutIsRefusedAtLoad() {
    assertThatThrownBy(() -> shell("", "timeout: 1801s"))
        .hasMessageContaining("w.yaml:4: a script may take 1800s at most");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          echo oops; exit 3 => oops
          call hello => must be one JSON object
          call '[1]' => must be one JSON object
          call '{"call": "tol"}' => Did you mean 'tool'?
          call '{"call": "workflow", "name": "develop"}' => cannot be 'workflow'
          call '{"call": "ask"}' => needs the field 'question'
          call '{"call": "ask", "question": 1}' => needs a string
          call '{"call": "agent", "prompt": "x", "tools": []}' => has no field 'tools'
          call '{"call": "agent", "prompt": ""}' => no prompt
          echo '{"call": "ask", "question": "Anyone?"}' >&4; exit 3 => exited with 3
          """)
  void aScriptThatMisbehavesFailsItsStep(String script, String message) {
    RunResult<JsonNode> run = run(script);
    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    assertThat(failures(run)).contains(message);
  }

  @Test
  void aResultOfAnotherTypeFailsTheStep() {
    assertThat(Bench.run(bench.engine(), shell(result("1"), "output: string"), "{}").status())
        .isEqualTo(RunStatus.FAILED);
  }

  @Test
  void aChildThatIsLeftBehindDoesNotHoldUpTheStep() {
    assertThat(run("sleep 1000 &\n" + result("1")).output().asInt()).isEqualTo(1);
  }

  @Test
  void aScriptSavedOnWindowsRunsByItsFirstLine() {
    bench.write(
        "tool",
        "\uFEFF#!/bin/sh\r\n"
            + (CALL + result("$(cat \"$WORKBENCH_INPUT\")")).replace("\n", "\r\n"));
    Path file = bench.write("w.yaml", "name: w\nsteps: [{script: tool, with: {a: [1]}}]");
    assertThat(Bench.run(bench.engine(), LOADER.load(file), "{}").output())
        .isEqualTo(json("{a: [1]}"));
  }

  @Test
  void secretsInAScriptsLogAndResultAreMasked() {
    Path env = bench.write("project/.env", "API_KEY=tok-4f9a1c77b2\n");
    String script =
        ". '" + env + "'\nprintf '%08188d%s\\n' 0 $API_KEY\n" + result("[\\\"$API_KEY\\\"]");
    try (Workbench workbench = bench.engine().workspace(env.getParent()).build()) {
      assertThat(workbench.run(shell(script), json("{}")).output())
          .isEqualTo(Shape.toJson(List.of("[API_KEY]")));
      RunResult<JsonNode> failed =
          workbench.run(shell(script + "echo $API_KEY; exit 1"), json("{}"));
      assertThat(workbench.events(failed.runId(), 0).toString())
          .contains("[API_KEY]")
          .doesNotContain("tok-");
    }
  }
}
