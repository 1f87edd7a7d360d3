package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.RaceStep;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sleeps, signals and races. */
final class WaitSteps {
  private static final String NO_TIME =
      "'%s' is not a time with its zone, such as 2030-01-31T09:00:00Z.";

  private WaitSteps() {}

  static Step sleep(StepSource site) {
    Duration duration = site.main().duration().orElse(Duration.ZERO);
    return new Step(
        ValueType.NOTHING,
        (flow, bindings) -> {
          flow.sleep(site.id(), duration);
          return Value.NOTHING.in(bindings);
        });
  }

  static Step sleepUntil(StepSource site) {
    Expression<String> text = Template.text(site.main(), site.names());
    String written = site.main().text().orElse("");
    if (!written.contains("${") && time(written).isEmpty()) {
      site.main().problem(NO_TIME.formatted(written));
    }
    String where = site.main().where();
    Expression<Instant> time =
        text.map(
            given ->
                time(given)
                    .orElseThrow(
                        () -> new WorkbenchException(where + ": " + NO_TIME.formatted(given))));
    return new Step(
        ValueType.NOTHING,
        (flow, bindings) -> {
          flow.sleepUntil(site.id(), time.in(bindings));
          return Value.NOTHING.in(bindings);
        });
  }

  private static Optional<Instant> time(String text) {
    try {
      return Optional.of(ZonedDateTime.parse(text.strip()).toInstant());
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  static Step signal(StepSource site) {
    String name = site.main().text().orElse("");
    if (!name.matches(Names.NAME)) {
      site.main().problem("'" + name + "' cannot name a signal. Use letters, digits, - and _.");
    }
    ValueType type = site.output(ValueType.STRING);
    return new Step(
        type, (flow, bindings) -> flow.signal(site.id(), name, Shape.json(type.schema())));
  }

  static Step race(StepSource site) {
    Map<String, Step> forks = NestingSteps.forks(site);
    if (forks.size() == 1) {
      site.main().problem("a race needs two or more steps. For several in a row, use a group.");
    }
    Map<String, ValueType> fields = new LinkedHashMap<>();
    fields.put("winner", ValueType.choice(List.copyOf(forks.keySet())));
    fields.put("value", ValueType.common(forks.values().stream().map(Step::type).toList()));
    return new Step(
        ValueType.fields(fields),
        (flow, bindings) -> {
          RaceStep<JsonNode> race = flow.race(site.id());
          forks.forEach((id, fork) -> race.fork(id, fork.body(bindings)));
          return race.winner()
              .zip(
                  race, (winner, value) -> Json.object().put("winner", winner).set("value", value));
        });
  }
}
