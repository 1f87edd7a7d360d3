package io.agentworkbench.templates.report;

import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Stage;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import io.agentworkbench.testing.FakeRule;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** An engine with scripted agents and a fake clock, and runs to report on. */
final class Runs implements AutoCloseable {
  record Review(String summary, List<String> blockers) {}

  final FakeAgentRuntime agents = new FakeAgentRuntime();
  final FakeClock clock = new FakeClock();
  final Workbench workbench;
  private volatile String activity = "Reading the code";

  /** The scripted agents, with a line of activity and of standard error in each call. */
  private final class Talkative implements AgentRuntime {
    @Override
    public String name() {
      return agents.name();
    }

    @Override
    public Set<Capability> capabilities() {
      return agents.capabilities();
    }

    @Override
    public AgentResult call(AgentRequest request, AgentContext context)
        throws InterruptedException {
      context.activity(activity);
      context.stderr(activity);
      return agents.call(request, context);
    }
  }

  Runs(Consumer<WorkbenchBuilder> settings) {
    WorkbenchBuilder builder =
        Workbench.builder().runtime(new Talkative()).clock(clock).store(RunStores.inMemory());
    settings.accept(builder);
    workbench = builder.build();
  }

  Runs() {
    this(builder -> {});
  }

  static Workflow<String, String> workflow(Stage<String, String> body) {
    return Workflow.define("ship", String.class, String.class, body);
  }

  /** An answer that takes this long on the fake clock. */
  FakeRule.Responder after(int seconds, Object answer) {
    return request -> {
      clock.advance(Duration.ofSeconds(seconds));
      return answer;
    };
  }

  String page(String id) {
    return RunReport.of(workbench.result(id), workbench.events(id, 0))
        .changes(() -> workbench.changes(id))
        .artifacts(path -> workbench.artifact(id, path))
        .html();
  }

  String pageOf(Stage<String, String> body) {
    return page(workbench.run(workflow(body), "Add a two-factor switch").runId());
  }

  /** A plan with a discarded attempt, a build, a review, a gate and an approval, which waits. */
  static Ref<String> ship(Flow flow, Ref<String> goal) {
    flow.phase("Plan");
    Ref<String> plan =
        flow.agent("plan")
            .role("planner")
            .prompt("Split the goal into tasks.")
            .with("goal", goal)
            .critic(Critic.check("A plan names its tests.", text -> text.contains("test")));
    flow.phase("Build");
    flow.agent("implement").role("implementer").prompt("Implement it.").with("plan", plan);
    Ref<Review> review = flow.agent("review", Review.class).role("reviewer").prompt("Review it.");
    flow.phase("Accept");
    flow.artifact("plan.md", plan);
    flow.gate("quality").require("no blockers", review, it -> it.blockers().isEmpty());
    flow.approval("sign").question("Ship it?").showing(review);
    return plan;
  }

  /** Scripts the agents of {@link #ship}. The reviewer reports no usage. */
  Runs shipping(String... blockers) {
    Usage usage = Usage.tokens(12_000, 800).withCost(new BigDecimal("0.25"));
    agents
        .onStep("plan")
        .using(usage)
        .answerWith(after(20, "Just do it."))
        .answerWith(after(40, "# Plan\n\nAdd the switch, and a **test** for it."));
    agents.onStep("implement").using(usage).answerWith(after(180, "Added the switch."));
    agents
        .onStep("review")
        .using(Usage.unknown())
        .answerWith(after(60, new Review("Read the diff.", List.of(blockers))));
    return this;
  }

  /** A run of this many agent steps, which share one long piece of data. Item 77 fails. */
  String many(int steps) {
    agents.onStep("files[77]/check").fail("It broke.");
    agents.onAny().answerWith(request -> after(1, "Saw " + request.step()).respond(request));
    List<Integer> items = IntStream.range(0, steps).boxed().toList();
    return workbench
        .run(
            workflow(
                (flow, rules) -> {
                  flow.phase("Check");
                  flow.pipeline(
                      "files",
                      Ref.of(items),
                      (each, item) ->
                          each.agent("check")
                              .prompt("Check.")
                              .with("rules", rules)
                              .with("n", item));
                  return rules;
                }),
            "A rule. ".repeat(2_000) + "The last rule.",
            RunOptions.defaults().withLimits(Limits.builder().maxAgentCalls(steps).build()))
        .runId();
  }

  /** A run that has this text wherever an agent, a person or a workflow can put one. */
  String saying(String text, String document) {
    activity = text;
    agents.onStep("say").asModel(text).answer(text);
    agents.onStep("fail").fail(text);
    Workflow<String, String> workflow =
        workflow(
            (flow, goal) -> {
              flow.phase(text);
              Ref<String> said = flow.agent("say").prompt(text).with("goal", goal);
              flow.pipeline(
                      "items",
                      Ref.of(List.of(text)),
                      (each, item) -> each.attempt("try", it -> it.agent("fail").prompt("Go.")))
                  .key(item -> item);
              flow.artifact("notes.md", Ref.of(document));
              flow.artifact("page.html", said);
              flow.artifact(
                  "<b>.svg",
                  Ref.of("<svg xmlns='http://www.w3.org/2000/svg'>" + document + "</svg>"));
              flow.notify("tell", said);
              flow.approval("sign").question(text).showing(said.map(it -> Map.of(it, it)));
              return said;
            });
    RunResult<String> run = workbench.run(workflow, text);
    workbench.answer(
        run.runId(), run.questions().getFirst().id(), Reply.requestChanges(text, text));
    return workbench.resume(workflow, run.runId()).await().runId();
  }

  @Override
  public void close() {
    workbench.close();
  }
}
