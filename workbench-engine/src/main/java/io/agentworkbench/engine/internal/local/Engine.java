package io.agentworkbench.engine.internal.local;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.ledger.Ledger;
import io.agentworkbench.engine.internal.perform.DryRun;
import io.agentworkbench.engine.internal.perform.Services;
import io.agentworkbench.engine.internal.perform.Workplaces;
import io.agentworkbench.run.Limits;
import io.agentworkbench.spi.QuestionHandler;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.spi.SharedRunStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What all runs of one {@code Workbench} share. */
public record Engine(
    Services services,
    RunStore store,
    VirtualScheduler scheduler,
    List<RunListener> listeners,
    Optional<QuestionHandler> handler,
    Optional<Path> workspace,
    List<String> outputPaths,
    List<String> setup,
    Limits limits,
    Caps caps,
    List<Workflow<?, ?>> registered,
    boolean wakesStoredRuns) {

  public RunClock clock() {
    return services.clock();
  }

  /** Whether other instances take over its runs, and it theirs. */
  boolean shares() {
    return store instanceof SharedRunStore;
  }

  Services services(boolean dryRun) {
    return dryRun ? DryRun.services(services) : services;
  }

  Workplaces places(Ledger run) {
    return new Workplaces(
        run.runId(),
        run.start().workspace().map(Path::of),
        run.start().dryRun()
            ? Workplaces.Mode.DRY_RUN
            : run.isolated() ? Workplaces.Mode.ISOLATED : Workplaces.Mode.IN_PLACE,
        () -> store.folder(run.runId()),
        outputPaths,
        setup);
  }
}
