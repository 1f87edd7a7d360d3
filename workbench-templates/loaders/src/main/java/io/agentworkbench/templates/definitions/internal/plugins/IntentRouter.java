package io.agentworkbench.templates.definitions.internal.plugins;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.templates.definitions.Intent;
import io.agentworkbench.templates.definitions.Intents;
import io.agentworkbench.templates.definitions.internal.yaml.Inputs;
import io.agentworkbench.templates.definitions.internal.yaml.ValueType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The steps from a message to an intent, its slots and its workflow. */
public final class IntentRouter {
  private static final String PROMPT =
      """
      Decide which of the intents the message asks for. Do not carry it out, and change nothing.
      Answer "none" unless it clearly asks for exactly one of them: no match is a good answer, and a
      guess is not. Under "slots" list only the slots whose value the message states. Copy a text
      exactly as the message has it; write a number in digits and a boolean as true or false.\
      """;

  private final Map<String, IntentFile> intents = new LinkedHashMap<>();

  /** An intent, if there is one, and the slots that the message fills. */
  private record Match(Optional<IntentFile> intent, Map<String, JsonNode> slots) {}

  private static final Match NO_MATCH = new Match(Optional.empty(), Map.of());

  public IntentRouter(List<Intent> all) {
    for (Intent intent : all) {
      if (!(intent instanceof IntentFile file)) {
        throw new WorkbenchException(
            "An Intent must come from a plugin, and '" + intent.name() + "' does not.");
      }
      if (intents.put(file.name(), file) != null) {
        throw new WorkbenchException("Two intents are called '" + file.name() + "'. Rename one.");
      }
    }
  }

  /**
   * The intent whose example the message is. The one with most words wins, and a tie is no match.
   */
  public Optional<Intent> byRule(String message) {
    return rule(message).intent().map(intent -> intent);
  }

  public Ref<Intents.Handled> steps(
      Flow flow, Ref<String> message, boolean withModel, boolean confirmed) {
    Ref<Match> rule = message.map(this::rule);
    Ref<Match> match = rule;
    if (withModel && !intents.isEmpty()) {
      match =
          flow.<Match>when(
                  "model",
                  rule.zip(message, (found, text) -> found.intent().isEmpty() && !text.isBlank()),
                  f -> byModel(f, message))
              .zip(rule, Optional::orElse);
    }
    return flow.call("intent", match.map(found -> follow(found, confirmed)), message);
  }

  private Match rule(String message) {
    Match best = NO_MATCH;
    int weight = 0;
    for (IntentFile intent : intents.values()) {
      for (IntentExample example : intent.ways()) {
        Optional<Map<String, String>> texts = example.match(message);
        if (texts.isPresent() && example.weight() > weight) {
          best = new Match(Optional.of(intent), intent.values(texts.get()));
          weight = example.weight();
        } else if (texts.isPresent()
            && example.weight() == weight
            && !best.intent().equals(Optional.of(intent))) {
          best = NO_MATCH;
        }
      }
    }
    return best;
  }

  private Ref<Match> byModel(Flow flow, Ref<String> message) {
    List<String> names =
        Stream.concat(Stream.of(IntentFile.NONE), intents.keySet().stream()).toList();
    ValueType slot =
        ValueType.fields(
            new TreeMap<>(Map.of("name", ValueType.STRING, "value", ValueType.STRING)));
    ValueType answer =
        ValueType.fields(
            new TreeMap<>(
                Map.of("intent", ValueType.choice(names), "slots", ValueType.listOf(slot))));
    return flow.agent("match", Shape.json(answer.schema()))
        .role("router")
        .readOnly()
        .keepAfterEdits()
        .prompt(PROMPT)
        .with("intents", intents.values().stream().map(IntentRouter::describe).toList())
        .with("message", message)
        .zip(message, this::accept);
  }

  private static JsonNode describe(IntentFile intent) {
    Map<String, Map<String, String>> slots = new HashMap<>();
    intent
        .slots()
        .forEach(
            (name, slot) ->
                slots.put(
                    name, Map.of("type", slot.type().toString(), "question", slot.question())));
    return Shape.toJson(
        Map.of(
            "name",
            intent.name(),
            "description",
            intent.description(),
            "examples",
            intent.examples(),
            "slots",
            slots));
  }

  /** A text that is not in the message is the model's own idea, so its slot is asked for. */
  private Match accept(JsonNode answer, String message) {
    IntentFile intent = intents.get(answer.path("intent").asText());
    if (intent == null) {
      return NO_MATCH;
    }
    Map<String, String> texts = new HashMap<>();
    for (JsonNode given : answer.path("slots")) {
      String name = given.path("name").asText();
      String text = given.path("value").asText().strip();
      IntentFile.Slot slot = intent.slots().get(name);
      boolean freeText =
          slot != null && Set.of(ValueType.STRING, ValueType.ANY).contains(slot.type());
      if (!freeText || message.toLowerCase(Locale.ROOT).contains(text.toLowerCase(Locale.ROOT))) {
        texts.put(name, text);
      }
    }
    return new Match(Optional.of(intent), intent.values(texts));
  }

  /** The workflow that asks for what is missing and then starts the intent's own. */
  private static Workflow<String, Intents.Handled> follow(Match match, boolean confirmed) {
    return Workflow.define(
        match.intent().map(Intent::name).orElse(IntentFile.NONE),
        String.class,
        Intents.Handled.class,
        (flow, message) ->
            match.intent().isEmpty()
                ? Ref.of(new Intents.Handled(Optional.empty(), Map.of(), NullNode.instance))
                : follow(flow, match.intent().get(), match.slots(), confirmed));
  }

  private static Ref<Intents.Handled> follow(
      Flow flow, IntentFile intent, Map<String, JsonNode> known, boolean confirmed) {
    Ref<Map<String, JsonNode>> slots = Ref.of(known);
    for (Map.Entry<String, IntentFile.Slot> slot : intent.slots().entrySet()) {
      String name = slot.getKey();
      if (!known.containsKey(name)) {
        Ref<JsonNode> reply =
            flow.ask(
                "slot:" + name, Ref.of(slot.getValue().question()), shape(slot.getValue().type()));
        slots =
            slots.zip(
                reply,
                (earlier, value) -> {
                  Map<String, JsonNode> all = new TreeMap<>(earlier);
                  all.put(name, value);
                  return all;
                });
      }
    }
    Ref<JsonNode> output = Ref.of(NullNode.instance);
    if (intent.workflow().isPresent()) {
      Workflow<?, ?> workflow = intent.workflow().get();
      Ref<JsonNode> input = slots.map(values -> intent.input(new TreeMap<>(values)));
      if (confirmed) {
        flow.approval("intent:confirm")
            .question("A model's message asks for the workflow '" + workflow.name() + "'. Run it?")
            .showing("input", input);
      }
      output = Inputs.call(flow, workflow.name(), workflow, input);
    }
    return slots.zip(
        output,
        (values, result) -> new Intents.Handled(Optional.of(intent.name()), values, result));
  }

  /** A blank reply would leave the slot as empty as it was. */
  private static Shape<JsonNode> shape(ValueType type) {
    ObjectNode schema = type.schema().deepCopy();
    return Shape.json(type.equals(ValueType.STRING) ? schema.put("minLength", 1) : schema);
  }
}
