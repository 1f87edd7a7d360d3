package io.agentworkbench.templates.definitions.internal.yaml;

import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import java.nio.file.Path;
import java.util.Optional;

/** What a workflow file may use besides its own text. Lookups say what is wrong by throwing. */
interface WorkflowResources {
  /** Why this kind of step cannot be used here, if it cannot. */
  default Optional<String> refusal(String kind) {
    return Optional.empty();
  }

  /** Why this tool cannot be used here, if that is known at load. */
  default Optional<String> toolRefusal(String tool) {
    return Optional.empty();
  }

  /** The most retries that a step may ask for, as far as is known at load. */
  int maxRetries();

  Workflow<?, ?> workflow(String name);

  /** The file of a script. */
  Path script(String path);

  boolean scriptsAllowed();

  Role role(String name);

  Skill skill(String name);
}
