package io.agentworkbench.spring;

import io.agentworkbench.engine.WorkbenchBuilder;

/**
 * A bean that sets what no property or other bean does. These run last, in their {@code @Order}.
 */
@FunctionalInterface
public interface WorkbenchCustomizer {
  /** Changes the engine before it is built. */
  void customize(WorkbenchBuilder builder);
}
