package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Spend;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Tokens and cost by role, model and phase. What was not reported is unknown, not zero. */
record Costs(History history) {
  Optional<Html> section() {
    Spend total = Attempt.spend(history.attempts());
    if (total.calls() == 0) {
      return Optional.empty();
    }
    Html table =
        tag("table.costs")
            .add(group("Role", total, (step, call) -> call.role().orElse("No role")))
            .add(
                group(
                    "Model",
                    total,
                    (step, call) -> call.agent().flatMap(AgentCall::model).orElse("Not reported")))
            .add(group("Phase", total, (step, call) -> Timeline.phase(step)))
            .add(tag("tfoot", row("Total", total, Spend.none())));
    Spend wasted = Attempt.spend(history.attempts().filter(call -> call.rejection.isPresent()));
    List<String> notes = new ArrayList<>();
    if (total.callsWithoutTokens() + total.callsWithoutCost() > 0) {
      notes.add(
          "Tokens were reported by %s and cost by %s of %s. The rest is unknown, so a sum with ≥ is a lower bound."
              .formatted(
                  Formats.number(total.calls() - total.callsWithoutTokens()),
                  Formats.number(total.calls() - total.callsWithoutCost()),
                  PlainText.count(total.calls(), "call")));
    }
    if (wasted.calls() > 0) {
      notes.add(
          "The sums include %s (tokens %s, cost %s)."
              .formatted(
                  PlainText.count(wasted.calls(), "discarded attempt"),
                  Formats.tokens(wasted.tokens(), wasted),
                  Formats.cost(wasted)));
    }
    return Optional.of(
        Html.section("cost", "Tokens and cost")
            .add(notes.stream().map(note -> tag("p.quiet", note)), tag("div.card.wide", table)));
  }

  private Html group(String heading, Spend total, BiFunction<Step, Attempt, String> key) {
    Map<String, Spend> sums = new LinkedHashMap<>();
    for (Step step : history.steps) {
      step.attempts.stream()
          .filter(Attempt::isAgent)
          .forEach(call -> sums.merge(key.apply(step, call), call.spend(), Spend::plus));
    }
    Html group =
        tag(
            "tbody",
            tag(
                "tr.heading",
                Stream.of(heading, "Calls", "Tokens in", "Tokens out", "Cost", "")
                    .map(title -> tag("th", title).with("scope", "col"))));
    sums.forEach((name, sum) -> group.add(row(name, sum, total)));
    return group;
  }

  private static Html row(String name, Spend sum, Spend total) {
    // A share of a total that is partly unknown would be a guess.
    boolean comparable = total.callsWithoutCost() == 0 && total.costUsd().signum() > 0;
    Html share = tag("td.share");
    if (comparable) {
      long percent = Math.round(100 * sum.costUsd().doubleValue() / total.costUsd().doubleValue());
      share.add(tag("i").with("style", "width:" + percent + "%").with("title", percent + "%"));
    }
    return tag(
        "tr",
        tag("th", name).with("scope", "row"),
        tag("td", Formats.number(sum.calls())),
        tag("td", Formats.tokens(sum.inputTokens(), sum)),
        tag("td", Formats.tokens(sum.outputTokens(), sum)),
        tag("td", Formats.cost(sum)),
        share);
  }
}
