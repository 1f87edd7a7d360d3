package io.agentworkbench.templates.definitions;

import io.agentworkbench.Workflow;
import java.util.List;
import java.util.Optional;

/**
 * Something that a user can ask for in their own words. Intents come from plugins.
 *
 * <p>Only Workbench implements this interface.
 */
public interface Intent {
  /** What a match is reported as. */
  String name();

  /** What it stands for, in words. */
  String description();

  /** Messages that mean it, with {@code ${slot}} where they hold a slot's value. */
  List<String> examples();

  /** The workflow that it starts, if it is bound to one. */
  Optional<Workflow<?, ?>> workflow();
}
