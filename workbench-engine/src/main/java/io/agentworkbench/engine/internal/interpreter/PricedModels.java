package io.agentworkbench.engine.internal.interpreter;

import io.agentworkbench.agent.Route;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The models of one runtime that have a price, as plain data.
 *
 * @param defaultModel the model for routes that name none, if it is known
 */
public record PricedModels(Optional<String> defaultModel, Set<String> names) {
  /** Stands for every model of a runtime. */
  public static final String ANY = "*";

  private static final Pattern DATE = Pattern.compile("-\\d{4}-?\\d\\d-?\\d\\d$");

  /** The names under which a model's price may stand, the closest first. */
  public static Stream<String> namesOf(String model) {
    return Stream.of(model, DATE.matcher(model).replaceFirst(""));
  }

  /** Why a call on this route could not be counted against a limit on cost. */
  Optional<String> refusal(Route route) {
    Optional<String> model = route.model().or(this::defaultModel);
    if (names.contains(ANY)
        || model.stream().flatMap(PricedModels::namesOf).anyMatch(names::contains)) {
      return Optional.empty();
    }
    String runtime = route.runtime().orElseThrow();
    return Optional.of(
        "the limit on cost cannot be kept, since the runtime '%s' reports only tokens, and %s. %s a price for '%s' under 'prices' in the configuration, or with WorkbenchBuilder.price(), and resume. Nothing was spent on this call."
            .formatted(
                runtime,
                model
                    .map(name -> "its model '" + name + "' has no price")
                    .orElse("its model is not named"),
                model.isPresent()
                    ? "Give"
                    : "Name one in the role's route or the setting 'model', or give",
                model.orElse(runtime + "/" + ANY)));
  }
}
