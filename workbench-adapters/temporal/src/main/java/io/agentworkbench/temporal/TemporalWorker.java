package io.agentworkbench.temporal;

import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.temporal.internal.Cluster;
import io.agentworkbench.temporal.internal.RunActivities;
import io.agentworkbench.temporal.internal.RunWorkflow;
import io.agentworkbench.temporal.internal.RunWorkflowImpl;
import io.agentworkbench.temporal.internal.Wire;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Serves runs on this machine, with the runtimes, tools, workspace and workflows of a builder.
 *
 * <p>The calls of a worker that cannot reach the server for the heartbeat timeout count as lost. A
 * process that outlived its worker is ended by the next worker of the checkout, if that is on the
 * same machine; without a workspace, only if the call comes back there. A checkout is recognised by
 * the file {@code workbench-id} in its {@code .git} folder, so on a shared file system any of its
 * workers goes on.
 *
 * <p>What bounds the scale, and how each bound is kept:
 *
 * <ul>
 *   <li>2 MB a payload, 50 MB a history: a value over 64 KB goes by reference through the {@code
 *       ArtifactStore}
 *   <li>2,000 pending activities: a run has at most 1,000, and by default as many agents as one
 *       worker runs
 *   <li>history length: after 4,000 events the run lets its calls finish, and continues as new
 *   <li>the server's speed: each call takes several writes, and one run's events are handled by one
 *       worker at a time
 *   <li>a worker's memory: it holds all events of each run that it is driving
 * </ul>
 */
public final class TemporalWorker implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final Cluster cluster;
  private final WorkerFactory factory;
  private final Backend.Worker engine;

  private TemporalWorker(Cluster cluster, Backend.Worker engine) {
    this.cluster = cluster;
    this.engine = engine;
    factory =
        WorkerFactory.newInstance(
            cluster.client(),
            WorkerFactoryOptions.newBuilder()
                .setUsingVirtualWorkflowThreads(true)
                .setMaxWorkflowThreadCount(1_000_000)
                .build());
    serve(cluster.taskQueue(), Wire.MOST_PENDING)
        .registerWorkflowImplementationFactory(
            RunWorkflow.class, () -> new RunWorkflowImpl(engine));
    // A worker takes only as many agent calls as it can run, so that the rest go to other workers.
    serve(Wire.agentQueue(cluster.taskQueue()), engine.concurrency());
    engine
        .checkout()
        .ifPresent(id -> serve(Wire.checkoutQueue(cluster.taskQueue(), id), Wire.MOST_PENDING));
  }

  /**
   * Starts to serve. All workers of one task queue must register the same workflows. The builder's
   * run store, artifact store, listeners and question handler are not used, except that a text
   * listener hears the text of this worker's calls.
   */
  public static TemporalWorker start(TemporalSettings settings, WorkbenchBuilder builder) {
    Cluster cluster = settings.connect();
    try {
      TemporalWorker worker = new TemporalWorker(cluster, Backend.worker(builder, cluster));
      cluster.call(
          () -> {
            worker.factory.start();
            return worker;
          });
      return worker;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  private Worker serve(String queue, int slots) {
    Worker worker =
        factory.newWorker(
            queue,
            WorkerOptions.newBuilder()
                .setUsingVirtualThreads(true)
                .setMaxConcurrentActivityExecutionSize(slots)
                // Otherwise the first heartbeat in a grace period would end its call.
                .setAllowActivityHeartbeatDuringShutdown(true)
                // A cancellation reaches an agent only with a heartbeat's response.
                .setMaxHeartbeatThrottleInterval(Duration.ofMillis(500))
                // Replaying a long run on its records is one stretch of work without a pause.
                .setDefaultDeadlockDetectionTimeout(Duration.ofMinutes(2).toMillis())
                .build());
    worker.registerActivitiesImplementations(new RunActivities(engine));
    return worker;
  }

  /**
   * Stops serving. Its calls in flight are ended, and their runs make them again on another worker.
   */
  @Override
  public void close() {
    close(Duration.ZERO);
  }

  /** The same, once its calls in flight have had this long to finish. It takes no new ones. */
  public void close(Duration grace) {
    factory.shutdown();
    factory.awaitTermination(TimeUnit.MILLISECONDS.convert(grace), TimeUnit.MILLISECONDS);
    engine.abortAll();
    // Until an answer has reached the server, it would be paid for again.
    factory.awaitTermination(GRACE.toMillis(), TimeUnit.MILLISECONDS);
    factory.shutdownNow();
    cluster.close();
  }
}
