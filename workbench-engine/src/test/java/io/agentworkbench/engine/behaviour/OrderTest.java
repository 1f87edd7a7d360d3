package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Body;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

public class OrderTest extends Behaviour {
  @Test
  protected void stepsRunInTheOrderWrittenEvenWithoutDataBetweenThem() {
    fake.onAny().answerWith(AgentRequest::step);
    RunResult<JsonNode> result =
        run(
            flow -> {
              flow.agent("a").prompt("A");
              flow.phase("Later");
              flow.group("g", inner -> inner.agent("b").prompt("B"));
              return flow.agent("c").prompt("C");
            });
    assertThat(steps()).containsExactly("a", "g/b", "c");
    assertThat(result.output()).isEqualTo(json("c"));
    assertThat(result.succeeded()).isTrue();
  }

  @Test
  protected void forksOverlapAndTheNextStepWaitsForAll() {
    CountDownLatch both = new CountDownLatch(2);
    fake.onStep("work")
        .answerWith(
            request -> {
              both.countDown();
              both.await();
              return request.schema().isPresent() ? 7 : "text";
            });
    fake.onStep("after").answerWith(request -> request.data().get("sum").asText());
    RunResult<JsonNode> result =
        run(
            flow -> {
              Parallel parallel = flow.parallel("both");
              Ref<String> text = parallel.fork("left", f -> f.agent("work").prompt("L"));
              Ref<Integer> number =
                  parallel.fork("right", f -> f.agent("work", Integer.class).prompt("R"));
              return flow.agent("after")
                  .prompt("Go.")
                  .with("sum", text.zip(number, (a, b) -> a + b));
            });
    assertThat(result.output()).isEqualTo(json("text7"));
  }

  @Test
  protected void aPipelineHasNoBarrierBetweenStagesAndKeepsInputOrder() {
    CountDownLatch fastItemDone = new CountDownLatch(1);
    fake.onStep("items[slow]/first")
        .answerWith(
            request -> {
              fastItemDone.await();
              return "slow";
            });
    fake.onStep("first").answer("fast");
    fake.onStep("second")
        .answerWith(
            request -> {
              fastItemDone.countDown();
              return request.data().get("first").asText() + "!";
            });
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.<String, String>pipeline(
                        "items",
                        items("slow", "fast"),
                        (each, item) -> {
                          Ref<String> first = each.agent("first").prompt("1");
                          return each.agent("second").prompt("2").with("first", first);
                        })
                    .key(item -> item));
    assertThat(result.output()).isEqualTo(json(List.of("slow!", "fast!")));
  }

  @Test
  protected void anEmptyPipelineGivesAnEmptyList() {
    assertThat(
            run(flow -> flow.pipeline("none", items(), (each, item) -> each.agent("a").prompt("A")))
                .output())
        .isEqualTo(json(List.of()));
  }

  @Test
  protected void duplicateKeysFailBeforeAnyItemStarts() {
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.<String, String>pipeline(
                        "items", items("a", "b", "a"), (each, item) -> each.agent("a").prompt("A"))
                    .key(item -> item));
    assertThat(result.failures().getFirst().message()).contains("two items have the key 'a'");
    assertThat(fake.requests()).isEmpty();
  }

  @Test
  protected void keysThatLookLikePathsStayApart() {
    fake.onAny().answerWith(request -> request.data().get("item").asText());
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.<String, String>pipeline(
                        "items",
                        items("a]/x", "a%5D/x", "简#1@2"),
                        (each, item) -> each.agent("x").prompt("X").with("item", item))
                    .key(item -> item));
    assertThat(result.output()).isEqualTo(json(List.of("a]/x", "a%5D/x", "简#1@2")));
    assertThat(steps())
        .doesNotHaveDuplicates()
        .allMatch(step -> StepPaths.plain(step).equals("items/x"));
  }

  @Test
  protected void conditionsRunOnlyTheChosenScope() {
    fake.onAny().answerWith(AgentRequest::step);
    RunResult<JsonNode> result =
        run(
            flow -> {
              Ref<Optional<String>> skipped =
                  flow.when("no", Ref.of(false), f -> f.agent("a").prompt("A"));
              Ref<String> two =
                  flow.branch(
                      "two",
                      skipped.map(Optional::isPresent),
                      f -> f.agent("a").prompt("A"),
                      f -> f.agent("b").prompt("B"));
              Ref<String> many =
                  flow.branch(
                      "many",
                      Ref.of(2),
                      Map.<Integer, Body<String>>of(
                          1, f -> Ref.of("one"), 2, f -> f.agent("c").prompt("C")));
              return Ref.all(List.of(two, many));
            });
    assertThat(result.output()).isEqualTo(json(List.of("two#otherwise/b", "many#2/c")));
    assertThat(steps()).hasSize(2);
  }

  @Test
  protected void aLoopTestsBeforeEachRoundAndCarriesState() {
    fake.onAny().answerWith(request -> request.data().get("n").asInt() + 1);
    Stage<Integer, Integer> increment =
        (round, n) -> round.agent("add", Integer.class).prompt("Add one.").with("n", n);
    RunResult<JsonNode> result =
        run(
            flow -> {
              Ref<Integer> none =
                  flow.loop("done", Ref.of(5), increment).until(n -> n == 5).maxRounds(0);
              return flow.loop("count", none, increment)
                  .until(n -> n == 7)
                  .maxRounds(none.map(n -> 2));
            });
    assertThat(result.output()).isEqualTo(json(7));
    assertThat(steps()).containsExactly("count#1/add", "count#2/add");
  }

  @Test
  protected void aCalledWorkflowRunsUnderTheCallersPath() {
    fake.onAny().answerWith(request -> request.data().get("in").asText() + "+");
    Workflow<String, String> child =
        Workflow.define(
            "child",
            String.class,
            String.class,
            (flow, in) -> flow.agent("a").prompt("A").with("in", in));
    RunResult<JsonNode> result =
        run(
            flow -> {
              Ref<String> once = flow.call("fixed", child, Ref.of("x"));
              return flow.call("computed", once.map(unused -> child), once);
            });
    assertThat(result.output()).isEqualTo(json("x++"));
    assertThat(steps()).containsExactly("fixed/a", "computed/a");
  }
}
