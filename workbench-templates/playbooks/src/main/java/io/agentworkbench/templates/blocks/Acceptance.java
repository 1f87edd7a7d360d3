package io.agentworkbench.templates.blocks;

import io.agentworkbench.ActionContext;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.blocks.internal.acceptance.Audit;
import io.agentworkbench.templates.blocks.internal.acceptance.LogIn;
import io.agentworkbench.templates.blocks.internal.acceptance.Recipe;
import io.agentworkbench.templates.blocks.internal.acceptance.TesterAnswer;
import io.agentworkbench.templates.blocks.internal.acceptance.Tools;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.workspace.Workspace;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Has an agent work through a checklist in the running product: web pages in Chromium, or a desktop
 * program on a private display. It needs {@code workbench-browser}, and a runtime with tools.
 * Immutable.
 *
 * <p>The engine starts the product in a clean copy, confined as a check is, and stops it when the
 * tester ends. The tester's tools are {@code start}, {@code look}, {@code click}, {@code type},
 * {@code press}, {@code go}, {@code log_in} and {@code report}. Only a call of {@code report}
 * counts, at which the engine takes the screenshot; the tester's answer decides nothing.
 */
public final class Acceptance {
  /** The name of the {@linkplain #workflow workflow}. */
  public static final String NAME = "acceptance";

  /** One line for listings. */
  public static final String DESCRIPTION =
      "Try a checklist in the running product, with screenshots.";

  private static final int MOST_TURNS = 20 * Checklist.MOST_ITEMS;

  private final Recipe recipe;
  private final Consumer<AgentStep<?>> settings;

  private Acceptance(Recipe recipe, Consumer<AgentStep<?>> settings) {
    this.recipe = recipe;
    this.settings = settings;
  }

  /** The stage for this product. Its agent has the role "tester", and 30 minutes for a call. */
  public static Acceptance of(Product product) {
    return new Acceptance(
        product.recipe(),
        agent -> agent.role("tester").prompt(prompt()).timeout(Duration.ofMinutes(30)));
  }

  /** The bundled instructions for the tester. */
  public static String prompt() {
    return Texts.bundled().prompt("blocks/acceptance");
  }

  /**
   * A copy whose tester is briefed otherwise.
   *
   * @param brief gives it its role, its {@linkplain #prompt prompt}, a timeout and any more data
   */
  public Acceptance briefing(Consumer<AgentStep<?>> brief) {
    return new Acceptance(recipe, brief);
  }

  /** The stage alone, which tries the tree as it is and is blocked unless every item passes. */
  public Workflow<Checklist, AcceptanceReport> workflow() {
    return Workflow.define(
            NAME,
            Checklist.class,
            AcceptanceReport.class,
            (flow, checklist) -> {
              flow.blockIf(
                  "empty", checklist, it -> it.items().isEmpty(), "The checklist is empty.");
              Ref<AcceptanceReport> report = run(flow, NAME, checklist);
              flow.gate("accepted")
                  .judge("every item passes", report.map(AcceptanceReport::judgement));
              return report;
            })
        .withDescription(DESCRIPTION);
  }

  /**
   * Has the checklist tried, in a group of steps with this id, and writes the report to {@code
   * .agents/workflow/ID/RUN}. That stops nothing by itself: put it to a gate, or use {@link
   * Repair#accepting}. If the tester meets a log-in, the run waits at the approval "log-in".
   */
  public Ref<AcceptanceReport> run(Flow flow, String id, Ref<Checklist> checklist) {
    return flow.group(
        id,
        stage -> {
          Ref<Audit.Subject> subject =
              checklist.map(it -> new Audit.Subject(id, recipe.describe(), it));
          Ref<Audit.Start> start =
              stage.task("ready", subject, Audit.Start.class, this::ready).repeatable();
          Ref<String> folder = start.map(Audit.Start::folder);
          Ref<Audit.Order> first = tester(stage, checklist, start, false);
          Ref<Audit.Order> last =
              stage.update(
                  "hand-over",
                  first,
                  order -> !order.logIn().isBlank(),
                  (scope, order) -> {
                    LogIn.ask(scope, order.map(Audit.Order::logIn));
                    return tester(scope, checklist, start, true);
                  });
          return stage
              .task("evidence", last, AcceptanceReport.class, Audit::of)
              .check()
              .mayWrite(Workspace.DOCUMENTS)
              .produces(
                  folder.map(it -> List.of(it + "/" + Audit.REPORT, it + "/" + Audit.CHECKLIST)));
        });
  }

  private Audit.Start ready(Audit.Subject subject, ActionContext context) {
    recipe.require();
    return Audit.Start.of(subject, context);
  }

  private Ref<Audit.Order> tester(
      Flow flow, Ref<Checklist> checklist, Ref<Audit.Start> start, boolean hasLogIn) {
    AgentStep<TesterAnswer> agent =
        flow.agent("try", TesterAnswer.class)
            .maxTurns(MOST_TURNS)
            .tools(Tools.of(recipe, hasLogIn))
            .with("product", recipe.describe())
            .with("checklist", checklist);
    settings.accept(agent);
    return checklist.zip(
        start,
        agent.readOnly().answered(),
        (items, place, answer) ->
            new Audit.Order(
                items,
                place,
                answer.call().step(),
                answer.value().summary(),
                answer.value().logIn()));
  }
}
