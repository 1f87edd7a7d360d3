package io.agentworkbench.temporal;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.behaviour.Backend;
import io.agentworkbench.engine.behaviour.CommandTest;

/**
 * The engine's tests of commands, on Temporal, where their long outputs take too long for a unit
 * test.
 */
class CommandIT extends CommandTest {
  @Override
  protected Backend backend(WorkbenchBuilder configured, Workflow<?, ?> workflow) {
    return TestCluster.backend(configured, workflow);
  }
}
