package io.agentworkbench.engine.internal.interpreter;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.workspace.ChangeDescription;
import io.agentworkbench.workspace.Destination;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a run has to say about a change that goes to a branch.
 *
 * @param goal empty if the run's input is no text and has no such field
 * @param issue the number of the issue that it resolves
 * @param evidence what the checks and gates found, a line each
 * @param failures those that the run has tolerated
 */
public record Submission(
    Destination destination,
    String goal,
    Optional<String> issue,
    ChangeDescription description,
    List<String> evidence,
    List<String> failures) {
  static Submission of(RunResult<?> run, ChangeDescription description, List<Failure> tolerated) {
    JsonNode goal = run.input().isTextual() ? run.input() : run.input().path("goal");
    Stream<String> rules =
        run.gates().stream()
            .flatMap(gate -> gate.rules().stream())
            .filter(rule -> rule.judgement().applies())
            .map(Submission::line)
            .distinct();
    return new Submission(
        run.destination(),
        goal.isTextual() ? goal.asText() : "",
        Optional.ofNullable(run.labels().get(RunResult.ISSUE)).filter(it -> it.matches("\\d+")),
        description,
        Stream.concat(run.evidence().stream(), rules).toList(),
        tolerated.stream().map(Failure::message).toList());
  }

  private static String line(GateResult.Rule rule) {
    return "%s: %s".formatted(PlainText.words(rule.judgement().status()), rule.name());
  }
}
