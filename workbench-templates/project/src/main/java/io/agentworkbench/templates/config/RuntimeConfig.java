package io.agentworkbench.templates.config;

import io.agentworkbench.spi.AgentRuntime;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A runtime as the project sets it up.
 *
 * @param name what routes select it by
 * @param provider the name of the {@link AgentRuntime.Provider} that makes it
 * @param settings what the provider is given: strings, numbers, booleans, lists and maps
 * @param concurrency how many of its agents may run at once
 */
public record RuntimeConfig(
    String name, String provider, Map<String, Object> settings, OptionalInt concurrency) {
  public RuntimeConfig {
    settings = Map.copyOf(settings);
  }

  /** Leaves out the settings' values, which may be secret. */
  @Override
  public String toString() {
    return name + " (" + provider + ")";
  }
}
