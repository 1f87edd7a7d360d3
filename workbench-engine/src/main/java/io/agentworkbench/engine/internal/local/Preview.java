package io.agentworkbench.engine.internal.local;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.interpreter.Driver;
import io.agentworkbench.engine.internal.interpreter.RecordMatching;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import java.util.List;

/** Finds what a resume would cost, on a copy of the run's ledger that nothing is stored from. */
final class Preview {
  private Preview() {}

  /** The finished calls that the workflow could no longer use. */
  static List<String> of(
      Engine engine,
      String runId,
      List<RunEvent> history,
      List<Event.Retired> retirements,
      Workflow<?, ?> workflow) {
    return driver(engine, runId, history, workflow).preview(retirements);
  }

  static RecordMatching.Plan keeping(
      Engine engine, String runId, List<RunEvent> history, Workflow<?, ?> workflow) {
    return driver(engine, runId, history, workflow).keep();
  }

  private static Driver driver(
      Engine engine, String runId, List<RunEvent> history, Workflow<?, ?> workflow) {
    RunLog log = new RunLog(Ledger.of(runId, history), null, engine);
    return new LocalEffects(log, engine, new Replies(engine, log, () -> {}))
        .driver(engine.scheduler(), workflow);
  }
}
