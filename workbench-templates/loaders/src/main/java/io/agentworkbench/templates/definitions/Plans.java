package io.agentworkbench.templates.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Limits;
import io.agentworkbench.templates.definitions.internal.yaml.PlanLanguage;
import io.agentworkbench.templates.internal.text.Texts;
import java.util.HashMap;
import java.util.Map;

/**
 * Has a model draft a workflow for a goal, and runs it once a person has confirmed it. A plan has
 * no command, script or call steps, and runs under the limits of the run that drafted it.
 * Immutable.
 *
 * <p>Errors in a draft go back to the planner twice at most. A plan also has no command critics and
 * no inputs, and cannot ask for more retries than the host allows.
 */
public final class Plans {
  /** The artifact that holds the plan, from before it is confirmed. It is a workflow file. */
  public static final String ARTIFACT = "plan.yaml";

  private static final int REPAIRS = 2;
  private static final Shape<JsonNode> DRAFT = Shape.json("{\"type\": \"object\"}");

  private final Map<String, String> tools;
  private final int maxRetries;

  private Plans(Map<String, String> tools, int maxRetries) {
    this.maxRetries = maxRetries;
    this.tools = Map.copyOf(tools);
  }

  /** Plans that use no tools. */
  public static Plans create() {
    return new Plans(Map.of(), Limits.defaults().maxStepRetries());
  }

  /** Holds drafts to the limits of a host that has changed them, before anyone is asked. */
  public Plans withLimits(Limits limits) {
    return new Plans(tools, limits.maxStepRetries());
  }

  /**
   * Offers plans a tool, which the host must also register with the engine.
   *
   * @param description for the model: what it does, takes and gives
   * @throws WorkbenchException if the tool is {@linkplain Action#privileged privileged}
   */
  public Plans withTool(Action<?, ?> tool, String description) {
    if (tool.privileged()) {
      throw new WorkbenchException(
          "The tool '" + tool.name() + "' runs code or workflows, so a plan cannot be offered it.");
    }
    Map<String, String> more = new HashMap<>(tools);
    more.put(tool.name(), description);
    return new Plans(more, maxRetries);
  }

  /**
   * The workflow {@code plan}, from the goal to the output of the plan. A read-only agent in the
   * role "planner" drafts it, and gets the errors of an invalid draft back twice at most.
   */
  public Workflow<String, JsonNode> workflow() {
    PlanLanguage language = new PlanLanguage(tools.keySet(), maxRetries);
    return Workflow.<String, JsonNode>define(
            "plan",
            Shape.of(String.class),
            Shape.json(),
            (flow, goal) -> {
              Ref<String> plan =
                  flow.agent("draft", DRAFT)
                      .role("planner")
                      .readOnly()
                      .keepAfterEdits()
                      .prompt(Texts.bundled().prompt("plan/draft"))
                      .with("tools", tools)
                      .with("goal", goal)
                      .critic(Critic.judge(language::judge))
                      .retries(Math.min(REPAIRS, maxRetries))
                      .map(PlanLanguage::yaml);
              flow.artifact(ARTIFACT, plan);
              flow.approval("confirm").question("Run this plan?").showing("plan", plan);
              return flow.call("run", plan.map(language::compile), Ref.of(Shape.toJson(Map.of())));
            })
        .withDescription("Have a model draft a workflow, and run it once you confirm it.");
  }
}
