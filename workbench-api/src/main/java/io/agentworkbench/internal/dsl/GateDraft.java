package io.agentworkbench.internal.dsl;

import io.agentworkbench.CommandResult;
import io.agentworkbench.GateStep;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.internal.graph.Expr;
import io.agentworkbench.internal.graph.Op;
import io.agentworkbench.internal.graph.ResultReads;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.run.GateResult;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The rules of a gate. */
final class GateDraft extends StepDraft<GateResult> implements GateStep {
  private final Map<String, Expr> rules = new LinkedHashMap<>();

  GateDraft(Place place) {
    super(place);
  }

  @Override
  public <T> GateStep require(String rule, Ref<T> value, Predicate<? super T> test) {
    return judge(
        rule,
        value.map(
            found ->
                new Judgement(
                    test.test(found) ? Judgement.Status.PASS : Judgement.Status.FAIL,
                    ResultReads.unnoticed(() -> evidence(found)))));
  }

  @Override
  public GateStep judge(String rule, Ref<Judgement> judgement) {
    labelled(rules, "rule", rule, judgement);
    judged(expr(judgement));
    return this;
  }

  private static String evidence(Object value) {
    return value instanceof CommandResult result
        ? ("`"
                + String.join(" ", result.arguments())
                + "` exited with "
                + result.exitCode()
                + "\n"
                + result.output())
            .strip()
        : Json.text(Json.tree(value));
  }

  @Override
  Op op() {
    if (rules.isEmpty()) {
      problem("the gate has no rules, so it could never close. Add .require(...).");
    }
    return new Op.Gate(ordered(rules));
  }
}
