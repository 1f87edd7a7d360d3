package io.agentworkbench.templates.definitions.internal.yaml;

import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.time.Duration;
import java.util.Optional;

/**
 * A step as it stands in its file.
 *
 * @param main the value of the key that gives its kind
 * @param names what it can refer to
 * @param steps reads the steps inside it
 */
record StepSource(String id, YamlNode node, YamlNode main, Names names, Steps steps) {
  YamlNode get(String key) {
    return node.get(key);
  }

  boolean flag(String key) {
    return node.get(key).bool().orElse(false);
  }

  Optional<Duration> timeout() {
    return node.get("timeout").duration();
  }

  /** The type given under {@code output}. */
  ValueType output(ValueType otherwise) {
    return node.get("output").isPresent() ? ValueType.read(node.get("output")) : otherwise;
  }

  WorkflowResources surroundings() {
    return steps.surroundings();
  }
}
