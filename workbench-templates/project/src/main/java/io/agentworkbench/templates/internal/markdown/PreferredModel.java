package io.agentworkbench.templates.internal.markdown;

import io.agentworkbench.agent.Route;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.List;
import java.util.Optional;

/** The model that front matter asks for. */
public final class PreferredModel {
  private PreferredModel() {}

  /** It is only a preference: the file names one vendor's model, and the run may use another's. */
  public static List<Route> routes(YamlNode header) {
    Route preferred =
        new Route(
            Optional.empty(),
            header.get("model").texts().stream()
                .findFirst()
                .filter(model -> !model.isBlank() && !model.equalsIgnoreCase("inherit")),
            Optional.empty(),
            header.get("effort").text());
    return preferred.equals(Route.any()) ? List.of() : List.of(preferred, Route.any());
  }
}
