package io.agentworkbench.temporal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Backend;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchClient;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.spi.RunListener;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.temporal.internal.Cluster;
import io.agentworkbench.temporal.internal.ClusterStore;
import io.agentworkbench.temporal.internal.RemoteRun;
import io.agentworkbench.temporal.internal.Wire;
import io.agentworkbench.workspace.FileChange;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The client for the runs of a Temporal cluster. Reading a run that has not ended needs a worker.
 *
 * <p>A run waits until a worker takes it, and can be cancelled before that. Other requests of the
 * command give up after 15 s without an answer from the server or a worker; a cancellation that has
 * reached the server stands. What each concept is on Temporal:
 *
 * <ul>
 *   <li>a run: a workflow of type {@code WorkbenchRun}, with the run's id
 *   <li>a call: an activity, with heartbeats and the call's idempotency key
 *   <li>a reply: an update; a waiting run stays open and goes on by itself
 *   <li>status and events: the queries {@code status} and {@code events}, which need a worker until
 *       the run has ended
 *   <li>cancellation: a signal, which reaches the agents' processes with their next heartbeat
 * </ul>
 *
 * <p>A run's large values are kept with its artifacts, under {@code .temporal-payloads}, and pruned
 * with them.
 */
public final class TemporalWorkbench implements WorkbenchClient {
  private final Cluster cluster;

  /** The engine's own rules for reading and removing runs. It drives none. */
  private final Workbench stored;

  private final Wire.Tuning tuning;

  private TemporalWorkbench(TemporalSettings settings) {
    cluster = settings.connect();
    tuning = settings.tuning();
    stored =
        Workbench.builder()
            .store(new ClusterStore(() -> cluster, shared -> {}))
            .artifacts(cluster.artifacts())
            .build();
  }

  /** Makes a client for that cluster. */
  public static TemporalWorkbench connect(TemporalSettings settings) {
    return new TemporalWorkbench(settings);
  }

  /**
   * The cluster's runs as a store. An embedded {@link Workbench} that is given it can inspect,
   * restore from, delete and prune them, but not drive them.
   */
  public static RunStore store(TemporalSettings settings) {
    return new ClusterStore(settings::connect, Cluster::close);
  }

  @Override
  public <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input, RunOptions options) {
    String id = options.id().orElseGet(() -> UUID.randomUUID().toString());
    Backend.Opening opening = Backend.run(id).start(workflow, input, options);
    cluster.requireUnused(id);
    return submit(id, workflow, Wire.Submission.of(opening, tuning, List.of(), false));
  }

  @Override
  public <O> RunHandle<O> resume(Workflow<?, O> workflow, String runId, ResumeOptions options) {
    Backend.Run run = cluster.read(runId);
    Backend.Opening opening = run.resume(workflow, options);
    if (onlyGoesOn(options)
        && cluster.open(runId)
        && !isDriven(runId)
        && run.result(Shape.json(), false).status() == RunStatus.WAITING) {
      // A waiting run has never left the cluster.
      options.note().ifPresent(text -> steer(runId, options.noteBy(), text));
      return new RemoteRun(cluster, runId).handle(workflow.output());
    }
    return submit(runId, workflow, Wire.Submission.of(opening, tuning, run.events(), false));
  }

  private static boolean onlyGoesOn(ResumeOptions options) {
    return options.fromStep().isEmpty()
        && !options.retriesFailed()
        && !options.acceptsChanges()
        && options.limits().isEmpty()
        && options.labels().isEmpty();
  }

  private <O> RunHandle<O> submit(String id, Workflow<?, O> workflow, Wire.Submission submission) {
    cluster.submit(id, submission);
    RemoteRun run = new RemoteRun(cluster, id);
    run.awaitAcceptance(workflow.name());
    return run.handle(workflow.output());
  }

  @Override
  public void answer(String runId, String questionId, Reply reply) {
    cluster.reply(runId, questionId, reply);
  }

  @Override
  public int steer(String runId, String by, String text) {
    return cluster.steer(runId, by, text);
  }

  @Override
  public boolean signal(String runId, String name, Object value, String key) {
    return cluster.signal(runId, name, Backend.signalValue(name, value), key);
  }

  @Override
  public void cancel(String runId) {
    cluster.cancel(runId);
  }

  /** Waits until the run ends or rests, through any restart of the workers or the server. */
  @Override
  public RunResult<JsonNode> await(String runId) {
    return await(runId, 0, event -> {});
  }

  /**
   * Like {@link #await(String)}, giving {@code listener} the events after {@code after} on this
   * thread.
   */
  public RunResult<JsonNode> await(String runId, long after, RunListener listener) {
    return new RemoteRun(cluster, runId)
        .await(
            Shape.json(),
            event -> {
              if (event.sequence() > after) {
                listener.onEvent(event);
              }
            });
  }

  @Override
  public RunResult<JsonNode> result(String runId) {
    return new RemoteRun(cluster, runId).result(Shape.json());
  }

  /** The ids of the namespace's runs, newest first. Temporal's index may lag by a moment. */
  @Override
  public List<String> runIds() {
    return cluster.runIds();
  }

  @Override
  public List<RunEvent> events(String runId, long after) {
    return cluster.events(runId, after);
  }

  @Override
  public boolean isDriven(String runId) {
    return stored.isDriven(runId);
  }

  @Override
  public List<RunResult<JsonNode>> runs() {
    return stored.runs();
  }

  @Override
  public Page<RunSummary> findRuns(RunQuery query) {
    return stored.findRuns(query);
  }

  @Override
  public List<String> unreadableRuns() {
    return stored.unreadableRuns();
  }

  @Override
  public List<Question> questions() {
    return stored.questions();
  }

  @Override
  public Page<Question> findQuestions(RunQuery query) {
    return stored.findQuestions(query);
  }

  @Override
  public List<Message> inbox() {
    return stored.inbox();
  }

  @Override
  public Map<String, Spend> spend(String label, Instant from, Instant until) {
    return stored.spend(label, from, until);
  }

  @Override
  public byte[] artifact(String runId, String path) {
    return stored.artifact(runId, path);
  }

  @Override
  public Path folder(String runId) {
    return stored.folder(runId);
  }

  @Override
  public List<FileChange> changes(String runId) {
    return stored.changes(runId);
  }

  @Override
  public List<String> apply(String runId) {
    return stored.apply(runId);
  }

  @Override
  public List<String> forceApply(String runId) {
    return stored.forceApply(runId);
  }

  @Override
  public List<String> restore(String runId, List<String> paths) {
    return stored.restore(runId, paths);
  }

  @Override
  public void delete(String runId) {
    stored.delete(runId);
  }

  @Override
  public List<String> prune(Duration olderThan, Predicate<? super RunResult<JsonNode>> among) {
    return stored.prune(olderThan, among);
  }

  @Override
  public void close() {
    cluster.close();
  }
}
