package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Judgement;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.engine.internal.ledger.CallBook;
import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.engine.internal.schema.Answers;
import io.agentworkbench.engine.internal.schema.Fingerprint;
import io.agentworkbench.engine.internal.schema.Schemas;
import io.agentworkbench.internal.dsl.ExprRef;
import io.agentworkbench.internal.graph.CriticOp;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Limits;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One agent step: attempts, repairs of invalid answers, and critics. */
final class AgentRun {
  private static final int FEEDBACK_SIZE = 32 * 1024;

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

  /** A call, and its valid answer unless it failed. */
  private record Answer(Object value, Event.CallFinished call) {}

  private final Site site;
  private final Op.Agent op;
  private final Limits limits;

  AgentRun(Site site, Op.Agent op) {
    this.site = site;
    this.op = op;
    limits = site.pass.limits;
  }

  Object run() {
    Brief first = brief();
    AgentCalls calls = calls();
    Brief brief = first;
    for (int attempt = 1; ; attempt++) {
      String id = site.path + "@" + attempt;
      Answer answer = ask(calls, id, brief, op.output(), null);
      if (answer.call.failure().isPresent()) {
        throw site.pass.stop(answer.call.failure().get());
      }
      requireFiles(first, answer);
      Judgement verdict = criticize(id, first, answer);
      if (verdict.passed()) {
        site.frame.set(op.callSlot(), answer.call.agent().orElseThrow());
        return answer.value;
      }
      brief = retry(first, attempt, answer, verdict.evidence());
    }
  }

  private AgentCalls calls() {
    return new AgentCalls(
        site,
        op.route(),
        op.continuing() == null ? null : site.<AgentCall>value(op.continuing()),
        site.list(op.familyOtherThan()),
        !op.keepAfterEdits(),
        op.timeout());
  }

  /** The brief for the attempt after a rejected one, if there may be one. */
  private Brief retry(Brief first, int attempt, Answer answer, String reason) {
    int retries =
        op.retries() != null
            ? op.retries()
            : Math.min(limits.stepRetries(), limits.maxStepRetries());
    boolean stepHasMore = attempt <= retries;
    if (!retried(answer.call, true, reason, () -> stepHasMore && site.pass.budget.takeRetry())) {
      throw site.stop(
          Failure.Kind.REJECTED,
          "attempt "
              + attempt
              + " was rejected, and the "
              + (stepHasMore ? "run" : "step")
              + " has no retries left: "
              + Texts.clip(reason, 2_000),
          Answers.text(answer.call.value()));
    }
    return first.with(feedback(true, answer.call, reason));
  }

  private Brief brief() {
    Preflight.retriesProblem(op, limits)
        .ifPresent(
            problem -> {
              throw site.stop(Failure.Kind.LIMIT, problem);
            });
    String prompt = site.pass.outputs.shown(site.<String>value(op.prompt()));
    if (prompt.isBlank()) {
      throw site.stop(Failure.Kind.DEFINITION, "the computed prompt is empty.");
    }
    if (op.prompt() instanceof Expr.Apply && ExprRef.isJoinedInto(prompt)) {
      throw site.stop(Failure.Kind.DEFINITION, ExprRef.JOINED);
    }
    Optional<Role> role = Optional.ofNullable(op.role()).map(site.pass.roster::role);
    Preflight.roleProblem(op, role)
        .ifPresent(
            problem -> {
              throw site.stop(Failure.Kind.FATAL, problem);
            });
    return new Brief(
        role,
        prompt,
        site.data(op.data()),
        schema(op.output()),
        op.readOnly() || role.filter(Role::readOnly).isPresent(),
        op.mayWrite() == null ? null : site.list(op.mayWrite()),
        site.list(op.mayRun()),
        site.list(op.produces()),
        op.producesIf() != null,
        site.list(op.images()),
        site.list(op.skills()),
        false,
        Optional.empty());
  }

  private static Optional<JsonNode> schema(Shape<?> shape) {
    return Answers.isText(shape) ? Optional.empty() : Optional.of(Schemas.of(shape).json());
  }

  /**
   * Asks until the answer is valid. What the journal says of an answer stands, whatever reading it
   * today would give.
   *
   * @param judged for a critic, the call whose answer it judges
   */
  private Answer ask(
      AgentCalls calls, String id, Brief first, Shape<?> shape, @Nullable String judged) {
    Brief brief = first;
    for (int repairs = 0; ; repairs++) {
      String attempt = repairs == 0 ? id : id + "." + repairs;
      Event.CallFinished call =
          calls.obtain(
              attempt,
              brief,
              earlier ->
                  rejection(attempt) != null
                      || Keeping.readable(earlier, raw -> Answers.read(shape, raw)));
      if (call.failure().isPresent()) {
        return new Answer(Interpreter.NOTHING, call);
      }
      Event.AttemptRejected decided = rejection(attempt);
      String errors;
      try {
        if (decided == null || decided.byCritic() || !decided.retried()) {
          return new Answer(Answers.read(shape, call.value()), call);
        }
        errors = decided.reason();
      } catch (IllegalArgumentException invalid) {
        errors = String.valueOf(invalid.getMessage());
      }
      if (decided == null && judged != null && rejection(judged) != null) {
        return new Answer(Json.tree(Map.of("pass", false, "reason", errors)), call);
      }
      brief = repair(first, repairs, call, errors);
    }
  }

  private Event.@Nullable AttemptRejected rejection(String call) {
    return site.pass.ledger.calls().rejection(call, site.strand.after);
  }

  /** The brief that sends an invalid answer back, if it may be once more. */
  private Brief repair(Brief first, int repairs, Event.CallFinished call, String errors) {
    if (!retried(call, false, errors, () -> repairs < limits.answerRepairs())) {
      throw site.stop(
          Failure.Kind.INVALID_ANSWER,
          (first.judges() ? "its critic gave no readable verdict in " : "no valid answer in ")
              + (repairs + 1)
              + (repairs == 0 ? " try: " : " tries: ")
              + Texts.clip(errors, 2_000),
          Answers.text(call.value()));
    }
    // The critic's reason must outlive a malformed answer to it.
    String reason =
        first
            .feedback()
            .map(
                earlier ->
                    errors + "\n\nThe attempt before it was rejected because: " + earlier.reason())
            .orElse(errors);
    return first.with(feedback(false, call, reason));
  }

  private void requireFiles(Brief brief, Answer answer) {
    Predicate<Object> due = op.producesIf();
    if (due == null
        || site.pass.ledger.start().dryRun()
        || !site.guard(() -> due.test(answer.value))) {
      return;
    }
    List<String> missing =
        brief.produces().stream()
            .filter(
                path ->
                    !site.pass
                        .ledger
                        .deliverables()
                        .delivered(site.path)
                        .contains(site.guard(() -> ArtifactPaths.normalize(path))))
            .toList();
    if (!missing.isEmpty()) {
      throw site.pass.stop(ArtifactPaths.undelivered(site.path, missing));
    }
  }

  private static Brief.Feedback feedback(boolean byCritic, Event.CallFinished call, String reason) {
    return new Brief.Feedback(
        byCritic,
        Texts.clip(Answers.text(call.value()), FEEDBACK_SIZE),
        Texts.clip(reason, FEEDBACK_SIZE));
  }

  /**
   * Whether the step goes on after a rejection. The decision is recorded, as items race for
   * retries.
   */
  private boolean retried(
      Event.CallFinished call, boolean byCritic, String reason, BooleanSupplier grant) {
    CallBook book = site.pass.ledger.calls();
    Event.AttemptRejected decided = book.rejection(call.call(), site.strand.after);
    if (decided != null) {
      return decided.retried();
    }
    site.goLive();
    boolean granted = grant.getAsBoolean() || book.reopened(call.call());
    site.pass.effects.record(
        new Event.AttemptRejected(call.call(), site.path, byCritic, Texts.detail(reason), granted));
    return granted;
  }

  private Judgement criticize(String attempt, Brief request, Answer answer) {
    for (int i = 0; i < op.critics().size(); i++) {
      String id = attempt + "-critic" + (i == 0 ? "" : i + 1);
      Judgement verdict =
          switch (op.critics().get(i)) {
            case CriticOp.Judge judge ->
                ControlSteps.judge(
                    () -> judge.judge().apply(answer.value, site.frame.evaluate(judge.input())));
            case CriticOp.Command command ->
                byCommand(id, WorkSteps.arguments(site, command.input()));
            case CriticOp.Agent agent -> byAgent(id, agent, request, answer);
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
            new Effect.Command(arguments, true),
            new Call.Terms(
                new Call.Access(List.of(), false, !op.keepAfterEdits()),
                List.of(),
                false,
                op.timeout()));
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

  private Judgement byAgent(String id, CriticOp.Agent critic, Brief request, Answer answer) {
    Map<String, JsonNode> data = new LinkedHashMap<>();
    data.put("criteria", site.json(critic.input()));
    data.put("request", TextNode.valueOf(request.prompt()));
    request.data().forEach((label, value) -> data.put("request: " + label, value));
    data.put("answer", TextNode.valueOf(Answers.text(answer.call.value())));
    Brief brief =
        new Brief(
            Optional.of(site.pass.roster.role(critic.role())),
            CRITIC_PROMPT,
            data,
            schema(VERDICT),
            true,
            null,
            List.of(),
            List.of(),
            false,
            List.of(),
            List.of(),
            true,
            Optional.empty());
    AgentCalls calls =
        new AgentCalls(site, Route.any(), null, List.of(), !op.keepAfterEdits(), op.timeout());
    Answer given = ask(calls, id, brief, VERDICT, answer.call.call());
    if (!(given.value instanceof JsonNode verdict)) {
      return failed(given.call);
    }
    return new Judgement(
        verdict.path("pass").asBoolean() ? Judgement.Status.PASS : Judgement.Status.FAIL,
        verdict.path("reason").asText());
  }

  private static Judgement failed(Event.CallFinished critic) {
    return Judgement.unchecked("The critic failed: " + critic.failure().orElseThrow().message());
  }
}
