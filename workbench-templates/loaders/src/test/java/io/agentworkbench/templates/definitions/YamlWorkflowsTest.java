package io.agentworkbench.templates.definitions;

import static io.agentworkbench.templates.definitions.Bench.failures;
import static io.agentworkbench.templates.definitions.Bench.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.StepKind;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlWorkflowsTest {
  private final List<List<String>> commands = new CopyOnWriteArrayList<>();
  private Bench bench;

  @BeforeEach
  void create(@TempDir Path folder) {
    bench = new Bench(folder);
  }

  private WorkbenchBuilder exiting(int code) {
    return bench
        .engine()
        .commands(
            (arguments, folder, context) -> {
              commands.add(arguments);
              return new CommandResult(arguments, code, "printed");
            });
  }

  private static Workflow<JsonNode, JsonNode> parse(String yaml) {
    return YamlWorkflows.create().parse(yaml, "f.yaml");
  }

  @Test
  void theFirstExampleOfTheManualRuns() {
    Path file = bench.write("notes.yaml", Bench.documented("yaml.md", "release-notes"));
    bench
        .agents
        .onStep("notes")
        .answer(json("{title: T, changes: []}"))
        .answer(json("{title: T, changes: [a]}"));
    try (Workbench workbench = exiting(0).build()) {
      Workflow<JsonNode, JsonNode> notes = YamlWorkflows.create().load(file);
      RunResult<JsonNode> result = workbench.run(notes, Shape.toJson(Map.of("since", "v1.2.0")));
      RunResult<JsonNode> done = Bench.reply(workbench, notes, result, Reply.approve("me"));

      assertThat(done.output().asText()).isEqualTo("T");
      assertThat(commands).containsExactly(List.of("git", "log", "--oneline", "v1.2.0..HEAD"));
      assertThat(done.rejections())
          .singleElement()
          .matches(it -> it.reason().contains("at least one"));
      assertThat(bench.agents.requests().getFirst().data())
          .containsEntry("audience", json("users"));
      assertThat(json(new String(workbench.artifact(done.runId(), "notes.json"), UTF_8)))
          .isEqualTo(json("{title: T, changes: [a]}"));
      assertThat(notes.steps().getFirst().source()).isEqualTo(file + ":7");
    }
  }

  @Test
  void theNestedExampleOfTheManualRuns() {
    bench
        .agents
        .onStep("plan")
        .answer(json("{risk: low, tasks: [{id: A, title: a}, {id: B, title: b}]}"));
    bench
        .agents
        .onStep("agent")
        .answerWith(request -> "did " + request.data().get("task").path("id").asText());
    bench.agents.onStep("review").answer(json("{blockers: [first]}"));
    bench
        .agents
        .onStep("repair")
        .answerWith(request -> "fixed " + request.data().get("fix.blockers"));
    bench
        .agents
        .onStep("recheck")
        .answer(json("{blockers: [second]}"))
        .answer(json("{blockers: []}"));

    RunResult<JsonNode> run =
        Bench.run(exiting(0), parse(Bench.documented("yaml.md", "ship")), "{goal: g}");

    assertThat(run.output()).isEqualTo(json("[did A, did B]"));
    assertThat(run.messages())
        .extracting(Message::text)
        .containsExactly("Starting without an approval.");
    assertThat(bench.agents.requests())
        .filteredOn(request -> request.step().endsWith("recheck"))
        .extracting(request -> request.data().get("repair").asText())
        .containsExactly("fixed [\"first\"]", "fixed [\"second\"]");
    assertThat(bench.agents.requests())
        .anyMatch(request -> request.step().equals("changes[B]/agent"));
    assertThat(run.gates()).hasSize(1);
  }

  @Test
  void aValueIsDataForAnAgentAndOneArgumentForACommand() {
    String text = "two words; ${secret} $(touch x) `id` \"q\" $${y}";
    bench.agents.onStep("agent").answer("${secret}");
    Workflow<JsonNode, JsonNode> workflow =
        parse(
            """
            name: w
            inputs: {text: string, secret: string}
            steps:
              - agent: Judge ${text}, not $${text}.
              - command: [sh, -c, 'printf "<%s>" "$@"', sh, "${text}", "a=${agent}"]
            output: ${command.output}
            """);
    RunResult<JsonNode> run =
        Bench.run(
            bench.engine(),
            workflow,
            Shape.toJson(Map.of("text", text, "secret", "S3")).toString());

    assertThat(run.output().asText()).isEqualTo("<" + text + "><a=${secret}>");
    AgentRequest request = bench.agents.requests().getFirst();
    assertThat(request.prompt()).contains("Judge [text], not ${text}.").doesNotContain("S3");
    assertThat(request.data()).containsExactly(Map.entry("text", TextNode.valueOf(text)));
  }

  @Test
  void aFailedCommandFailsTheRunEvenIfItsOutputIsUsed() {
    for (String rest : List.of("", "  - {artifact: log, content: \"${command.output}\"}\n")) {
      RunResult<JsonNode> run =
          Bench.run(exiting(1), parse("name: w\nsteps:\n  - command: make\n" + rest), "{}");
      assertThat(run.status()).isEqualTo(RunStatus.FAILED);
      assertThat(run.artifacts()).isEmpty();
    }
  }

  @Test
  void aCommandThatMayFailIsJudgedByAGate() {
    Workflow<JsonNode, JsonNode> workflow =
        parse(
            "name: w\nsteps:\n  - {command: make, mayFail: true}\n  - gate: ${command.succeeded}\n");
    assertThat(Bench.run(exiting(1), workflow, "{}").status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(Bench.run(exiting(0), workflow, "{}").succeeded()).isTrue();
  }

  @Test
  void aFailureOrRefusalThatLaterStepsIgnoreStopsThem() {
    String after = "\n  - notify: Shipped.";
    RunResult<JsonNode> failed =
        Bench.run(
            exiting(1), parse("name: w\nsteps:\n  - {command: make, mayFail: true}" + after), "{}");
    RunResult<JsonNode> refused =
        Bench.run(
            bench.engine().questions(question -> Optional.of(Reply.requestChanges("Li", "no"))),
            parse("name: w\nsteps:\n  - {approval: Ship., mayRefuse: true}" + after),
            "{}");
    assertThat(failed.status()).isEqualTo(RunStatus.FAILED);
    assertThat(refused.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(List.of(failed, refused)).allMatch(run -> run.messages().isEmpty());
  }

  @Test
  void anIgnoredFailureStopsLaterStepsFromInsideAnotherStepToo() {
    for (String around : List.of("parallel:", "over: [a], pipeline:")) {
      RunResult<JsonNode> run =
          Bench.run(
              exiting(1),
              parse(
                  "name: w\nsteps:\n  - {%s [{command: make, mayFail: true}]}\n  - notify: Shipped."
                      .formatted(around)),
              "{}");
      assertThat(run.status()).as(around).isEqualTo(RunStatus.FAILED);
      assertThat(run.messages()).isEmpty();
    }
  }

  @Test
  void aConditionGuardsThoseAfterIt() {
    bench.agents.onAny().answer(json("{found: []}"));
    RunResult<JsonNode> run =
        bench.run(
            """
            name: w
            steps:
              - {id: scan, agent: Scan., output: {found: [string]}}
              - branch: ["${scan.found} is not empty", "${scan.found.0} == leak"]
                then: [notify: Leak.]
            """);
    assertThat(run.succeeded()).as(Bench.failures(run)).isTrue();
    assertThat(run.messages()).isEmpty();
  }

  @Test
  void stepsWithoutIdsAreNumberedAndACommentIsLeftAlone() {
    bench.agents.onAny().answerWith(request -> "ok");
    RunResult<JsonNode> run =
        bench.run(
            """
            name: w
            steps:
              - agent: One. # 1st
              - agent: "Fix #2." #2
              - parallel: [agent: Three., agent: Four.]
            """);
    assertThat(run.output()).isEqualTo(json("{agent~3: ok, agent~4: ok}"));
    assertThat(bench.agents.requests()).hasSize(4);
  }

  @Test
  void aRefusalBlocksUnlessTheFileActsOnIt() {
    Workflow<JsonNode, JsonNode> last = parse("name: w\nsteps: [approval: Go on.]");
    Workflow<JsonNode, JsonNode> acted =
        parse(
            """
            name: w
            steps:
              - {id: ok, approval: Go on?, mayRefuse: true}
              - branch: not ${ok.approved}
                then:
                  - notify: ${ok.by} said ${ok.comment}
            """
                .replace("Go on?", "'Go on?'"));
    try (Workbench workbench = bench.engine().build()) {
      Reply no = Reply.requestChanges("Li", "later");
      assertThat(Bench.reply(workbench, last, workbench.run(last, json("{}")), no).status())
          .isEqualTo(RunStatus.BLOCKED);
      assertThat(Bench.reply(workbench, acted, workbench.run(acted, json("{}")), no).messages())
          .extracting(Message::text)
          .containsExactly("Li said later");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          ${n} == 2.0 => true
          ${n} != 2 => false
          ${n} < 2 => false
          ${n} <= 2 => true
          ${n}>1.5 => true
          ${n} >= 3 => false
          ${text} == "10 apples" => true
          ${text} contains 10 => true
          not ${text} contains pears => true
          ${list} contains b => true
          ${list} contains ${text} => false
          ${list.0} == a => true
          ${list} is empty => false
          ${text} is not empty => true
          ${any.flag} == true => true
          ${any.digit} != 1 => false
          ${any.digit} => false
          not ${any.missing} => false
          """)
  void onlyAConditionThatHoldsOpensAGate(String condition, boolean opens) {
    Workflow<JsonNode, JsonNode> workflow =
        parse(
            "name: w\ninputs: {n: integer, text: string, list: [string], any: any}\nsteps:\n  - gate: "
                + condition);
    RunResult<JsonNode> run =
        Bench.run(
            bench.engine(),
            workflow,
            "{n: 2, text: 10 apples, list: [a, b], any: {flag: true, digit: '0'}}");
    assertThat(run.status()).isEqualTo(opens ? RunStatus.COMPLETED : RunStatus.BLOCKED);
  }

  @Test
  void aLoopEndsOnItsConditionAndBlocksWhenOutOfRounds() {
    String yaml =
        """
        name: w
        steps:
          - maxRounds: %d
            until: ${score} >= 3
            loop:
              - {id: score, agent: Score it., output: integer}
        """;
    AtomicInteger score = new AtomicInteger();
    bench.agents.onStep("score").answerWith(request -> score.incrementAndGet());
    assertThat(bench.run(yaml.formatted(3)).output().asInt()).isEqualTo(3);
    score.set(0);
    assertThat(bench.run(yaml.formatted(2)).status()).isEqualTo(RunStatus.BLOCKED);
  }

  @Test
  void aLoopWhoseStartIsGoodEnoughRunsNoRound() {
    RunResult<JsonNode> run =
        bench.run(
            "name: w\nsteps:\n  - {loop: [agent: Go.], start: fine, until: '${loop} == fine', maxRounds: 1}");
    assertThat(run.output().asText()).isEqualTo("fine");
    assertThat(run.agentCalls()).isEmpty();
  }

  @Test
  void inputsAreCheckedBeforeAnyStepRuns() {
    Workflow<JsonNode, JsonNode> workflow =
        parse("name: w\ninputs: {n: integer}\nsteps: [agent: Go.]");
    for (String input : List.of("{}", "{n: x}", "{n: 1, m: 2}")) {
      assertThatThrownBy(() -> Bench.run(bench.engine(), workflow, input))
          .isInstanceOf(WorkbenchException.class);
    }
    assertThat(bench.agents.requests()).isEmpty();
  }

  @Test
  void aFileCallsAnotherAndAWorkflowWrittenInJava() {
    bench.write(
        "lib/inner.yaml",
        "name: inner\ninputs: {a: string, b: {type: string, default: no}}\nsteps: [notify: Hi]\noutput: ${a}-${b}");
    Path outer =
        bench.write(
            "outer.yaml",
            """
            name: outer
            steps:
              - {id: first, call: lib/inner.yaml, with: {a: x}}
              - {call: length, with: "${first}"}
            """);
    Workflow<String, Integer> length =
        Workflow.define(
            "length", String.class, Integer.class, (flow, text) -> text.map(String::length));
    Workflow<JsonNode, JsonNode> workflow = YamlWorkflows.create().withWorkflow(length).load(outer);
    assertThat(Bench.run(bench.engine(), workflow, "{}").output().asInt())
        .isEqualTo("x-no".length());
  }

  @Test
  void aToolCallPassesThePolicyAndIsJournalled() {
    Workflow<JsonNode, JsonNode> workflow =
        parse("name: w\nsteps:\n  - {tool: shout, with: hi, output: string}\n  - notify: ${tool}");
    WorkbenchBuilder engine =
        Workbench.builder()
            .tool(Action.of("shout", String.class, String.class, (text, context) -> text + "!"))
            .toolPolicy(call -> call.fromScript() ? Optional.of("no scripts") : Optional.empty())
            .store(RunStores.inMemory());
    try (Workbench workbench = engine.build()) {
      RunResult<JsonNode> run = workbench.run(workflow, json("{}"));
      assertThat(workbench.inbox()).extracting(Message::text).containsExactly("hi!");
      assertThat(workbench.events(run.runId(), 0))
          .anyMatch(
              it -> it.event() instanceof Event.CallStarted call && call.kind() == StepKind.TOOL);
    }
    WorkbenchBuilder strict =
        bench
            .engine()
            .tool(Action.of("shout", String.class, String.class, (text, context) -> text))
            .toolPolicy(call -> Optional.of("too loud"));
    assertThat(failures(Bench.run(strict, workflow, "{}"))).contains("too loud");
  }

  @Test
  void commandAndAgentCriticsReject() {
    bench.agents.onStep("draft").answer("text");
    RunResult<JsonNode> run =
        Bench.run(
            exiting(1),
            parse(
                "name: w\nsteps: [{id: draft, agent: Go., critic: [{command: make lint}, {agent: Short.}]}]"),
            "{}");
    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    assertThat(commands).containsExactly(List.of("make", "lint"), List.of("make", "lint"));
  }

  /** Steps that each pass only after that many rejections. */
  private RunResult<JsonNode> rejected(int retries, int... rejections) {
    StringBuilder yaml = new StringBuilder("name: w\nsteps:\n");
    for (int needed : rejections) {
      String id = "s" + UUID.randomUUID();
      AtomicInteger attempts = new AtomicInteger();
      bench
          .agents
          .onStep(id)
          .answerWith(request -> attempts.getAndIncrement() < needed ? "bad" : "good");
      yaml.append(
          "  - {id: %s, agent: Go., retries: %d, critic: {check: '${%1$s} == good'}}\n"
              .formatted(id, retries));
    }
    return bench.run(yaml.toString());
  }

  @Test
  void aStepGetsThreeRetriesAndNoMore() {
    assertThat(rejected(3, 3).succeeded()).isTrue();
    RunResult<JsonNode> over = rejected(3, 4);
    assertThat(over.status()).isEqualTo(RunStatus.FAILED);
    assertThat(over.agentCalls()).hasSize(4);
    assertThatThrownBy(() -> rejected(4, 0)).hasMessageContainingAll("f.yaml:3", "allows 3");
  }

  @Test
  void aRunGetsSixRetriesAndNoMore() {
    assertThat(rejected(3, 3, 3, 0).succeeded()).isTrue();
    RunResult<JsonNode> over = rejected(3, 3, 3, 1);
    assertThat(over.status()).isEqualTo(RunStatus.FAILED);
    assertThat(over.agentCalls()).hasSize(9);
  }

  @Test
  void aCommandsOutputIsAValueAfterASuccessAndTheReasonAfterAFailure() {
    bench.agents.onAny().answer("seen");
    RunResult<JsonNode> run =
        bench.run(
            """
      name: w
      steps:
        - {id: good, command: [sh, -c, 'echo old flag >&2; printf "a\\n\\n"']}
        - {id: windows, command: [printf, 'b\\r\\n']}
        - {id: long, command: [sh, -c, 'seq 100000; echo BROKEN; seq 100000']}
        - gate: ${long.output} contains BROKEN
        - agent: Explain ${long.output}.
        - {id: bad, command: [sh, -c, 'echo c; echo why >&2; exit 1'], mayFail: true}
        - gate: not ${bad.succeeded}
      output: ["${good.output}", "${windows.output}", "${bad.output}"]
      """);
    assertThat(run.output()).isEqualTo(Shape.toJson(List.of("a\n", "b", "c\nwhy\n")));
    assertThat(bench.agents.requests().getFirst().prompt())
        .contains("characters left out")
        .hasSizeLessThan(300_000);
  }

  @Test
  void aCriticRerunsACheckAndARepeatableTool() {
    AtomicInteger tests = new AtomicInteger();
    AtomicInteger polls = new AtomicInteger();
    RunResult<JsonNode> run =
        Bench.run(
            bench
                .engine()
                .commands(
                    (arguments, folder, context) ->
                        new CommandResult(arguments, tests.incrementAndGet() < 3 ? 1 : 0, ""))
                .tool(
                    Action.of(
                        "poll",
                        Shape.json(),
                        Shape.of(Integer.class),
                        (input, context) -> polls.incrementAndGet())),
            parse(
                """
            name: w
            steps:
              - {id: tests, command: make test, check: true, retries: 2, critic: {check: '${tests.succeeded}'}}
              - {id: poll, tool: poll, output: integer, repeatable: true, critic: {check: '${poll} > 1'}}
            """),
            "{}");
    assertThat(run.output().asInt()).isEqualTo(2);
    assertThat(run.rejections())
        .map(rejection -> rejection.step())
        .containsExactly("tests", "tests", "poll");
  }

  @Test
  void aToolIsTriedAgainAfterTheFailuresThatItNames() {
    Scenario<JsonNode, JsonNode> scenario =
        Scenario.of(
            parse(
                "name: w\nsteps: [{id: pay, tool: pay, retry: {on: [IOException], attempts: 2, backoff: 2h}}]"),
            json("{}"));
    scenario.engine(
        host -> host.tool(Action.of("pay", JsonNode.class, String.class, (input, context) -> "")));
    scenario.task("pay").fail(new IOException("down")).answer("paid");

    assertThat(scenario.run().assertSucceeded().elapsed())
        .isBetween(Duration.ofHours(1), Duration.ofHours(2));
    assertThatThrownBy(
            () ->
                parse(
                    "name: w\nsteps: [{tool: pay, retry: {attempts: 2}}, {tool: pay, id: b, retry: {on: timeout}}]"))
        .hasMessageContainingAll("'on' is missing", "'timeout' is not the name of an exception");
  }

  @Test
  void anAgentCallsTheRegisteredToolsThatItsStepNames() {
    bench.agents.onAny().callTool("look_up", "A-1");
    WorkbenchBuilder engine =
        bench
            .engine()
            .tool(
                Action.of("look_up", String.class, String.class, (order, context) -> "shipped")
                    .withDescription("Finds."));

    RunResult<JsonNode> result =
        Bench.run(
            engine,
            parse("name: help\nsteps:\n  - agent: Help.\n    tools: [look_up]\n    maxTurns: 2\n"),
            "{}");

    assertThat(result.toolCalls()).map(ToolCall::result).containsExactly("shipped", "shipped");
    assertThat(Bench.failures(result)).contains("after 2 turns");
  }
}
