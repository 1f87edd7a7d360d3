package io.agentworkbench.javascript;

import static io.agentworkbench.javascript.ScriptFixture.await;
import static io.agentworkbench.javascript.ScriptFixture.script;
import static io.agentworkbench.javascript.ScriptFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Body;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NestedWorkflowTest {
  record Order(String dish, int count) {}

  private final ScriptFixture js;

  NestedWorkflowTest(@TempDir Path folder) throws IOException {
    js = new ScriptFixture(folder);
  }

  @Test
  void runsAScriptByNameOrPathWithItsOwnArgs() throws IOException {
    js.saved("child", "globalThis.leak = 1; return agent(String(JSON.stringify(args)))");
    js.engine = engine -> engine.concurrency(1);

    assertThat(
            js.value(
                "return [await workflow('child', [1]), await workflow('child'), await workflow({scriptPath: '.claude/workflows/child.js'}, null), typeof leak]"))
        .isEqualTo("['<[1]>','<undefined>','<null>','undefined']");
  }

  @Test
  void findsAScriptBesideTheCaller() throws IOException {
    script(js.root.resolve("kit/child.js"), "child", "return 2");
    Path parent = script(js.root.resolve("kit/parent.js"), "parent", "return workflow('child')");

    assertThat(text(js.run(js.scripts.build().load(parent).workflow(), "null"))).isEqualTo("2");
  }

  @Test
  void runsAWorkflowWrittenInJava() {
    Workflow<Order, Order> twice =
        Workflow.define(
            "twice",
            Order.class,
            Order.class,
            (flow, order) ->
                flow.agent("cook")
                    .prompt(order.map(Order::dish))
                    .zip(order, (dish, given) -> new Order(dish, given.count() * 2)));
    js.scripts.workflows(name -> name.equals("twice") ? Optional.of(twice) : Optional.empty());

    assertThat(
            js.value(
                "const {dish, count} = await workflow('twice', {dish: 'soup', count: 2}); return [dish, count]"))
        .isEqualTo("['<soup>',4]");
    assertThat(js.value("return workflow('twice', {dish: 'fail', count: 1}).catch(e => e.message)"))
        .contains("no luck with fail");
    assertThat(js.error("return workflow('twice', [])")).contains("args do not fit");
  }

  @Test
  void sharesTheCapsAndTheBudget() throws IOException {
    js.saved("child", "await agent('child'); return budget.spent()");
    js.engine = engine -> engine.limits(Limits.builder().maxAgentCalls(2).build());

    assertThat(js.value("await agent('a'); return [await workflow('child'), budget.spent()]"))
        .isEqualTo("[200,200]");
    assertThat(js.run("return pipeline([1, 2, 3], n => workflow('child', n))").failures())
        .extracting(Failure::kind)
        .containsOnly(Failure.Kind.LIMIT);
  }

  @Test
  void aChildsErrorIsThrownInTheCallerAndStaysInTheResult() throws IOException {
    js.saved("child", "\nthrow new RangeError('too far')");

    RunResult<JsonNode> result =
        js.run(
            "return [await workflow('child').catch(String), await parallel([() => workflow('child')])]");

    assertThat(text(result)).isEqualTo("['RangeError: too far',[null]]");
    assertThat(result.failures().toString()).contains("child.js:2: RangeError: too far");
  }

  @Test
  void aChildThatCallsNoAgentLogsOnceAndCostsAResumeNothing() throws IOException {
    js.saved("child", "log('counting'); return args + 1");
    String body =
        "await parallel([() => agent('a'), async () => agent('b' + await workflow('child', 1))]); ";

    RunResult<JsonNode> resumed = js.resume(js.run(body + "throw 1"), body);

    assertThat(js.requests).isEmpty();
    assertThat(js.events(resumed))
        .filteredOn(event -> event instanceof Event.Activity line && line.text().equals("counting"))
        .hasSize(1);
  }

  @Test
  void cancellingAWaitingScriptCallsNoAgent() {
    js.scripts.workflows(
        name ->
            Optional.of(
                Workflow.define(
                    name,
                    String.class,
                    String.class,
                    (flow, text) -> {
                      flow.approval("go");
                      return text;
                    })));
    Workflow<JsonNode, JsonNode> asking =
        js.workflow("await workflow('ask', await agent('a')); await agent('b')");
    js.engine = builder -> builder.register(asking);
    String id = js.run(asking, "null").runId();

    try (Workbench workbench = js.open()) {
      workbench.cancel(id);
      assertThat(workbench.await(id).status()).isEqualTo(RunStatus.CANCELLED);
    }
    assertThat(js.prompts()).containsExactly("a");
  }

  @Test
  void aClosedGateBlocksTheRunThoughTheScriptNeverAwaitsItsWorkflow() {
    offerAGateThatClosesBesideAHangingAgent();

    RunResult<JsonNode> result = js.run("workflow('gated', ''); return agent('after the gate')");

    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(result.failures()).extracting(Failure::kind).containsExactly(Failure.Kind.GATE);
  }

  @Test
  void aClosedGateBlocksTheRunThoughFailFastCancelsTheScript() {
    offerAGateThatClosesBesideAHangingAgent();
    Workflow<JsonNode, JsonNode> script = js.workflow("await workflow('gated', '')");
    Body<String> racing =
        flow -> {
          Parallel both = flow.parallel("both").failFast();
          both.fork("script", f -> f.call("script", script, Ref.of(ScriptFixture.json("null"))));
          return both.fork("other", f -> f.agent("other").prompt("fail after the gate"));
        };

    RunResult<JsonNode> result =
        js.run(
            Workflow.define(
                "outer",
                Shape.json(),
                Shape.json(),
                (flow, args) -> flow.attempt("try", racing).map(Shape::toJson)),
            "null");

    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(result.failures()).extracting(Failure::kind).contains(Failure.Kind.GATE);
  }

  private void offerAGateThatClosesBesideAHangingAgent() {
    CountDownLatch ready = new CountDownLatch(2);
    js.agent =
        request -> {
          if (request.prompt().equals("hang")) {
            ready.countDown();
            await(new CountDownLatch(1));
          }
          if (request.prompt().endsWith("after the gate")) {
            await(ready);
          }
          return ScriptFixture.echo(request);
        };
    Predicate<String> never =
        text -> {
          ready.countDown();
          return false;
        };
    Workflow<String, String> gated =
        Workflow.define(
            "gated",
            String.class,
            String.class,
            (flow, text) -> {
              Parallel both = flow.parallel("both");
              both.fork(
                  "gate",
                  f -> {
                    Ref<String> work = f.agent("work").prompt("work");
                    return f.gate("quality").require("good", work, never);
                  });
              return both.fork("slow", f -> f.agent("slow").prompt("hang"));
            });
    js.scripts.workflows(name -> Optional.of(gated));
  }

  @Test
  void goesOnlyOneLevelDeep() throws IOException {
    js.saved("child", "return workflow('child')");

    assertThat(js.error("return parallel([() => workflow('child')])")).contains("one level deep");
  }

  @Test
  void refusesWhatIsNotAScript() throws IOException {
    js.saved("broken", "\nlet = = 1");
    Files.writeString(js.workspace.resolve(".env"), "export const meta = {key: secret}");

    assertThat(js.error("\nawait workflow('lost')"))
        .contains(
            "test.js:2: Error: workflow('lost'): no workflow with that name. Available: [broken]");
    assertThat(js.error("await workflow('broken')")).contains("broken.js:2: SyntaxError");
    assertThat(js.error("await workflow({scriptPath: '.env'})"))
        .contains("must name a .js file")
        .doesNotContain("secret");
  }

  @Test
  void aScriptThatAnAgentHasJustWrittenWaitsForConfirmation() {
    js.agent =
        request ->
            request.prompt().equals("write")
                ? AgentResult.ofText(js.saved("fresh", "return agent('inside')").toString())
                : ScriptFixture.echo(request);
    String body = "return workflow({scriptPath: await agent('write')})";

    RunResult<JsonNode> waiting = js.resume(js.run(body), body);

    assertThat(waiting.status()).isEqualTo(RunStatus.WAITING);
    assertThat(js.requests).isEmpty();
    try (Workbench workbench = js.open()) {
      workbench.answer(waiting.runId(), waiting.questions().getFirst().id(), Reply.approve("ada"));
    }
    assertThat(text(js.resume(waiting, body))).isEqualTo("'<inside>'");
  }

  @Test
  void aScriptThatAnAgentWroteBeforeAStopWaitsForConfirmationToo() {
    js.agent = request -> AgentResult.ofText(js.saved("fresh", "return 1").toString());
    String body = "const scriptPath = await agent('write'); %s; return workflow({scriptPath})";

    RunResult<JsonNode> resumed = js.resume(js.run(body.formatted("throw 1")), body.formatted(""));

    assertThat(resumed.status()).isEqualTo(RunStatus.WAITING);
  }

  @Test
  void aCalledScriptThatAnAgentEditsWaitsForConfirmationAtTheResume() throws IOException {
    js.saved("child", "return 1");
    js.agent = request -> AgentResult.ofText(js.saved("child", "return agent('more')").toString());
    String body = "await workflow('child'); await agent('edit'); ";
    RunResult<JsonNode> resumed = js.resume(js.run(body + "throw 1"), body);
    assertThat(resumed.status()).isEqualTo(RunStatus.WAITING);
    assertThat(js.resume(resumed, body).status()).isEqualTo(RunStatus.WAITING);
    assertThat(js.requests).isEmpty();
  }

  @Test
  void aPreviewWhileTheRunWorksDoesNotHideAnAgentsEdit() throws IOException {
    js.saved("child", "return 1");
    String body = "await workflow('child'); await agent('edit'); ";
    js.agent =
        request -> {
          try (Workbench other = js.open()) {
            other.previewResume(
                js.workflow(body + "throw 1"),
                other.runs().getFirst().runId(),
                ResumeOptions.defaults());
          }
          return AgentResult.ofText(js.saved("child", "return agent('more')").toString());
        };

    RunResult<JsonNode> resumed = js.resume(js.run(body + "throw 1"), body);

    assertThat(resumed.status()).isEqualTo(RunStatus.WAITING);
    assertThat(js.requests).isEmpty();
  }

  @Test
  void aChildThatTheUserMendsBetweenSessionsKeepsItsCallsAndNeedsNoConfirmation()
      throws IOException {
    js.saved("child", "await agent('a'); throw 1");
    RunResult<JsonNode> failed = js.run("return workflow('child')");
    js.saved("child", "return agent('a')");

    assertThat(text(js.resume(failed, "return workflow('child')"))).isEqualTo("'<a>'");
    assertThat(js.requests).isEmpty();
  }
}
