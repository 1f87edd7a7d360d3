package io.agentworkbench.spi;

import io.agentworkbench.Action;
import java.util.List;

/**
 * Makes actions of another library's tool objects, so that {@link
 * io.agentworkbench.AgentStep#tools(Object...)} takes them as they are. Register it as a service.
 */
public interface ToolReader {
  /**
   * The object's tools, in a fixed order; none if it is not of this reader's kind.
   *
   * @throws io.agentworkbench.WorkbenchException if it is, but cannot be used
   */
  List<? extends Action<?, ?>> read(Object object);
}
