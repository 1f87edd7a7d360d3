package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.spi.ToolResult;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Agents that call Java tools, turn by turn or while they run. */
public class ToolTest extends Behaviour {
  public record Refund(String order, int cents, String reason) {}

  private static final Refund BROKEN = new Refund("A-1", 500, "It came broken.");
  private static final Refund REWORDED = new Refund("A-1", 500, "The item was damaged.");

  private final List<Refund> paid = new CopyOnWriteArrayList<>();
  private final List<String> keys = new CopyOnWriteArrayList<>();
  private final Action<String, String> lookUp =
      Action.of("look_up", String.class, String.class, (order, context) -> order + " has shipped")
          .withDescription("Finds an order.")
          .asReadOnly();
  private final Action<Refund, String> refund =
      Action.of(
              "refund",
              Refund.class,
              String.class,
              (Refund request, ActionContext context) -> {
                keys.add(context.idempotencyKey());
                if (request.cents() > 1_000) {
                  throw new IllegalStateException("the bank is closed");
                }
                paid.add(request);
                return "receipt " + paid.size();
              })
          .withDescription("Pays money back.");

  private static AgentStep<String> help(Flow flow) {
    return flow.agent("help").prompt("Help.");
  }

  private static List<String> outcomes(RunResult<?> result) {
    return result.toolCalls().stream().map(call -> call.tool() + " " + call.status()).toList();
  }

  private List<String> told() {
    return fake.requests().getLast().turns().stream()
        .flatMap(turn -> turn.results().stream())
        .map(ToolResult::text)
        .toList();
  }

  @Test
  protected void theAgentGetsEachResultAndMayHonestlyAskTwice() {
    builder.tool(lookUp).role(Role.named("clerk").addHostTools("look_up").build());
    fake.onAny()
        .callTool("look_up", "A-1")
        .callTool("refund", BROKEN)
        .callTool("refund", BROKEN)
        .answer("Refunded.");

    RunResult<JsonNode> result = run(flow -> help(flow).role("clerk").tools(refund));

    assertThat(result.output()).isEqualTo(json("Refunded."));
    assertThat(told()).containsExactly("A-1 has shipped", "receipt 1", "receipt 2");
    assertThat(keys)
        .hasSize(2)
        .doesNotHaveDuplicates()
        .containsExactlyElementsOf(result.toolCalls().stream().skip(1).map(ToolCall::key).toList());
    assertThat(fake.requests().getFirst().hostTools())
        .map(spec -> spec.description() + " " + spec.schema().path("required").size())
        .containsExactly("Pays money back. 3", "Finds an order. 1");
  }

  @Test
  protected void whatGoesWrongGoesBackToTheAgent() {
    builder.toolPolicy(
        call ->
            Optional.of("not that order")
                .filter(why -> call.input().path("order").asText().equals("B-2")));
    Action<String, String> flood =
        Action.of("flood", String.class, String.class, (unused, context) -> "x".repeat(3_000_000))
            .withDescription("Says much.");
    Refund large = new Refund("A-1", 2_000, "");
    fake.onAny()
        .callTool("wire", BROKEN)
        .callTool("refund", Map.of("order", 7))
        .answer(new ToolRequest("", "refund", json("{not json")))
        .callTool("refund", new Refund("B-2", 1, ""))
        .callTool("refund", large)
        .callTool("refund", large)
        .callTool("flood", "")
        .answer("Sorry.");

    RunResult<JsonNode> result = run(flow -> help(flow).tools(refund, flood));

    assertThat(result.succeeded()).isTrue();
    assertThat(outcomes(result))
        .containsExactly(
            "wire REFUSED",
            "refund REFUSED",
            "refund REFUSED",
            "refund FAILED",
            "refund FAILED",
            "refund FAILED",
            "flood DONE");
    assertThat(told().get(0)).contains("no such tool", "refund, flood");
    assertThat(told().get(1)).contains("order", "cents");
    assertThat(told().get(3)).contains("not that order");
    assertThat(told().get(4)).contains("the bank is closed");
    assertThat(told().get(6)).hasSizeLessThan(51_000).contains("characters left out");
    assertThat(paid).isEmpty();
    assertThat(keys)
        .as("a second try carries the key of the first")
        .containsExactly(keys.getFirst(), keys.getFirst());
  }

  @Test
  protected void turnsAreBounded() {
    fake.onAny().callTool("look_up", "A-1");

    RunResult<JsonNode> result = run(flow -> help(flow).tools(lookUp).maxTurns(3));

    assertThat(failures(result)).containsExactly("help AGENT");
    assertThat(result.failures().getFirst().message()).contains("3 turns", "maxTurns");
    assertThat(result.toolCalls()).hasSize(3);
  }

  @Test
  protected void neitherARepairNorACriticsRetryRefundsAgain() {
    fake.onStep("help")
        .callTool("refund", BROKEN)
        .answer("no number")
        .callTool("refund", BROKEN)
        .answer(1)
        .callTool("refund", BROKEN)
        .callTool("look_up", "A-1")
        .answer(2);
    fake.onRole("critic").reject("Too low.").accept();

    RunResult<JsonNode> result =
        run(
            flow ->
                flow.agent("help", Integer.class)
                    .prompt("Help.")
                    .tools(refund, lookUp)
                    .critic(Critic.agent("It is right.")));

    assertThat(result.output()).isEqualTo(json(2));
    assertThat(paid).containsExactly(BROKEN);
    assertThat(outcomes(result))
        .containsExactly("refund DONE", "refund REUSED", "refund REUSED", "look_up DONE");
    assertThat(fake.requests().get(2).prompt())
        .contains("already been made", "It came broken.", "receipt 1");
  }

  @Test
  protected void aRetryInOtherWordsIsPutToAPerson() {
    fake.onStep("help")
        .callTool("refund", BROKEN)
        .answer("Rude.")
        .callTool("refund", REWORDED)
        .answer("Kind.");
    fake.onRole("critic").reject("Rude.").accept();

    Question question =
        run(flow -> help(flow).tools(refund).critic(Critic.agent("It is kind.")))
            .questions()
            .getFirst();

    assertThat(question.shown())
        .containsExactly(
            Map.entry("arguments", json(REWORDED)), Map.entry("earlier arguments", json(BROKEN)));
    assertThat(backend.answer(question, Reply.requestChanges("ada", "Once is enough.")).output())
        .isEqualTo(json("Kind."));
    assertThat(paid).containsExactly(BROKEN);
  }

  @Test
  protected void aLaterRoundIsAskedAboutOnlyIfItsCallIsMuchTheSame() {
    Refund other = new Refund("C-3", 500, "It came broken.");
    fake.onAny()
        .callTool("refund", BROKEN)
        .answer("1")
        .callTool("refund", other)
        .answer("2")
        .callTool("refund", REWORDED)
        .answer("3");

    RunResult<JsonNode> result =
        run(
            flow ->
                flow.loop(
                        "rounds",
                        Ref.of(""),
                        (Flow round, Ref<String> last) -> help(round).tools(refund))
                    .maxRounds(3));

    assertThat(paid).containsExactly(BROKEN, other);
    assertThat(result.questions())
        .singleElement()
        .matches(question -> question.step().equals("rounds#3/help"));
  }

  @Test
  protected void anApprovalCoversOneCallWithTheArgumentsShown() {
    Refund more = new Refund("A-1", 900, "And more.");
    fake.onAny().callTool("refund", BROKEN).callTool("refund", more).answer("Partly.");

    Question first = run(flow -> help(flow).tools(refund.withApproval())).questions().getFirst();
    assertThat(first.shown()).isEqualTo(Map.of("arguments", json(BROKEN)));
    assertThat(paid).isEmpty();
    Question second = backend.answer(first, Reply.approve("ada")).questions().getFirst();
    assertThat(second.shown()).isEqualTo(Map.of("arguments", json(more)));

    assertThat(backend.answer(second, Reply.requestChanges("ada", "Too much.")).output())
        .isEqualTo(json("Partly."));
    assertThat(paid).containsExactly(BROKEN);
    assertThat(told().getLast()).contains("refused", "Too much.");
    assertThat(fake.requests()).hasSize(3);
  }

  @Test
  protected void nobodyIsAskedAboutACallThatTheHostRefuses() {
    builder.tool(refund.withApproval()).toolPolicy(call -> Optional.of("too much"));
    fake.onAny().callTool("refund", BROKEN).answer("Sorry.");

    RunResult<JsonNode> result =
        run(
            flow -> {
              help(flow).tools("refund");
              return flow.tool("pay", "refund", Ref.of(BROKEN), Shape.of(String.class));
            });

    assertThat(told()).singleElement().asString().contains("too much");
    assertThat(failures(result)).containsExactly("pay TASK");
    assertThat(result.failures().getFirst().message()).contains("too much");
    assertThat(paid).isEmpty();
  }

  @Test
  protected void theHostHasItsSayAgainAfterAnApproval() {
    AtomicBoolean frozen = new AtomicBoolean();
    builder.toolPolicy(call -> Optional.of("frozen").filter(why -> frozen.get()));
    fake.onAny().callTool("refund", BROKEN).answer("Sorry.");

    Question question = run(flow -> help(flow).tools(refund.withApproval())).questions().getFirst();
    assertThat(paid).isEmpty();
    frozen.set(true);

    assertThat(outcomes(backend.answer(question, Reply.approve("ada"))))
        .containsExactly("refund FAILED");
    assertThat(paid).isEmpty();
  }

  @Test
  protected void theSameCallTwiceInOneTurnIsMadeOnce() {
    Refund other = new Refund("C-3", 500, "It came broken.");
    fake.onAny()
        .answer(
            AgentResult.builder()
                .toolRequests(
                    Stream.of(BROKEN, other, BROKEN)
                        .map(input -> new ToolRequest("", "refund", json(input)))
                        .toList())
                .build())
        .answer("Refunded.");

    assertThat(outcomes(run(flow -> help(flow).tools(refund))))
        .containsExactly("refund DONE", "refund DONE", "refund REUSED");
    assertThat(paid).containsExactly(BROKEN, other);
  }

  @Test
  protected void aTryAfterAnExceptionKeepsItsKeyInOtherWordsAndInALaterStep() {
    Refund large = new Refund("A-1", 2_000, "It came broken.");
    fake.onStep("help")
        .callTool("refund", large)
        .callTool("refund", new Refund("A-1", 2_000, "It was damaged."))
        .callTool("refund", BROKEN)
        .answer("Partly.");
    fake.onStep("again").callTool("refund", large).answer("Sorry.");

    run(
        flow -> {
          help(flow).tools(refund);
          return flow.agent("again").prompt("Try again.").tools(refund);
        });

    assertThat(keys).map(keys.getFirst()::equals).containsExactly(true, true, false, true);
  }

  @Test
  protected void aTaskThatItsCriticSendsBackIsApprovedAgain() {
    fake.onRole("critic").reject("No receipt.").accept();

    Question first =
        run(flow ->
                flow.task("pay", refund.asRepeatable().withApproval(), Ref.of(BROKEN))
                    .critic(Critic.agent("It has a receipt.")))
            .questions()
            .getFirst();
    Question second = backend.answer(first, Reply.approve("ada")).questions().getFirst();
    assertThat(paid).hasSize(1);

    assertThat(backend.answer(second, Reply.approve("ada")).output()).isEqualTo(json("receipt 2"));
  }

  @Test
  protected void aStepCannotGoRoundAnActionsApproval() {
    Question question =
        run(flow -> flow.task("pay", refund.withApproval(), Ref.of(BROKEN))).questions().getFirst();

    assertThat(failures(backend.answer(question, Reply.requestChanges("ada", "No."))))
        .containsExactly("pay NOT_APPROVED");
    assertThat(paid).isEmpty();
  }

  @Test
  protected void aProgramThatMustWaitGetsItsResultWhenItStartsAgain() {
    builder.runtime(
        new Program(
            (request, context) ->
                context.callTool(new ToolRequest("", "refund", json(BROKEN))).text()
                    + " | "
                    + context
                        .callTool(new ToolRequest("", "look_up", json(Map.of("value", "A-1"))))
                        .text()));

    Question question =
        run(flow -> help(flow).route(Route.to("program")).tools(refund.withApproval(), lookUp))
            .questions()
            .getFirst();

    assertThat(backend.answer(question, Reply.approve("ada")).output().asText())
        .isEqualTo("receipt 1 | A-1 has shipped");
    assertThat(paid).containsExactly(BROKEN);
  }

  @Test
  protected void whatCannotWorkIsRefusedAtTheStart() {
    builder.runtime(new FakeAgentRuntime("plain", Set.of(Capability.READ_ONLY)));

    assertThatThrownBy(
            () ->
                run(
                    flow -> {
                      flow.agent("a").prompt("A.").route(Route.to("plain")).tools(lookUp);
                      flow.agent("b").prompt("B.").readOnly().tools(lookUp, refund);
                      flow.agent("c").prompt("C.").tools("missing");
                      flow.agent("d").prompt("D.").tools(refund.withDescription(" "));
                      flow.agent("e")
                          .prompt("E.")
                          .role(Role.named("shy").addDeniedTools("refund").build())
                          .tools(refund);
                      return flow.agent("f")
                          .prompt("F.")
                          .tools(
                              Action.of("look up", String.class, (order, context) -> {})
                                  .withDescription("Finds."));
                    }))
        .hasMessageContainingAll(
            "needs [TOOLS]",
            "read-only, but its tool 'refund'",
            "no tool 'missing'",
            "no description",
            "is denied the tool",
            "no tool named 'look up'")
        .hasMessageNotContaining("its tool 'look_up'");
    assertThat(fake.requests()).isEmpty();
  }

  private interface Code {
    String run(AgentRequest request, AgentContext context) throws InterruptedException;
  }

  /** An agent that runs on by itself, and has no sessions. */
  private record Program(Code code) implements AgentRuntime {
    @Override
    public String name() {
      return "program";
    }

    @Override
    public Set<Capability> capabilities() {
      return Set.of(Capability.TOOLS);
    }

    @Override
    public AgentResult call(AgentRequest request, AgentContext context)
        throws InterruptedException {
      return AgentResult.ofText(code.run(request, context));
    }
  }
}
