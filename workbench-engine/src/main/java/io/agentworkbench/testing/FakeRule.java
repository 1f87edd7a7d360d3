package io.agentworkbench.testing;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.ToolRequest;
import io.agentworkbench.testing.internal.ScriptedCalls;
import io.agentworkbench.testing.internal.Wording;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** The answers of a scripted agent, in a {@link Scenario} or a {@link FakeAgentRuntime}. */
public final class FakeRule extends FakePart<FakeRule> {
  /**
   * Computes an answer: a string, a value to send as JSON, a {@link ToolRequest} or a whole {@link
   * AgentResult}.
   */
  @FunctionalInterface
  public interface Responder {
    /** Computes the answer to one request. */
    Object respond(AgentRequest request) throws IOException, InterruptedException;
  }

  private final Predicate<AgentRequest> matches;
  private final ScriptedCalls<AgentRequest, AgentResult> turns = new ScriptedCalls<>();
  private final Map<String, Integer> played = new ConcurrentHashMap<>();
  private volatile Optional<String> model = Optional.empty();
  private volatile Usage usage = Usage.tokens(0, 0).withCost(BigDecimal.ZERO);

  FakeRule(Predicate<AgentRequest> matches) {
    this.matches = matches;
  }

  /** Adds an answer: a string as text, and anything else as JSON. */
  public FakeRule answer(Object answer) {
    return add(
        "answers "
            + Wording.value(
                answer instanceof AgentResult whole
                    ? whole.output().map(JsonNode::toString).orElse(whole.text())
                    : answer),
        request -> answer);
  }

  /** Adds an answer that is computed from the request. */
  public FakeRule answerWith(Responder responder) {
    return add("gives its computed answer", responder);
  }

  /**
   * Adds a turn in which the agent calls one of its Java tools. What is scripted next follows, and
   * finds the result in {@link AgentRequest#turns}.
   *
   * @param input the tool's input, or any other value to send as its arguments
   */
  public FakeRule callTool(String tool, Object input) {
    JsonNode json = Shape.toJson(input);
    ToolRequest call =
        new ToolRequest("", tool, json.isObject() ? json : Json.object().set("value", json));
    return add("calls " + tool + " with " + Wording.value(input), request -> call);
  }

  /** Adds an agent critic's acceptance. */
  public FakeRule accept() {
    return add("accepts", request -> Map.of("reason", "It meets the criteria.", "pass", true));
  }

  /** Adds an agent critic's rejection. */
  public FakeRule reject(String reason) {
    return add(
        "rejects: " + Wording.line(reason), request -> Map.of("reason", reason, "pass", false));
  }

  /** Adds a failure of this call alone. */
  public FakeRule fail(String message) {
    return fail(AgentException.Kind.CALL, message);
  }

  /** Adds a failure of this kind: the call's own, a passing one or a fatal one. */
  public FakeRule fail(AgentException.Kind kind, String message) {
    return add(
        "fails: " + Wording.line(message),
        request -> {
          throw new AgentException(kind, message, usage);
        });
  }

  /** Adds a rate limit, whose service asks to be left alone for that long. */
  public FakeRule rateLimited(Duration retryAfter) {
    return add(
        "is rate-limited for " + Texts.duration(retryAfter),
        request -> {
          throw new AgentException(
                  AgentException.Kind.TRANSIENT, "The rate limit is reached.", usage)
              .withRetryAfter(retryAfter);
        });
  }

  /** The model that all its answers report, such as "gpt-6". By default they report none. */
  public FakeRule asModel(String model) {
    this.model = Optional.of(model);
    return this;
  }

  /** The usage that all its answers report; zero by default. */
  public FakeRule using(Usage usage) {
    this.usage = usage;
    return this;
  }

  private FakeRule add(String description, Responder responder) {
    turns.add(description, Optional.of(request -> result(request, responder.respond(request))));
    return this;
  }

  private AgentResult result(AgentRequest request, Object answer) {
    AgentResult.Builder result =
        AgentResult.builder()
            .model(model)
            .usage(usage)
            .session(request.session().orElse("session of " + request.step()));
    return switch (answer) {
      case AgentResult whole -> whole;
      case ToolRequest call -> result.addToolRequests(call).build();
      case String text -> result.text(text).build();
      case Object value -> result.output(Shape.toJson(value)).build();
    };
  }

  @Override
  ScriptedCalls<AgentRequest, AgentResult> turns() {
    return turns;
  }

  @Override
  FakeRule self() {
    return this;
  }

  boolean matches(AgentRequest request) {
    return turns.size() > 0 && matches.test(request);
  }

  /** Answers outside a scenario, where there is neither a choice nor a clock. */
  AgentResult play(AgentRequest request) throws InterruptedException {
    int earlier =
        turns.size() == 1
            ? 0
            : played.merge(ScriptedCalls.lane(request.step()), 1, Integer::sum) - 1;
    ScriptedCalls.Choice<AgentRequest, AgentResult> choice = turns.after(earlier).getFirst();
    if (!choice.time().isZero()) {
      throw new AgentException(
          AgentException.Kind.FATAL,
          "taking(...) needs the clock of a Scenario. Use one, or hang() with a FakeClock.");
    }
    try {
      choice.edit(request.workspace());
      return choice.act().isPresent()
          ? choice.act().get().play(request)
          : new LinkedBlockingQueue<AgentResult>().take();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
