package io.agentworkbench.engine.internal.local;

import io.agentworkbench.StepKind;
import io.agentworkbench.engine.internal.perform.Services;
import io.agentworkbench.engine.internal.perform.Workplaces;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.Lease;
import java.util.List;

/** Which runs of a shared store no other host may take over. */
final class Ties {
  private Ties() {}

  /** For a session that begins. */
  static void check(Lease lease, Event.RunStarted run) {
    if (run.workspace().isPresent() && !run.dryRun()) {
      lease.stayHere(run.isolated() ? "its checkout" : "its workspace");
    }
  }

  /** For a run that comes from another store. Its runtimes may not be at hand to be asked. */
  static void check(Lease lease, Event.RunStarted run, List<RunEvent> history) {
    check(lease, run);
    for (RunEvent entry : history) {
      if (entry.event() instanceof Event.CallFinished call
          && call.agent().flatMap(agent -> agent.session()).isPresent()) {
        lease.stayHere("its agent's session");
      }
    }
  }

  /** Comes before the event is recorded, so that both are stored together. */
  static void check(Lease lease, Event event, Services services, Workplaces places) {
    if (event instanceof Event.CallStarted call && call.kind() == StepKind.AGENT) {
      AgentRuntime runtime = services.runtimes().get(call.request().path("runtime").asText());
      if (runtime != null && runtime.capabilities().contains(Capability.SESSIONS)) {
        lease.stayHere("its agent's session");
      }
    } else if (event instanceof Event.CallFinished && places.scratchHasFiles()) {
      lease.stayHere("the files in its working folder");
    }
  }
}
