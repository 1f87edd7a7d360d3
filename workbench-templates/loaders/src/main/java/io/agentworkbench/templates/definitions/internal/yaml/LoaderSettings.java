package io.agentworkbench.templates.definitions.internal.yaml;

import io.agentworkbench.Workflow;
import io.agentworkbench.templates.skills.Skills;
import java.util.Optional;
import java.util.function.Function;

/** What the host lets workflow files use. */
public record LoaderSettings(
    boolean scriptsAllowed,
    Function<String, Optional<Workflow<?, ?>>> workflows,
    Skills skills,
    int maxRetries) {
  public static LoaderSettings bare() {
    return new LoaderSettings(false, name -> Optional.empty(), Skills.none(), Integer.MAX_VALUE);
  }
}
