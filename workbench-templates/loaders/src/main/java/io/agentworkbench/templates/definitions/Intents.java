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
 *
 * <p>A message matches an example if it is that example, apart from case, spacing, character width
 * and closing punctuation. The example with the most fixed text wins; a tie between intents, or a
 * message of over 2,000 characters, is no match. Otherwise a read-only agent in the role {@code
 * router} chooses an intent or none. A text that it gives for a slot counts only if the message
 * contains it.
 *
 * <p>A slot is a {@code string} (the default), {@code integer}, {@code number}, {@code boolean} or
 * a choice. The workflow starts, with the slots and {@code with} as its inputs. One that takes a
 * single text gets the only slot. Without {@code workflow}, the result is the intent and its slots.
 *
 * <p>No match is an ordinary result: {@code say} lists what it understands and exits with 0. The
 * example's intents step aside once a project has its own.
 */
public final class Intents {
  private final IntentRouter listener;
  private final boolean withModel;
  private final boolean confirmed;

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

  private Intents(IntentRouter listener, boolean withModel, boolean confirmed) {
    this.confirmed = confirmed;
    this.listener = listener;
    this.withModel = withModel;
  }

  /**
   * Listens for these intents.
   *
   * @throws WorkbenchException if two have the same name
   */
  public static Intents of(List<Intent> intents) {
    return new Intents(new IntentRouter(intents), true, false);
  }

  /** Matches by rule alone. Otherwise a read-only agent in the role "router" gets the rest. */
  public Intents withoutModel() {
    return new Intents(listener, false, confirmed);
  }

  /** Has a person approve the workflow and its input first, for messages that a model sends. */
  public Intents withConfirmation() {
    return new Intents(listener, withModel, true);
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
            (flow, message) -> listener.steps(flow, message, withModel, confirmed))
        .withDescription("Start the workflow that a message asks for.");
  }
}
