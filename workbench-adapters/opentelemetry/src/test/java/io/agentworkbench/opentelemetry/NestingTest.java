package io.agentworkbench.opentelemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Critic;
import io.agentworkbench.Parallel;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.opentelemetry.api.baggage.Baggage;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try") // A scope is only there to be closed.
class NestingTest extends Traced {
  private final Tracer host = openTelemetry.getTracer("host");

  @Test
  void runsHoldPhasesWhichHoldStepsWhichHoldAttempts() throws IOException {
    agents.onStep("plan").answer("vague").answer("clear");
    agents.onAny().answer("done");
    Workflow<String, String> ship =
        define(
            (flow, goal) -> {
              flow.phase("Plan");
              flow.agent("plan")
                  .role("planner")
                  .prompt("Plan.")
                  .critic(Critic.check("Be clear.", "clear"::equals));
              flow.phase("Build");
              flow.pipeline(
                  "tasks",
                  Ref.of(List.of("a")),
                  (each, task) -> each.agent("implement").role("implementer").prompt("Do it."));
              flow.check("tests", "true");
              return goal;
            });

    Span request = host.spanBuilder("POST /ship").startSpan();
    WorkbenchBuilder builder = Workbench.builder().runtime(agents).store(store);
    try (var unused = request.makeCurrent()) {
      Tracing tracing = Tracing.of(openTelemetry);
      try (Workbench workbench = builder.listener(tracing).context(tracing).build()) {
        workbench.run(ship, "Add a two-factor switch");
      }
    }
    request.end();

    assertThat(tree()).startsWith("POST /ship\n  invoke_workflow ship\n    phase Plan\n");
    assertThat(Path.of(System.getProperty("workbench.root"), "docs/tracing.md"))
        .content(UTF_8)
        .contains("```text\n" + tree() + "```");
  }

  @Test
  void itemsThatOverlapEachKeepTheirOwnPhasesAndSteps() {
    Phaser allAtOnce = new Phaser(8);
    agents
        .onAny()
        .answerWith(
            request -> {
              allAtOnce.arriveAndAwaitAdvance();
              return "done";
            });
    List<String> items = List.of("a", "b/c", "d[0]", "e#1", "f@2", "g%", "汉", "h\ni");
    run(
        (flow, goal) -> {
          flow.pipeline(
                  "tasks",
                  Ref.of(items),
                  (each, item) -> {
                    each.phase("Write");
                    each.agent("write").prompt("Write.");
                    each.phase("Review");
                    return each.group("second", in -> in.agent("review").prompt("Review."));
                  })
              .key(item -> item);
          return goal;
        });

    String item =
        """
            phase Write
              agent write
                invoke_agent write
        """;
    String review =
        """
            phase Review
              group second
                agent review
                  invoke_agent review
        """;
    assertThat(tree())
        .isEqualTo("invoke_workflow ship\n  pipeline tasks\n" + item.repeat(8) + review.repeat(8));
    for (SpanData step : spans("agent review")) {
      SpanData group =
          spans("group second").stream()
              .filter(it -> it.getSpanId().equals(step.getParentSpanId()))
              .findAny()
              .orElseThrow();
      assertThat(attribute(step, "workbench.step.path"))
          .isEqualTo(attribute(group, "workbench.step.path") + "/review");
    }
  }

  @Test
  void loopsAndCalledWorkflowsNestLikeAnythingElse() {
    agents.onAny().answer("again").answer("done");
    Workflow<String, String> inner =
        define(
            (flow, goal) ->
                flow.loop("fix", goal, (round, state) -> round.agent("try").prompt("Try."))
                    .until("done"::equals)
                    .maxRounds(3));
    run(
        (flow, goal) -> {
          flow.phase("Build");
          return flow.call("inner", inner, goal);
        });

    assertThat(tree())
        .isEqualTo(
            """
            invoke_workflow ship
              phase Build
                call inner
                  loop fix
                    agent try
                      invoke_agent try
                    agent try
                      invoke_agent try
            """);
  }

  @Test
  void runsAtOnceStayInTheTraceOfWhoeverStartedThemInEveryFork() {
    Phaser allAtOnce = new Phaser(4);
    Map<String, String> seen = new ConcurrentHashMap<>();
    agents
        .onAny()
        .answerWith(
            request -> {
              allAtOnce.arriveAndAwaitAdvance();
              seen.put(
                  request.data().get("id").asText() + request.step(),
                  Baggage.current().getEntryValue("tenant")
                      + Span.current().getSpanContext().getTraceId());
              return "done";
            });
    Workflow<String, String> forks =
        define(
            (flow, goal) -> {
              Parallel both = flow.parallel("both");
              both.fork("left", f -> f.agent("work").prompt("Work.").with("id", goal));
              return both.fork("right", f -> f.agent("work").prompt("Work.").with("id", goal));
            });

    try (Workbench workbench = engine().build()) {
      for (String id : List.of("one", "two")) {
        Span request = host.spanBuilder(id).startSpan();
        Context context = Context.root().with(request);
        try (var unused = context.with(Baggage.builder().put("tenant", id).build()).makeCurrent()) {
          workbench.start(forks, id, RunOptions.defaults().withId(id));
        }
        request.end();
      }
      workbench.await("one");
      workbench.await("two");
    }

    for (String id : List.of("one", "two")) {
      String trace = span(id).getTraceId();
      assertThat(spans())
          .filteredOn(it -> id.equals(attribute(it, "workbench.run.id")))
          .hasSize(6)
          .allMatch(it -> it.getTraceId().equals(trace));
      assertThat(seen)
          .containsEntry(id + "both[left]/work", id + trace)
          .containsEntry(id + "both[right]/work", id + trace);
    }
  }

  @Test
  void everySpanHasTheLabelsThatTheRunWasGiven() {
    agents.onAny().answer("done");
    RunOptions labelled =
        RunOptions.defaults().withLabel("tenant", "acme").withLabel("cli.options", "private");
    try (Workbench workbench = engine().build()) {
      workbench
          .start(define((flow, goal) -> flow.agent("plan").prompt("Plan.")), "goal", labelled)
          .await();
    }

    assertThat(spans())
        .hasSize(3)
        .allSatisfy(
            span ->
                assertThat(attributes(span.getAttributes()))
                    .containsEntry("workbench.label.tenant", "acme")
                    .doesNotContainValue("private"));
  }
}
