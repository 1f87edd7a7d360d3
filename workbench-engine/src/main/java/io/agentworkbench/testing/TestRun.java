package io.agentworkbench.testing;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Spend;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.testing.internal.Calls;
import io.agentworkbench.testing.internal.RunOutcome;
import io.agentworkbench.testing.internal.RunTree;
import io.agentworkbench.testing.internal.Spans;
import io.agentworkbench.testing.internal.Wording;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One finished run of a {@link Scenario}. Its assertions chain, and throw an {@link AssertionError}
 * that shows the run as a tree. Steps are named by id or {@linkplain
 * io.agentworkbench.engine.ResumeOptions#from path}, and a name that the workflow cannot have
 * fails. Immutable.
 */
public final class TestRun<O> {
  private final RunOutcome<O> played;
  private final Supplier<Spans> spans;

  TestRun(RunOutcome<O> played) {
    this.played = played;
    spans = Suppliers.memoize(() -> new Spans(played.events()));
  }

  /** The run as a host would see it. */
  public RunResult<O> result() {
    return played.result();
  }

  /** Whether it reached its end. */
  public boolean completed() {
    return result().status() == RunStatus.COMPLETED;
  }

  /** The workflow's value. It asserts that the run completed. */
  public O output() {
    return assertStatus(RunStatus.COMPLETED).result().output();
  }

  /** Its journal. */
  public List<RunEvent> events() {
    return played.events();
  }

  /** How long it took on the scenario's clock. */
  public Duration elapsed() {
    return played.elapsed();
  }

  /** What the agent of a step was asked, every attempt included and its critics left out. */
  public List<AgentRequest> requests(String step) {
    known(step, StepKind.AGENT);
    return played.requests().stream()
        .filter(request -> !request.forCritic() && StepPaths.matches(request.step(), step))
        .toList();
  }

  /**
   * What the calls of a step gave, in order: an agent's answers that fit the type, rejected ones
   * included, a command's {@link CommandResult}s, a person's {@link Reply}s or an action's outputs.
   * It fails if the step gave valid values, and none of this type.
   */
  public <T> List<T> answers(String step, Class<T> type) {
    known(step);
    return Calls.values(played, step, type);
  }

  /** What a task or tool was given, each time that it ran. */
  public <T> List<T> inputs(String step, Class<T> type) {
    known(step, StepKind.TASK, StepKind.TOOL);
    return Calls.inputs(played, step, type);
  }

  /** The calls that agents made of a tool, in order, also those that were refused or failed. */
  public List<ToolCall> toolCalls(String tool) {
    return result().toolCalls().stream().filter(call -> call.tool().equals(tool)).toList();
  }

  /**
   * Asserts that agents had a tool run to its end once for each of these inputs, in this order, and
   * no more.
   */
  public TestRun<O> assertToolCalls(String tool, Object... inputs) {
    check(
        played.requests().stream()
            .flatMap(request -> request.hostTools().stream())
            .anyMatch(spec -> spec.name().equals(tool)),
        "No agent was given a tool '%s'.",
        tool);
    List<JsonNode> wanted =
        Stream.of(inputs)
            .map(Shape::toJson)
            .<JsonNode>map(json -> json.isObject() ? json : Json.object().set("value", json))
            .toList();
    List<JsonNode> actual =
        toolCalls(tool).stream()
            .filter(call -> call.status() == ToolCall.Status.DONE)
            .map(ToolCall::input)
            .toList();
    return check(
        Fingerprint.of(wanted).equals(Fingerprint.of(actual)),
        "Expected '%s' to run with %s, but it ran with %s.",
        tool,
        wanted,
        actual);
  }

  /** The text of an artifact. It asserts that there is one. */
  public String artifact(String path) {
    return text(played.artifacts(), "artifact", path);
  }

  /** The text of a file as the run left it. It asserts that its workspace has one. */
  public String file(String path) {
    return text(
        played
            .files()
            .orElseThrow(
                () ->
                    failure("The scenario has no workspace. Give it one with workspace(folder).")),
        "file",
        path);
  }

  /** Asserts how it ended or rests. */
  public TestRun<O> assertStatus(RunStatus status) {
    return check(
        result().status() == status,
        "Expected the run to be %s, but it is %s.",
        status,
        result().status());
  }

  /** Asserts that it completed and nothing failed on the way, not even a tolerated step. */
  public TestRun<O> assertSucceeded() {
    return assertStatus(RunStatus.COMPLETED)
        .check(
            result().succeeded(),
            "Expected no failure, but the run tolerated %s.",
            Wording.count(result().failures().size(), "failure"));
  }

  /** Asserts that it completed with a value whose JSON is that of {@code expected}. */
  public TestRun<O> assertOutput(O expected) {
    JsonNode wanted = Shape.toJson(requireNonNull(expected));
    JsonNode actual = Shape.toJson(requireNonNull(output()));
    return check(
        wanted.toString().equals(actual.toString()),
        "The output is not as expected.\n%s",
        Wording.diff("expected", Json.text(wanted), "actual", Json.text(actual)));
  }

  /** Asserts a failure or block of this kind at the step, tolerated or not. */
  public TestRun<O> assertFailure(String step, Failure.Kind kind) {
    known(step);
    List<String> kinds =
        result().failures().stream()
            .filter(failure -> StepPaths.matches(failure.step(), step))
            .map(failure -> failure.kind().name())
            .toList();
    return check(
        kinds.contains(kind.name()),
        "Expected a failure of the kind %s at '%s', but it has %s.",
        kind,
        step,
        listed(kinds));
  }

  /**
   * Asserts how often a step began, over all items and rounds. A step's retries are one run of it.
   */
  public TestRun<O> assertRan(String step, int times) {
    known(step);
    int actual = spans.get().of(step).size();
    return check(
        actual == times,
        "Expected '%s' to run %s, but it ran %s.",
        step,
        Wording.count(times, "time"),
        Wording.count(actual, "time"));
  }

  /**
   * Asserts that these steps ran, each beginning after the one before had ended. Others may come
   * between, and a name may repeat. The order is sought within one item or fork, unless a name has
   * brackets to say which: {@code assertOrder("tasks[a]/review", "tasks[b]/review")}.
   */
  public TestRun<O> assertOrder(String first, String second, String... more) {
    List<String> names = Lists.asList(first, second, more);
    List<Spans.Span> reached = ran(first);
    for (int i = 1; i < names.size(); i++) {
      String step = names.get(i);
      ran(step);
      reached = spans.get().following(reached, step, (names.get(i - 1) + step).contains("["));
      check(
          !reached.isEmpty(),
          "Expected the order %s, but '%s' did not follow %s.",
          String.join(" > ", names),
          step,
          String.join(" > ", names.subList(0, i)));
    }
    return this;
  }

  /**
   * Asserts that two steps, or two items' runs of one step, had calls in flight at the same time.
   */
  public TestRun<O> assertOverlap(String first, String second) {
    return check(
        overlap(first, second).isPresent(),
        "Expected '%s' and '%s' to overlap, but they never did.",
        first,
        second);
  }

  /** Asserts that both steps ran, and never had calls in flight at the same time. */
  public TestRun<O> assertNoOverlap(String first, String second) {
    Optional<String> overlap = overlap(first, second);
    return check(
        overlap.isEmpty(),
        "Expected '%s' and '%s' not to overlap, but %s did.",
        first,
        second,
        overlap.orElse(""));
  }

  /** Asserts that one of the prompts of a step, data included, holds this text. */
  public TestRun<O> assertPrompt(String step, String text) {
    List<AgentRequest> requests = asked(step);
    return check(
        requests.stream().anyMatch(request -> request.prompt().contains(text)),
        "Expected a prompt of '%s' to hold \"%s\". It had %s, and the last was:\n%s",
        step,
        text,
        Wording.count(requests.size(), "prompt"),
        Wording.quote(requests.getLast().prompt()));
  }

  /** Asserts that the step's agent was called, and that none of its prompts holds this text. */
  public TestRun<O> assertPromptLacks(String step, String text) {
    for (AgentRequest request : asked(step)) {
      check(
          !request.prompt().contains(text),
          "Expected no prompt of '%s' to hold \"%s\", but that of %s does:\n%s",
          step,
          text,
          request.step(),
          Wording.quote(request.prompt()));
    }
    return this;
  }

  /** Asserts that a gate was reached, and opened each time. */
  public TestRun<O> assertGateOpen(String gate) {
    Set<String> failed = failedRules(gate);
    return check(
        failed.isEmpty(),
        "Expected the gate '%s' to open, but it was closed by: %s.",
        gate,
        listed(failed));
  }

  /** Asserts that a gate closed and, if any rules are named, that just those did not pass. */
  public TestRun<O> assertGateClosed(String gate, String... rules) {
    Set<String> failed = failedRules(gate);
    return check(!failed.isEmpty(), "Expected the gate '%s' to close, but it opened.", gate)
        .check(
            rules.length == 0 || failed.equals(Set.copyOf(List.of(rules))),
            "Expected the gate '%s' to be closed by: %s. It was closed by: %s.",
            gate,
            listed(List.of(rules)),
            listed(failed));
  }

  /** Asserts that there is such an artifact, and that it holds each of these texts. */
  public TestRun<O> assertArtifact(String path, String... texts) {
    String content = artifact(path);
    for (String text : texts) {
      check(
          content.contains(text),
          "Expected the artifact '%s' to hold \"%s\", but it is:\n%s",
          path,
          text,
          Wording.quote(content));
    }
    return this;
  }

  /** Asserts the number of agent calls, with retries, critics and failed ones. */
  public TestRun<O> assertAgentCalls(long calls) {
    long actual = result().spend().calls();
    return check(
        actual == calls,
        "Expected %s, but there were %d.",
        Wording.count(calls, "agent call"),
        actual);
  }

  /** Asserts a cap on input and output tokens together. Unknown usage does not pass. */
  public TestRun<O> assertTokensAtMost(long tokens) {
    Spend spend = result().spend();
    return check(
            spend.tokens() <= tokens,
            "Expected at most %s, but the run used %d.",
            Wording.count(tokens, "token"),
            spend.tokens())
        .check(
            spend.callsWithoutTokens() == 0,
            "The tokens are unknown, since %s reported none.",
            Wording.count(spend.callsWithoutTokens(), "call"));
  }

  /** Asserts a cap on the cost. An unknown cost does not pass. */
  public TestRun<O> assertCostAtMost(double usd) {
    Spend spend = result().spend();
    BigDecimal cap = BigDecimal.valueOf(usd);
    return check(
            spend.costUsd().compareTo(cap) <= 0,
            "Expected a cost of at most $%s, but it was $%s.",
            cap.toPlainString(),
            spend.costUsd().toPlainString())
        .check(
            spend.callsWithoutCost() == 0,
            "The cost is unknown, since %s reported none.",
            Wording.count(spend.callsWithoutCost(), "call"));
  }

  /** Asserts anything else, with the tree in its failure. */
  public TestRun<O> assertThat(String claim, Predicate<TestRun<O>> holds) {
    return check(holds.test(this), "Not so: %s.", claim);
  }

  /** The run as a tree, for people to read. */
  @Override
  public String toString() {
    return RunTree.of(played);
  }

  RunOutcome<O> played() {
    return played;
  }

  private Optional<String> overlap(String first, String second) {
    ran(first);
    ran(second);
    return spans.get().overlap(first, second);
  }

  private List<Spans.Span> ran(String step) {
    known(step);
    List<Spans.Span> runs = spans.get().of(step);
    check(!runs.isEmpty(), "Expected '%s' to run, but it did not.", step);
    return runs;
  }

  private List<AgentRequest> asked(String step) {
    List<AgentRequest> requests = requests(step);
    check(!requests.isEmpty(), "Expected the agent of '%s' to be called, but it was not.", step);
    return requests;
  }

  private Set<String> failedRules(String gate) {
    known(gate, StepKind.GATE);
    List<GateResult> gates =
        result().gates().stream()
            .filter(checked -> StepPaths.matches(checked.step(), gate))
            .toList();
    check(!gates.isEmpty(), "Expected the run to reach the gate '%s', but it did not.", gate);
    return gates.stream()
        .flatMap(checked -> checked.rules().stream())
        .filter(rule -> !rule.judgement().passed())
        .map(GateResult.Rule::name)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private String text(Map<String, String> texts, String what, String path) {
    check(
        texts.containsKey(path),
        "Expected the %s '%s', but the run left %s.",
        what,
        path,
        listed(texts.keySet()));
    return requireNonNull(texts.get(path));
  }

  private void known(String step, StepKind... kinds) {
    played
        .outline()
        .mistake(step, kinds)
        .ifPresent(
            mistake -> {
              throw failure(mistake);
            });
  }

  private static String listed(Collection<String> names) {
    return names.isEmpty() ? "none" : Texts.list(List.copyOf(names));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is no dependency.
  private TestRun<O> check(boolean holds, String format, Object... arguments) {
    if (!holds) {
      throw failure(String.format(Locale.ROOT, format, arguments));
    }
    return this;
  }

  private AssertionError failure(String message) {
    return played.failure(message, null);
  }
}
