package io.agentworkbench.mcp.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.mcp.WorkflowHost;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What a model may do to runs, and what it must leave to the person. */
final class Runs implements AutoCloseable {
  private static final Duration CANCEL_PATIENCE = Duration.ofSeconds(10);
  private static final int MAX_CONSENT = 4_000;

  private final WorkflowHost host;
  private final Elicitation person;
  private final int maxStarts;
  private final Semaphore starts;
  private final CompletableFuture<Void> ended;
  private final ReentrantLock launching = new ReentrantLock();

  /** The runs that this connection has started or resumed, each with its latest session. */
  private final Map<String, Driven> own = new ConcurrentHashMap<>();

  private final Set<Question> reported = ConcurrentHashMap.newKeySet();
  private boolean closed;

  private record Driven(RunHandle<?> handle, Thread untilReleased) {}

  Runs(WorkflowHost host, Elicitation person, int maxStarts, CompletableFuture<Void> ended) {
    this.host = host;
    this.person = person;
    this.maxStarts = maxStarts;
    this.ended = ended;
    starts = new Semaphore(maxStarts);
  }

  RunResult<?> get(String runId) {
    RunResult<?> run = host.workbench().result(runId);
    if (!host.shows(run)) {
      throw new WorkbenchException("Run '" + runId + "' is not served here. See list_runs.");
    }
    return run;
  }

  /** Whether this connection holds the run, so that it goes on by itself after a reply. */
  boolean drives(String runId) {
    Driven driven = own.get(runId);
    return driven != null && driven.untilReleased.isAlive();
  }

  String start(String name, Optional<String> goal, Optional<JsonNode> input)
      throws InterruptedException {
    ObjectNode reserved = Json.object();
    if (input.orElse(null) instanceof ObjectNode fields) {
      reserved.setAll(fields.deepCopy().retain(host.reservedInputs(name)));
    }
    if (!reserved.isEmpty()) {
      String refusal =
          "Only the person can allow the input %s. Leave that out, or ask them to run the workflow."
              .formatted(reserved.propertyStream().map(Map.Entry::getKey).toList());
      // What is too long to read cannot be agreed to.
      if (reserved.toString().length() > MAX_CONSENT) {
        throw new WorkbenchException(refusal);
      }
      requireConsent(
          "The model wants to start the workflow '%s' with these settings, which may replace checks or spare questions:\n\n%s"
              .formatted(name, reserved.toPrettyString()),
          refusal);
    }
    return launch(() -> host.start(name, goal, input));
  }

  String propose(WorkflowHost.Proposal kind, JsonNode input) {
    return launch(() -> host.propose(kind, input));
  }

  /** On record as the model's, so that nobody takes it for the person's word. */
  void steer(String runId, String text) {
    get(runId);
    host.workbench().steer(runId, "the model of " + person.client(), text);
  }

  void resume(String runId) throws InterruptedException {
    RunResult<?> run = settled(runId);
    if (run.status() == RunStatus.COMPLETED) {
      throw new WorkbenchException("Run '" + runId + "' is COMPLETED. Start a new run.");
    }
    if (drives(runId) || run.status() == RunStatus.RUNNING) {
      if (person.reachable() && person.hasDismissed(runId)) {
        takeStart();
        person.askAgain(runId);
      }
      return;
    }
    // This connection never saw the definition that stopped the run, and the model may have edited
    // the question or the gate out of it since.
    if (!own.containsKey(runId) && Obstacles.remain(run, host.workbench().events(runId, 0))) {
      requireConsent(
          "The model wants to resume run %s of '%s', which stopped at a question or was blocked. It would go on under the workflow as it is now, with any edits."
              .formatted(runId, run.workflow()),
          "Run '%s' stopped at a question or was blocked before this connection, so only the person can let it go on%s"
              .formatted(
                  runId, host.commandLine("resume", runId).map(it -> ": " + it).orElse(".")));
    }
    launch(() -> host.resume(runId));
  }

  void cancel(String runId) throws InterruptedException {
    get(runId);
    if (drives(runId)) {
      requireNonNull(own.get(runId)).handle.cancel();
    } else {
      host.workbench().cancel(runId);
    }
    poll(runId, CANCEL_PATIENCE, run -> hasEnded(run.status()));
    if (hasEnded(get(runId).status())) {
      host.workbench().await(runId);
    }
  }

  /** Waits until the run needs the model: it has stopped, or has a question that is news. */
  RunResult<?> await(String runId, Duration patience) throws InterruptedException {
    RunResult<?> run =
        poll(
            runId,
            patience,
            it ->
                !reported.containsAll(it.questions())
                    || (it.status() != RunStatus.RUNNING
                        && !(it.status() == RunStatus.WAITING && drives(runId))));
    reported.addAll(run.questions());
    return run;
  }

  /** The store is asked, since another process may drive the run. */
  private RunResult<?> poll(String runId, Duration patience, Predicate<RunResult<?>> done)
      throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    for (long pause = 10; ; pause = Math.min(2 * pause, 500)) {
      RunResult<?> run = settled(runId);
      if (done.test(run) || ended.isDone() || deadline - System.nanoTime() <= 0) {
        return run;
      }
      Thread.sleep(pause);
    }
  }

  /** The journal tells of a run's end a moment before its engine lets go of it. */
  private RunResult<?> settled(String runId) throws InterruptedException {
    Driven driven = own.get(runId);
    RunResult<?> run = get(runId);
    if (driven != null && hasEnded(run.status())) {
      driven.untilReleased.join(CANCEL_PATIENCE);
    }
    return run;
  }

  private static boolean hasEnded(RunStatus status) {
    return switch (status) {
      case RUNNING, WAITING, SUSPENDED -> false;
      case COMPLETED, BLOCKED, FAILED, CANCELLED -> true;
    };
  }

  /** Asking uses up a start unless the person agrees, so that they cannot be worn down. */
  private void requireConsent(String request, String refusal) throws InterruptedException {
    if (!person.reachable()) {
      throw new WorkbenchException(refusal);
    }
    takeStart();
    if (!person.consents(request)) {
      throw new WorkbenchException("The person did not agree. " + refusal);
    }
    starts.release();
  }

  private String launch(Supplier<RunHandle<?>> session) {
    takeStart();
    launching.lock();
    try {
      if (closed) {
        throw new WorkbenchException("The server has stopped.");
      }
      RunHandle<?> handle = session.get();
      own.put(handle.runId(), new Driven(handle, Thread.startVirtualThread(handle::await)));
      return handle.runId();
    } catch (WorkbenchException nothingRan) {
      starts.release();
      throw nothingRan;
    } finally {
      launching.unlock();
    }
  }

  private void takeStart() {
    if (!starts.tryAcquire()) {
      throw new WorkbenchException(
          "This connection has used its %d starts and resumes. The person can reconnect the server, or allow more."
              .formatted(maxStarts));
    }
  }

  @Override
  public void close() {
    launching.lock();
    try {
      closed = true;
      host.close();
    } finally {
      launching.unlock();
    }
  }
}
