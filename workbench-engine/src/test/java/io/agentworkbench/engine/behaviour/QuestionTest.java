package io.agentworkbench.engine.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;

public class QuestionTest extends Behaviour {
  @Test
  protected void aNestedQuestionParksItsBranchOnlyAndIsAskedOnce() {
    fake.onAny().answerWith(AgentRequest::step);
    RunResult<JsonNode> waiting =
        run(
            flow ->
                flow.pipeline(
                        "items",
                        items("ask", "go"),
                        (each, item) -> {
                          each.agent("before").prompt("Before.");
                          Ref<Optional<String>> name =
                              each.when(
                                  "unsure",
                                  item.map("ask"::equals),
                                  f -> f.ask("name", "Which name?"));
                          each.agent("after").prompt("After.");
                          return name.map(found -> found.orElse("none"));
                        })
                    .concurrency(1));
    assertThat(waiting.status()).isEqualTo(RunStatus.WAITING);
    assertThat(steps()).containsExactly("items[0]/before", "items[1]/before", "items[1]/after");

    RunResult<JsonNode> done =
        backend.answer(waiting.questions().getFirst(), Reply.value("dev", "otter"));
    assertThat(done.output()).isEqualTo(json(List.of("otter", "none")));
    assertThat(steps()).hasSize(4).doesNotHaveDuplicates();
    assertThat(done.replies())
        .singleElement()
        .satisfies(replied -> assertThat(replied.reply().by()).isEqualTo("dev"));
    assertThat(backend.events(done.runId()))
        .map(RunEvent::event)
        .filteredOn(Event.QuestionAsked.class::isInstance)
        .hasSize(1);
  }

  @Test
  protected void aRefusalThatNothingActsOnBlocksEvenIfItIsReturnedOrSaved() {
    Workflow<String, Reply> child =
        Workflow.define(
            "child",
            String.class,
            Reply.class,
            (flow, in) ->
                flow.when("w", Ref.of(true), f -> f.approval("ok")).map(Optional::orElseThrow));
    RunResult<JsonNode> waiting =
        run(
            flow -> {
              flow.artifact("reply.json", flow.call("child", child, Ref.of("x")));
              return flow.agent("ship").prompt("Ship.");
            });
    RunResult<JsonNode> result =
        backend.answer(waiting.questions().getFirst(), Reply.requestChanges("dev", "Rename it."));
    assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
    assertThat(result.failures().getFirst())
        .hasToString("child/w/ok: dev wants changes: Rename it.");
  }

  @Test
  protected void aReplyThatIsActedOnIsAValueAndEachRoundHasItsOwnQuestion() {
    RunResult<JsonNode> first =
        run(
            flow ->
                flow.loop(
                        "review",
                        Ref.of(false),
                        (round, approved) -> round.approval("ok").mayRefuse().map(Reply::approved))
                    .until(approved -> approved)
                    .maxRounds(3));
    RunResult<JsonNode> second =
        backend.answer(first.questions().getFirst(), Reply.requestClarification("dev", "Why?"));
    assertThat(second.questions())
        .singleElement()
        .satisfies(
            question -> assertThat(question.id()).isNotEqualTo(first.questions().getFirst().id()));
    assertThatThrownBy(() -> backend.answer(first.questions().getFirst(), Reply.approve("late")))
        .hasMessageContaining("already answered by dev");
    assertThat(backend.answer(second.questions().getFirst(), Reply.approve("dev")).output())
        .isEqualTo(json(true));
  }

  @Test
  protected void aReplyOfTheWrongKindOrShapeIsRefused() {
    Question number =
        run(flow -> flow.ask("n", Ref.of("How many?"), Shape.of(Integer.class)))
            .questions()
            .getFirst();
    assertThatThrownBy(() -> backend.answer(number, Reply.value("dev", "many")))
        .hasMessageContaining("integer");
    assertThatThrownBy(() -> backend.answer(number, Reply.approve("dev")))
        .hasMessageContaining("wants a value");
    assertThat(backend.answer(number, Reply.value("dev", 3)).output()).isEqualTo(json(3));

    Question approval = run(flow -> flow.approval("ok")).questions().getFirst();
    assertThatThrownBy(() -> backend.answer(approval, Reply.value("dev", "approved")))
        .hasMessageContaining("wants an approval");
    Reply kindless = Shape.of(Reply.class).fromJson(json(Map.of("by", "dev")));
    assertThatThrownBy(() -> backend.answer(approval, kindless))
        .hasMessageContaining("wants an approval");
  }

  @Test
  protected void siblingsThatFailFastCancelledAreNotPaidForAgainAfterAReply() {
    CountDownLatch hanging = new CountDownLatch(1);
    fake.onStep("items[0]/work")
        .answerWith(
            request -> {
              hanging.countDown();
              return new LinkedBlockingQueue<>().take();
            });
    fake.onAny()
        .answerWith(
            request -> {
              hanging.await();
              throw new AgentException(AgentException.Kind.CALL, "no luck");
            });
    RunResult<JsonNode> waiting =
        run(
            flow -> {
              flow.attempt(
                  "try",
                  f ->
                      f.pipeline(
                              "items",
                              items("a", "b"),
                              (each, item) -> each.agent("work").prompt("Work."))
                          .failFast());
              return flow.ask("next", "What now?");
            });
    RunResult<JsonNode> done =
        backend.answer(waiting.questions().getFirst(), Reply.value("dev", "stop"));
    assertThat(failures(done)).containsExactly("try/items[1]/work AGENT*", "try/items ITEMS*");
    assertThat(steps()).hasSize(2);
  }
}
