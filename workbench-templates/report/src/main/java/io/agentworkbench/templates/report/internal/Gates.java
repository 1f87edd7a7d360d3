package io.agentworkbench.templates.report.internal;

import static io.agentworkbench.templates.report.internal.Html.tag;

import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Each gate with its rules and their evidence, the closed ones first. */
record Gates(RunResult<?> run, Values values) {
  private static final int UNFOLDED = 3;
  private static final int SHORT_EVIDENCE = 300;

  Optional<Html> section() {
    List<GateResult> gates =
        run.gates().stream().sorted(Comparator.comparing(GateResult::open)).toList();
    List<Html> folds = new ArrayList<>();
    for (GateResult gate : gates) {
      long passed =
          gate.rules().stream()
              .filter(rule -> rule.judgement().passed() && rule.judgement().applies())
              .count();
      long applying = gate.rules().stream().filter(rule -> rule.judgement().applies()).count();
      folds.add(
          Html.fold(
                  List.of(
                      tag("b", StepPaths.display(gate.step())),
                      gate.open() ? Html.pill(Tone.GOOD, "open") : Html.pill(Tone.WARN, "closed"),
                      tag("small", passed + " of " + PlainText.count(applying, "rule"))
                          .add(" passed")),
                  rules(gate))
              .flag("open", folds.size() < UNFOLDED));
    }
    return Lists.section("gates", "Gates", folds);
  }

  /** The rules behind a closed gate's failure. */
  Optional<Html> unmet(Failure failure) {
    return run.gates().stream()
        .filter(gate -> failure.kind() == Failure.Kind.GATE && gate.step().equals(failure.step()))
        .filter(gate -> !gate.open())
        .findFirst()
        .map(gate -> gate.rules().stream().filter(rule -> !rule.judgement().passed()))
        .map(rules -> tag("ul.rules", rules.map(this::rule)));
  }

  Html rules(GateResult gate) {
    return tag("ul.rules", gate.rules().stream().map(this::rule));
  }

  private Html rule(GateResult.Rule rule) {
    String evidence = rule.judgement().evidence().strip();
    Html verdict =
        switch (rule.judgement().status()) {
          case PASS ->
              rule.judgement().applies()
                  ? Html.pill(Tone.GOOD, "passed")
                  : Html.pill(Tone.IDLE, "not needed");
          case FAIL -> Html.pill(Tone.BAD, "failed");
          case UNCHECKED -> Html.pill(Tone.WARN, "not checked");
        };
    return tag(
        "li",
        verdict,
        tag("span", rule.name()),
        evidence.length() <= SHORT_EVIDENCE
            ? tag("span.prose.quiet", evidence)
            : values.text(evidence));
  }
}
