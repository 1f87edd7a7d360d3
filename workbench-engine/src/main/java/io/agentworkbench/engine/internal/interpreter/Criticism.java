package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Judgement;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.internal.graph.CriticOp;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The critics of one step, and whether a rejection gets another attempt.
 *
 * @param request what the step was asked, for a critic that is an agent
 * @param given the data that went with the request
 * @param bound whether a verdict is about the tree that it saw
 */
record Criticism(
    Site site,
    Op.Critics critics,
    String request,
    Map<String, JsonNode> given,
    boolean bound,
    @Nullable Duration timeout) {
  private static final String CRITIC_PROMPT =
      """
      You are a critic. Another agent was given the request below and gave the answer below. Judge \
      whether its work meets every one of the criteria. Do not take its word: where the work is in \
      the workspace, look at it. If it falls short, say exactly what is wrong and what would mend \
      it, since your reason is all that the agent will be told.""";

  private static final Shape<JsonNode> VERDICT =
      Shape.json(
          """
      {"type": "object", "additionalProperties": false, "required": ["reason", "pass"], "properties": {
        "reason": {"type": "string", "description": "Why the work does or does not meet the criteria."},
        "pass": {"type": "boolean", "description": "True only if it meets all of them."}}}""");

  /** For steps that preflight could not see, such as a script's. */
  static void requireAllowed(Site site) {
    Optional<String> problem = Preflight.retriesProblem(site.node.op().critics(), site.pass.limits);
    if (problem.isPresent()) {
      throw site.stop(Failure.Kind.LIMIT, problem.get());
    }
  }

  /**
   * Why the attempt was rejected, if it was and there is to be another.
   *
   * @throws Stop if it was rejected and no retry is left
   */
  Optional<String> objection(int attempt, Object value, Event.CallFinished call) {
    Judgement verdict = judge(attempt, value, call);
    if (verdict.passed() || site.strand.madeUp) {
      return Optional.empty();
    }
    Limits limits = site.pass.limits;
    int retries =
        critics.retries() != null
            ? critics.retries()
            : Math.min(limits.stepRetries(), limits.maxStepRetries());
    boolean stepHasMore = attempt <= retries;
    String reason = verdict.evidence();
    if (!new Attempts(site)
        .retried(call, true, reason, () -> stepHasMore && site.pass.budget.takeRetry())) {
      throw site.stop(
          Failure.Kind.REJECTED,
          "attempt "
              + attempt
              + " was rejected, and the "
              + (stepHasMore ? "run" : "step")
              + " has no retries left: "
              + Texts.clip(reason, 2_000),
          text(call));
    }
    return Optional.of(reason);
  }

  private Judgement judge(int attempt, Object value, Event.CallFinished call) {
    for (int i = 0; i < critics.all().size(); i++) {
      String id = site.path + "@" + attempt + "-critic" + (i == 0 ? "" : i + 1);
      Judgement verdict =
          switch (critics.all().get(i)) {
            case CriticOp.Judge judge ->
                ControlSteps.judge(
                    () -> judge.judge().apply(value, site.frame.evaluate(judge.input())));
            case CriticOp.Command command ->
                byCommand(id, WorkSteps.arguments(site, command.input()));
            case CriticOp.Agent agent -> byAgent(id, agent, call);
          };
      if (!verdict.passed()) {
        return verdict;
      }
    }
    return Judgement.pass("");
  }

  private Judgement byCommand(String id, List<String> arguments) {
    Call call =
        site.call(
            id,
            Fingerprint.of("command", arguments),
            new Effect.Command(arguments, true, false),
            new Call.Terms(new Call.Access(List.of(), false, bound), List.of(), false, timeout));
    Event.CallFinished recalled = site.recall(call, WorkSteps.COMMAND_RESULT);
    Event.CallFinished ended = recalled != null ? recalled : site.perform(call);
    if (ended.failure().isPresent()) {
      return failed(ended);
    }
    CommandResult result = WorkSteps.COMMAND_RESULT.fromJson(ended.value());
    return result.succeeded()
        ? Judgement.pass("")
        : Judgement.fail(WorkSteps.summary(result) + "\n" + result.output());
  }

  private Judgement byAgent(String id, CriticOp.Agent critic, Event.CallFinished judged) {
    Map<String, JsonNode> data = new LinkedHashMap<>();
    data.put("criteria", site.json(critic.input()));
    data.put("request", TextNode.valueOf(request));
    given.forEach((label, value) -> data.put("request: " + label, value));
    data.put("answer", TextNode.valueOf(text(judged)));
    Role role = site.pass.roster.role(critic.role());
    Brief brief =
        new Brief(
            Optional.of(role.with(role.skills())),
            CRITIC_PROMPT,
            data,
            Attempts.schema(VERDICT),
            true,
            null,
            List.of(),
            List.of(),
            false,
            List.of(),
            role.skills(),
            true,
            Optional.empty(),
            ToolTerms.NONE);
    AgentCalls calls = new AgentCalls(site, Route.any(), null, List.of(), bound, timeout);
    Attempts.Answer answer =
        new Attempts(site)
            .ask(
                calls,
                Toolbox.of(site, Op.Tools.NONE, brief.role(), true),
                id,
                brief,
                VERDICT,
                judged.call());
    if (!(answer.value() instanceof JsonNode verdict)) {
      return failed(answer.call());
    }
    return new Judgement(
        verdict.path("pass").asBoolean() ? Judgement.Status.PASS : Judgement.Status.FAIL,
        verdict.path("reason").asText());
  }

  private String text(Event.CallFinished call) {
    return call.agent().isPresent()
        ? Answers.text(call.value())
        : Json.text(site.pass.outputs.shown(call.value()));
  }

  private static Judgement failed(Event.CallFinished critic) {
    return Judgement.unchecked("The critic failed: " + critic.failure().orElseThrow().message());
  }
}
