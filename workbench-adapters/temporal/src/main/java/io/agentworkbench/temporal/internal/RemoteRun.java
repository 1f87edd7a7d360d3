package io.agentworkbench.temporal.internal;

import io.agentworkbench.DefinitionException;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.spi.RunListener;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows one run by folding its events as they come. */
public final class RemoteRun {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteRun.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

  private final Cluster cluster;
  private final String runId;
  private final Backend.Run run;

  public RemoteRun(Cluster cluster, String runId) {
    this.cluster = cluster;
    this.runId = runId;
    run = Backend.run(runId);
  }

  /** Waits until a worker drives the run, or has refused it. */
  public void awaitAcceptance(String workflow) {
    Wire.Page page = poll(event -> {}, latest -> latest.accepted() || !latest.refusal().isEmpty());
    if (!page.refusal().isEmpty()) {
      throw new DefinitionException(workflow, page.refusal());
    }
  }

  public <O> RunResult<O> await(Shape<O> output, RunListener listener) {
    return picture(output, poll(listener, latest -> !latest.busy()));
  }

  public <O> RunResult<O> result(Shape<O> output) {
    return picture(output, catchUp(event -> {}));
  }

  /** Like {@link #result}, but outlasts an outage, or a worker that is slow to answer. */
  <O> RunResult<O> patientResult(Shape<O> output) {
    return picture(output, poll(event -> {}, latest -> true));
  }

  /** Each call follows the run afresh, so that any number of threads can share the handle. */
  public <O> RunHandle<O> handle(Shape<O> output) {
    return new RunHandle<>() {
      @Override
      public String runId() {
        return runId;
      }

      @Override
      public RunResult<O> await() {
        return new RemoteRun(cluster, runId()).await(output, event -> {});
      }

      @Override
      public RunResult<O> result() {
        return new RemoteRun(cluster, runId()).result(output);
      }

      @Override
      public int steer(String by, String text) {
        return cluster.steer(runId(), by, text);
      }

      @Override
      public void cancel() {
        cluster.cancel(runId());
      }
    };
  }

  private <O> RunResult<O> picture(Shape<O> output, Wire.Page latest) {
    if (run.events().isEmpty()) {
      throw new WorkbenchException(
          "No worker has accepted run '"
              + runId
              + (latest.refusal().isEmpty() ? "' yet." : "': " + latest.refusal()));
    }
    return run.result(output, latest.busy());
  }

  private Wire.Page catchUp(RunListener listener) {
    Wire.Page page;
    do {
      page = cluster.page(runId, run.events().size());
      for (RunEvent event : Wire.read(runId, page.events())) {
        run.add(event);
        listener.onEvent(event);
      }
    } while (page.more());
    return page;
  }

  private Wire.Page poll(RunListener listener, Predicate<Wire.Page> done) {
    boolean warned = false;
    for (Duration pause = FIRST_PAUSE;
        ;
        pause = Collections.min(List.of(pause.plus(pause.dividedBy(4)), LONGEST_PAUSE))) {
      try {
        Wire.Page page = catchUp(listener);
        if (done.test(page)) {
          return page;
        }
      } catch (Requests.Unreachable e) {
        if (!warned) {
          LOG.warn("Still waiting for run {}. {}", runId, e.getMessage());
        }
        warned = true;
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new WorkbenchException(
            "The wait for run '" + runId + "' was interrupted. The run goes on.", e);
      }
    }
  }
}
