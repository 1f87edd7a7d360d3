package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.ledger.Texts;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.spi.AgentException;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * Holds an agent that nothing keeps from writing to a read-only step. When it is alone, any write
 * is a breach. Beside other calls its writes could pass for theirs, so there it gets a copy.
 */
final class WatchedCall {
  private WatchedCall() {}

  static AgentResult call(
      AgentRuntime runtime, AgentRequest request, Delivery delivery, Sandboxing sandbox)
      throws IOException, InterruptedException {
    if (!request.readOnly()
        || !delivery.call.forked()
        || !isWatched(runtime.capabilities())
        || sandbox.confinement(delivery) != Confinement.NONE) {
      return runtime.call(request, delivery);
    }
    try (CleanCopy copy = delivery.cleanCopy()) {
      String before = copy.digest();
      AgentResult result =
          runtime.call(
              AgentRequest.builder().from(request).workspace(copy.root()).build(), delivery);
      List<String> changed = copy.changesSince(before).stream().map(FileChange::path).toList();
      if (!changed.isEmpty()) {
        throw new AgentException(
            AgentException.Kind.CALL,
            "its agent changed %s in a read-only step. It worked in a copy, so nothing is lost, but its answer does not count. Resume the run to ask again."
                .formatted(Texts.clip(String.join(", ", changed), 500)),
            result.usage());
      }
      return result;
    }
  }

  private static boolean isWatched(Set<Capability> can) {
    return can.contains(Capability.WATCHED) && !can.contains(Capability.READ_ONLY);
  }
}
