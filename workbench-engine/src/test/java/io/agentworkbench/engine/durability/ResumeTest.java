package io.agentworkbench.engine.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ResumeTest extends Sessions {
  private static final Workflow<String, String> ABC = chain("a", "b", "c");

  @Test
  void aFinishedRunIsResumedWithoutACall() {
    run(ABC);
    agents.drain();

    assertThat(resume(ABC).output()).isEqualTo("done");
    assertThat(agents.drain()).isEmpty();
  }

  @Test
  void ofAHundredItemsOnlyTheEditedOneRunsAgainAndIsListedFirst() {
    run(Hundred.workflow("none"));
    assertThat(agents.drain()).hasSize(302);
    List<RunEvent> before = store().read(RUN, 0);
    Workflow<String, String> edited = Hundred.workflow("i42");

    List<String> preview =
        session(workbench -> workbench.previewResume(edited, RUN, ResumeOptions.defaults()));

    assertThat(preview).containsExactly("items[i42]/write@1", "items[i42]/check@1", "after@1");
    assertThat(store().read(RUN, 0)).isEqualTo(before);
    assertThat(resume(edited).succeeded()).isTrue();
    assertThat(agents.drainSteps())
        .containsExactly("items[i42]/write", "items[i42]/check", "after");
    assertThat(store().read(RUN, before.size()))
        .map(RunEvent::event)
        .anyMatch(
            event -> event instanceof Event.RunResumed resumed && resumed.rerun().equals(preview));
  }

  @Test
  void keyedItemsKeepTheirWorkWhenTheyMoveOrOthersJoin() {
    run(items("x", "y"));
    agents.drain();

    resume(items("z", "y", "x"));

    assertThat(agents.drainSteps()).containsExactly("items[z]/work", "after");
  }

  @Test
  void workThatAnEditRetiredStaysRetiredAfterACrash() throws IOException {
    Workflow<String, String> edited = chain("a edited", "b", "c");
    run(ABC);
    resume(edited);
    crashDuring("b");
    agents.drain();

    resume(edited);

    assertThat(agents.drainSteps()).containsExactly("b", "c");
  }

  @Test
  void undoingAnEditAfterACrashDoesNotReviveTheOldResults() throws IOException {
    run(ABC);
    resume(chain("a", "b edited", "c"));
    crashDuring("b");
    agents.drain();

    resume(ABC);

    assertThat(agents.drainSteps()).containsExactly("b", "c");
  }

  @Test
  void anInsertedStepRetiresWhatFollowsIt() {
    run(ABC);
    agents.drain();

    resume(chain("a", "new", "b", "c"));

    assertThat(agents.drainSteps()).containsExactly("new", "b", "c");
  }

  @Test
  void onlyTheFailedItemsAreRetried() {
    failAt("items[y]/work");
    assertThat(run(items("x", "y", "z")).status()).isEqualTo(RunStatus.FAILED);
    String failedKey =
        agents.drain().stream()
            .filter(r -> r.step().contains("[y]"))
            .findAny()
            .orElseThrow()
            .idempotencyKey();
    failAt();

    assertThat(resume(items("x", "y", "z")).succeeded()).isTrue();

    List<AgentRequest> retried = agents.drain();
    assertThat(retried).map(AgentRequest::step).containsExactly("items[y]/work", "after");
    assertThat(retried.getFirst().idempotencyKey()).isNotEqualTo(failedKey);
  }

  @Test
  void aToleratedFailureIsRetriedOnlyOnRequest() {
    Workflow<String, String> tolerant =
        workflow(
            flow -> {
              flow.agent("before").prompt("Begin.");
              flow.attempt("try", body -> body.agent("risky").prompt("Try."));
              return flow.agent("after").prompt("End.");
            });
    failAt("try/risky", "after");
    run(tolerant);
    agents.drain();
    failAt();

    assertThat(resume(tolerant).failures()).singleElement().matches(Failure::tolerated);
    assertThat(agents.drainSteps()).containsExactly("after");

    assertThat(resume(tolerant, ResumeOptions.defaults().retryingFailed()).succeeded()).isTrue();
    assertThat(agents.drainSteps()).containsExactly("try/risky", "after");
  }

  @Test
  void aStepThatItsCriticRefusedGetsOneMoreAttempt() {
    Workflow<String, String> picky =
        workflow(
            flow ->
                flow.agent("write")
                    .prompt("Write.")
                    .critic(Critic.check("not good", (String text) -> text.equals("good"))));
    assertThat(run(picky).status()).isEqualTo(RunStatus.FAILED);
    assertThat(agents.drain()).hasSize(2);
    behaviour = (request, context) -> "good";

    assertThat(resume(picky).output()).isEqualTo("good");
    assertThat(agents.drain())
        .singleElement()
        .matches(request -> request.prompt().contains("not good"));
  }

  @Test
  void aFatalFaultIsMendedAndResumed() {
    behaviour =
        (request, context) -> {
          if (request.step().equals("b")) {
            throw new AgentException(AgentException.Kind.FATAL, "log in first");
          }
          return "done";
        };
    assertThat(run(ABC).failures()).singleElement().asString().contains("log in first");
    agents.drain();
    failAt();

    assertThat(resume(ABC).succeeded()).isTrue();
    assertThat(agents.drainSteps()).containsExactly("b", "c");
  }

  @Test
  void fromForcesAStepAndWhatFollowsOnceOnly() {
    Workflow<String, String> items = items("x", "y");
    run(items);
    agents.drain();
    ResumeOptions fromY = ResumeOptions.defaults().from("items[y]/work");

    List<String> preview = session(workbench -> workbench.previewResume(items, RUN, fromY));
    assertThat(preview).containsExactlyInAnyOrder("items[y]/work@1", "after@1");
    resume(items, fromY);
    assertThat(agents.drainSteps()).containsExactly("items[y]/work", "after");

    resume(items, ResumeOptions.defaults().from("work"));
    assertThat(agents.drainSteps())
        .containsExactlyInAnyOrder("items[x]/work", "items[y]/work", "after");

    resume(items);
    assertThat(agents.drain()).isEmpty();
  }

  @Test
  void fromAGateKeepsTheWorkBeforeItEvenIfThatHasBeenRerun() {
    Workflow<String, String> gated =
        workflow(
            flow -> {
              flow.group("work", f -> f.agent("a").prompt("Work."));
              flow.gate("gate").require("holds", Ref.of(true));
              return flow.agent("b").prompt("Go on.");
            });
    run(gated);
    resume(gated, ResumeOptions.defaults().from("a"));
    agents.drain();

    resume(gated, ResumeOptions.defaults().from("gate"));

    assertThat(agents.drainSteps()).containsExactly("b");
  }

  @Test
  void theFailureOfAFunctionReadsTheSameInEveryPass() {
    Workflow<String, String> explained =
        workflow(
            flow -> {
              var parsed = flow.attempt("parse", f -> Ref.of("many").map(Integer::valueOf));
              return flow.agent("explain").prompt("Explain.").with("outcome", parsed);
            });

    assertThat(run(explained).failures().getFirst().detail()).contains("Integer.valueOf");
    List<String> lost =
        session(workbench -> workbench.previewResume(explained, RUN, ResumeOptions.defaults()));
    assertThat(lost).isEmpty();
  }

  @Test
  void anItemThatFailFastNeverStartedHasNoSayWhenTheRunGoesOn() {
    failAt("try/each[0]/work");
    Workflow<String, String> workflow =
        workflow(
            flow -> {
              flow.attempt(
                  "try",
                  f ->
                      f.pipeline(
                              "each",
                              Ref.of(List.of(true, false)),
                              (item, valid) -> {
                                item.gate("valid").require("it is valid", valid);
                                return item.agent("work").prompt("Work.");
                              })
                          .concurrency(1)
                          .failFast());
              flow.approval("go-on");
              return Ref.of("done");
            });
    assertThat(run(workflow).status()).isEqualTo(RunStatus.WAITING);

    assertThat(approve(workflow).status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(agents.drainSteps()).containsExactly("try/each[0]/work");
  }

  @Test
  void fromAnUnknownStepListsTheStepsAndChangesNothing() {
    run(ABC);
    List<RunEvent> before = store().read(RUN, 0);

    assertThatThrownBy(() -> resume(ABC, ResumeOptions.defaults().from("d")))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageContainingAll("'d'", "a, b");
    assertThat(store().read(RUN, 0)).isEqualTo(before);
    assertThat(store().held(RUN)).isFalse();
  }

  @Test
  void spendCarriesOverUntilTheLimitIsRaised() {
    Limits two = Limits.builder().maxCostUsd(new BigDecimal("0.02")).build();
    RunResult<String> stopped = session(workbench -> workbench.run(ABC, "", NAMED.withLimits(two)));
    assertThat(stopped.failures()).singleElement().matches(f -> f.kind() == Failure.Kind.LIMIT);
    assertThat(agents.drainSteps()).containsExactly("a", "b");

    assertThat(resume(ABC).status()).isEqualTo(RunStatus.FAILED);
    assertThat(agents.drain()).isEmpty();

    Limits three = Limits.builder().maxCostUsd(new BigDecimal("0.03")).build();
    RunResult<String> raised = resume(ABC, ResumeOptions.defaults().withLimits(three));
    assertThat(raised.succeeded()).isTrue();
    assertThat(agents.drainSteps()).containsExactly("c");
    assertThat(raised.spend().costUsd()).isEqualByComparingTo("0.03");
    assertThat(raised.spend().tokens()).isEqualTo(30);
  }

  @Test
  void retiredWorkStillCountsAsSpent() {
    run(ABC);

    assertThat(resume(ABC, ResumeOptions.defaults().from("b")).spend().calls()).isEqualTo(5);
  }

  @Test
  void aTaskRunsAgainWhenItsVersionChanges() {
    AtomicInteger runs = new AtomicInteger();
    Action<String, String> action =
        Action.of(
            "count", String.class, String.class, (in, context) -> "run " + runs.incrementAndGet());
    run(workflow(flow -> flow.task("count", action, Ref.of(""))));

    assertThat(resume(workflow(flow -> flow.task("count", action, Ref.of("")))).output())
        .isEqualTo("run 1");
    var changed = workflow(flow -> flow.task("count", action.withVersion("2"), Ref.of("")));
    assertThat(resume(changed).status()).isEqualTo(RunStatus.WAITING);
    assertThat(approve(changed).output()).isEqualTo(Shape.toJson("run 2"));
  }

  @Test
  void valuesMeanTheSameLiveAndFromTheJournal() {
    record Odd(
        double large,
        double zero,
        float third,
        long small,
        BigDecimal exact,
        JsonNode bytes,
        Optional<String> none,
        String text) {}
    Odd odd =
        new Odd(
            1e10,
            -0.0,
            1f / 3,
            5,
            new BigDecimal("1.50"),
            Shape.toJson(new byte[] {1, -1}),
            Optional.empty(),
            "\ud800");
    Action<String, JsonNode> make =
        Action.of("make", Shape.of(String.class), Shape.json(), (in, context) -> Shape.toJson(odd));
    Workflow<String, String> workflow =
        workflow(
            flow -> {
              Ref<JsonNode> value = flow.task("make", make, Ref.of(""));
              return flow.agent("use").prompt("Use.").with("value", value);
            });
    run(workflow);
    assertThat(agents.drain()).hasSize(1);

    assertThat(resume(workflow).succeeded()).isTrue();
    assertThat(agents.drain()).isEmpty();
  }

  @Test
  void anotherWorkflowCannotResumeTheRun() {
    run(ABC);
    Workflow<String, String> other =
        Workflow.define(
            "other", String.class, String.class, (flow, in) -> flow.agent("a").prompt("a"));

    assertThatThrownBy(() -> resume(other))
        .isInstanceOf(WorkbenchException.class)
        .hasMessageContainingAll("test", "other");
  }

  private static Workflow<String, String> items(String... keys) {
    return workflow(
        flow -> {
          flow.pipeline(
                  "items",
                  Ref.of(List.of(keys)),
                  (each, key) -> each.agent("work").prompt("Work.").with("key", key))
              .key(key -> key);
          return flow.agent("after").prompt("End.");
        });
  }
}
