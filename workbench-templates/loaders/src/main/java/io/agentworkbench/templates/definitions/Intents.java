package io.agentworkbench.templates.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.definitions.internal.plugins.IntentRouter;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns a message into a run: it is matched to an intent by rule first and by a model second, each
 * slot that it leaves empty is asked for, and the intent's workflow starts. Immutable.
 */
public final class Intents {
  private final IntentRouter listener;
  private final boolean withModel;

  /**
   * What came of a message.
   *
   * @param intent empty if none matched, which is no failure
   * @param output of the intent's workflow, or JSON null if none ran
   */
  public record Handled(Optional<String> intent, Map<String, JsonNode> slots, JsonNode output) {
    public Handled {
      slots = Map.copyOf(slots);
    }
  }

  private Intents(IntentRouter listener, boolean withModel) {
    this.listener = listener;
    this.withModel = withModel;
  }

  /**
   * Listens for these intents.
   *
   * @throws WorkbenchException if two have the same name
   */
  public static Intents of(List<Intent> intents) {
    return new Intents(new IntentRouter(intents), true);
  }

  /** Matches by rule alone. Otherwise a read-only agent in the role "router" gets the rest. */
  public Intents withoutModel() {
    return new Intents(listener, false);
  }

  /** The intent that one of its examples gives away. It runs nothing and asks no model. */
  public Optional<Intent> matchByRule(String message) {
    return listener.byRule(message);
  }

  /** The workflow {@code say}, whose input is the message. */
  public Workflow<String, Handled> workflow() {
    return Workflow.define(
            "say",
            String.class,
            Handled.class,
            (flow, message) -> listener.steps(flow, message, withModel))
        .withDescription("Start the workflow that a message asks for.");
  }
}
