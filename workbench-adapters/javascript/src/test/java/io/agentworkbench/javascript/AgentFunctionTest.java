package io.agentworkbench.javascript;

import static io.agentworkbench.javascript.ScriptFixture.await;
import static io.agentworkbench.javascript.ScriptFixture.json;
import static io.agentworkbench.javascript.ScriptFixture.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.Role;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentFunctionTest {
  private final ScriptFixture js;

  AgentFunctionTest(@TempDir Path folder) throws IOException {
    js = new ScriptFixture(folder);
  }

  @Test
  void sendsThePromptAsWrittenAndGivesText() {
    assertThat(
            js.value(
                "phase('Find'); log('note'); return agent(' {{x}} $1\\n', {label: 'first', model: undefined, other: undefined})"))
        .isEqualTo("'< {{x}} $1\\n>'");
    assertThat(js.prompts()).containsExactly(" {{x}} $1\n");
    assertThat(js.requests.getFirst().model()).isEmpty();
  }

  @Test
  void namesTheProjectsRules() throws IOException {
    Files.writeString(js.workspace.resolve("AGENTS.md"), "Be kind.");

    js.value("return agent('Work.')");

    assertThat(js.prompts()).singleElement().asString().contains("rules are in [\"AGENTS.md\"]");
  }

  @Test
  void givesTheValidatedObjectOrNull() {
    js.agent =
        request ->
            AgentResult.builder()
                .output(
                    json(
                        request.prompt().startsWith("good")
                            ? "{'z':'high','id':'A-1','n':null}"
                            : "{'z':'high','id':'a','n':11}"))
                .build();

    RunResult<JsonNode> result =
        js.run(
            """
            const schema = {type: 'object', required: ['z'], properties: {
              z: {enum: ['low', 'high']}, id: {type: 'string', pattern: '^[A-Z]-\\\\d$'}, n: {type: ['integer', 'null'], maximum: 10}}}
            return [Object.keys(await agent('good', {schema})), await agent('bad', {schema})]
            """);

    assertThat(text(result)).isEqualTo("[['z','id','n'],null]");
    assertThat(result.failures())
        .extracting(Failure::kind)
        .containsExactly(Failure.Kind.INVALID_ANSWER);
  }

  @Test
  void aSchemaMeansWhatItDoesInJavaScript() {
    js.agent = request -> AgentResult.ofText(request.prompt().lines().findFirst().orElseThrow());

    assertThat(
            js.value(
                """
            const tuple = {type: 'array', items: [{pattern: /^[^[\\]&&]+$/.source}, {pattern: '^[^]$'}], additionalItems: false}
            const schema = {type: 'object', properties: {default: tuple, pattern: {const: {items: [1]}}}}
            const answers = [['a', '\\n'], ['[', 'b'], ['&', 'b'], ['a', 'bc'], ['a', 'b', 'c']]
            return pipeline(answers, it => agent(JSON.stringify({default: it, pattern: {items: [1]}}), {schema}), Boolean)
            """))
        .isEqualTo("[true,false,false,false,false]");
  }

  @Test
  void aSchemaMayHaveNullableAndAPlainId() {
    js.agent = request -> AgentResult.ofText(request.prompt().lines().findFirst().orElseThrow());

    assertThat(
            js.value(
                """
            const schema = {$id: 'finding', type: 'object', properties: {line: {type: 'integer', nullable: true}, file: {type: 'string', nullable: false}}}
            return pipeline([{line: null}, {line: 1}, {line: 'x'}, {file: null}], it => agent(JSON.stringify(it), {schema}), Boolean)
            """))
        .isEqualTo("[true,true,false,false]");
  }

  @Test
  void aFailedAgentIsNullWithItsCauseInTheResult() {
    RunResult<JsonNode> result = js.run("return [await agent('fail once'), await agent('b')]");

    assertThat(text(result)).isEqualTo("[null,'<b>']");
    assertThat(result.succeeded()).isFalse();
    assertThat(result.failures())
        .singleElement()
        .matches(Failure::tolerated)
        .extracting(Failure::message)
        .asString()
        .contains("no luck with fail once");
  }

  @Test
  void modelEffortAndProviderChooseTheRoute() {
    js.engine = engine -> engine.runtime(js.runtime("other"));

    RunResult<JsonNode> result =
        js.run(
            "await agent('a', {provider: 'other', model: 'haiku', effort: 'low'}); await agent('b', {model: 'inherit'})");

    assertThat(result.agentCalls())
        .extracting(call -> call.route().runtime().orElseThrow())
        .containsExactly("other", "test");
    assertThat(js.requests)
        .extracting(request -> request.model().orElse("") + "/" + request.thinking().orElse(""))
        .containsExactly("haiku/low", "/");
  }

  @Test
  void agentTypeIsABuiltInOrARole() {
    js.scripts.roles(
        name ->
            Optional.of(Role.named(name).instructions("Be strict.").build())
                .filter(role -> name.equals("kit:judge")));

    js.engine = builder -> builder.role(Role.named("hosted").build());
    RunResult<JsonNode> result =
        js.run(
            "for (const agentType of ['general-purpose', 'Explore', 'Plan', 'kit:judge', 'hosted', 'lost']) await agent('go', {agentType})");

    assertThat(js.requests)
        .extracting(request -> request.role().orElseThrow())
        .containsExactly("general-purpose", "Explore", "Plan", "kit:judge", "hosted");
    assertThat(js.requests)
        .extracting(AgentRequest::readOnly)
        .containsExactly(false, true, true, false, false);
    assertThat(js.prompts().get(3)).startsWith("Be strict.").endsWith("go");
    assertThat(ScriptFixture.error(result))
        .contains("'lost' cannot be loaded: no role has that name");
  }

  @Test
  void anExplorerThatWritesBlocksTheRun() throws Exception {
    js.gitRepository();
    js.agent =
        request ->
            AgentResult.ofText(
                Files.writeString(request.workspace().resolve("sneaky.txt"), "x").toString());

    RunResult<JsonNode> result =
        js.run("return parallel([() => agent('look', {agentType: 'Explore'})])");

    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(result.failures().toString()).contains("sneaky.txt");
  }

  @Test
  void aWorktreeIsKeptOnlyIfChanged() throws Exception {
    js.gitRepository();
    js.agent =
        request -> {
          if (request.prompt().equals("write")) {
            Files.writeString(request.workspace().resolve("new.txt"), "x");
          }
          return AgentResult.ofText("done");
        };

    RunResult<JsonNode> result =
        js.run(
            "return [await agent('read', {isolation: 'worktree'}), await agent('write', {isolation: 'worktree'})]");

    assertThat(text(result)).isEqualTo("['done','done']");
    assertThat(js.requests.getFirst().workspace()).doesNotExist();
    assertThat(result.worktrees())
        .singleElement()
        .satisfies(kept -> assertThat(Path.of(kept.folder(), "new.txt")).exists());
    assertThat(js.workspace.resolve("new.txt")).doesNotExist();
  }

  @Test
  void labelAndPhaseAreFixedWhenTheCallIsMade() {
    RunResult<JsonNode> result =
        js.run(
            """
            phase('Find')
            const options = {label: 'first'}
            const calls = [agent('a', options), agent('b', {label: 'second', phase: 'Own'})]
            options.label = 'changed'
            phase('Fix'); log('halfway', {n: 1}); console.warn('careful')
            await Promise.all([...calls, agent('Third one\\nwith more lines')])
            """);

    List<Event> events = js.events(result);
    assertThat(events)
        .filteredOn(
            event -> event instanceof Event.StepStarted step && step.kind() == StepKind.AGENT)
        .map(
            event ->
                ((Event.StepStarted) event).label().orElseThrow()
                    + " in "
                    + ((Event.StepStarted) event).phase().orElseThrow())
        .containsExactlyInAnyOrder("first in Find", "second in Own", "Third one in Fix");
    assertThat(events.toString()).contains("halfway {\"n\":1}", "careful");
  }

  @Test
  void sixteenAgentsRunAtOnceAndOnlyAgentsTakeASlot() {
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    CountDownLatch full = new CountDownLatch(16);
    js.agent =
        request -> {
          most.accumulateAndGet(running.incrementAndGet(), Math::max);
          full.countDown();
          await(full);
          running.decrementAndGet();
          return AgentResult.ofText("x");
        };

    assertThat(
            js.value(
                "return (await pipeline([...Array(20).keys()], n => parallel([() => agent('a' + n), () => agent('b' + n)]))).flat().length"))
        .isEqualTo("40");
    assertThat(most).hasValue(16);
  }

  @Test
  void anAgentThatWasNeverAwaitedIsCancelled() {
    CountDownLatch started = new CountDownLatch(1);
    AtomicBoolean ended = new AtomicBoolean();
    js.agent =
        request -> {
          if (request.prompt().equals("hang")) {
            started.countDown();
            try {
              await(new CountDownLatch(1));
            } catch (InterruptedException e) {
              ended.set(true);
              throw e;
            }
          }
          await(started);
          return AgentResult.ofText("done");
        };

    RunResult<JsonNode> result =
        js.run(
            "agent('hang'); const answer = await agent('quick'); agent('too late'); return answer");

    assertThat(result.succeeded()).isTrue();
    assertThat(ended).isTrue();
    assertThat(js.prompts()).containsExactlyInAnyOrder("hang", "quick");
    assertThat(js.events(result).toString())
        .contains("test.js returned without waiting for 2 calls");
  }

  @Test
  void theBudgetCountsOutputTokens() {
    String body =
        "const seen = () => [budget.total, budget.spent(), String(budget.remaining())]; const before = seen(); await agent('a'); return [before, seen()]";

    assertThat(js.value(body)).isEqualTo("[[null,0,'Infinity'],[null,100,'Infinity']]");
    js.engine = engine -> engine.limits(Limits.builder().maxOutputTokens(250).build());
    assertThat(js.value(body)).isEqualTo("[[250,0,'250'],[250,100,'150']]");
  }
}
