package io.agentworkbench.templates.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import java.util.List;
import java.util.Optional;

/**
 * A loaded plugin: the workflows, intents, roles and skills of one folder.
 *
 * <p>Only Workbench implements this interface.
 */
public interface WorkflowPlugin {
  /** The file that makes a folder a plugin. */
  String MANIFEST = "plugin.yaml";

  /** The name in its manifest. */
  String name();

  /** What its manifest says it is for. */
  String description();

  /** Its workflows. */
  List<Workflow<JsonNode, JsonNode>> workflows();

  /** Its intents, for {@link Intents#of}. */
  List<Intent> intents();

  /** Its roles. Its own workflows already carry them as defaults. */
  List<Role> roles();

  /** Its skills. */
  List<Skill> skills();

  /** Its workflow of this name. */
  default Optional<Workflow<JsonNode, JsonNode>> workflow(String name) {
    return workflows().stream().filter(workflow -> workflow.name().equals(name)).findFirst();
  }
}
