package io.agentworkbench.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.Reply;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.engine.internal.local.Engine;
import io.agentworkbench.engine.internal.remote.RemoteWorker;
import io.agentworkbench.engine.internal.remote.RunFolders;
import io.agentworkbench.engine.internal.remote.RunRecord;
import io.agentworkbench.internal.json.EventJson;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.Signal;
import io.agentworkbench.spi.ArtifactStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;

/**
 * What a cluster, such as Temporal, supplies to drive one run, and the one way from there into the
 * engine. A host that only runs workflows needs {@link WorkbenchClient} instead.
 *
 * <p>The cluster makes a run durable by replaying it: given the same results from these methods,
 * the engine makes the same requests in the same order. Its threads take turns: only one runs at a
 * time, until it waits.
 */
public interface Backend {
  /** The time, as it was when a replayed run first got here. */
  Instant now();

  /** Text that no other execution of any run is given. */
  String uniqueId();

  /** Starts a thread, which runs once the calling one waits. */
  void fork(Runnable work);

  /** Lets other threads run until the condition holds. */
  void await(BooleanSupplier condition);

  /** The same, for no longer than {@code limit}. */
  void await(Duration limit, BooleanSupplier condition);

  /** Does brief work after a delay, unless what it returns is run first. */
  Runnable schedule(Duration delay, Runnable work);

  /** False if an engine without the change of this name has brought the run past this point. */
  boolean applies(String change);

  /** Has a worker {@linkplain Worker#serve serve} a request that is safe to repeat. */
  JsonNode ask(Request request);

  /** Has a worker serve a request once. Empty if it was lost, or cancelled before any took it. */
  Optional<JsonNode> deliver(Request request, BooleanSupplier cancelled);

  /** Whether the run should let its calls finish, and go on in a new execution. */
  boolean historyIsLong();

  /** A worker with the runtimes, tools, workspace and workflows of the builder. */
  static Worker worker(WorkbenchBuilder builder, Cluster cluster) {
    Engine engine = builder.engine();
    if (engine.caps().any()) {
      throw new WorkbenchException(
          "A cluster's workers cannot keep a cap on spend across runs. Limit each run instead.");
    }
    return new RemoteWorker(engine, cluster);
  }

  /** A run without events. */
  static Run run(String runId) {
    return new RunRecord(runId);
  }

  /** The runs' private folders below a state folder. */
  static Folders folders(Path state) {
    return new RunFolders(state);
  }

  /** The JSON of a signal's value. It throws if no run could store that. */
  static JsonNode signalValue(String name, Object value) {
    return SignalRules.json(name, value);
  }

  /** A mapper that keeps events and the API's other values whole. */
  static ObjectMapper mapper() {
    return EventJson.MAPPER.copy();
  }

  /**
   * Work for a worker. The back end passes the name and the arguments on unread.
   *
   * @param runtime the runtime that the worker must have
   * @param checkout the {@linkplain Worker#checkout checkout} that the worker must have
   */
  record Request(
      String name, List<JsonNode> arguments, Optional<String> runtime, Optional<String> checkout) {}

  /**
   * How an execution of a run begins.
   *
   * @param definition the digest of the workflow, which the workers' copy must have too
   * @param ownLimits false if a new run is to take the worker's limits
   */
  record Opening(String definition, List<Event> events, boolean ownLimits) {}

  /** A run's events, and what follows from them. It is for one thread at a time. */
  interface Run {
    /** Adds the next of the events that were recorded earlier or elsewhere. */
    void add(RunEvent event);

    /** All events so far. */
    List<RunEvent> events();

    /** The run as it stands; {@code busy} says whether it is at work. */
    <O> RunResult<O> result(Shape<O> output, boolean busy);

    /** Throws unless the question waits, and takes this reply. */
    void requireTakes(String questionId, Reply reply, Instant now);

    /** Throws unless the run takes this note. */
    void requireTakesNote(String text);

    /**
     * Whether the signal is no repeat of one that the run has. It throws if the run cannot take it.
     */
    boolean takes(Signal signal);

    /** Throws if a cluster cannot run it so. */
    <I> Opening start(Workflow<I, ?> workflow, I input, RunOptions options);

    /** Throws if the workflow is not the one that the run began with. */
    Opening resume(Workflow<?, ?> workflow, ResumeOptions options);
  }

  /** A run in the place where it is driven. Only the back end's own threads may use it. */
  interface Execution extends Run {
    /**
     * Drives the run until it ends, or gives the opening of the execution that goes on with it.
     *
     * @param runtimeQueues the runtimes that other workers have, each with their queue's name
     * @param agents how many run at once, given how many one worker runs
     * @throws io.agentworkbench.WorkbenchException if the workers cannot take the run
     */
    Optional<Opening> drive(
        Opening opening, Map<String, String> runtimeQueues, IntUnaryOperator agents);

    /** Whether {@link #drive} has found that the workers can take the run. */
    boolean accepted();

    /** Whether it only waits for a person, a signal or a time. */
    boolean resting();

    /** Records a reply, or throws as {@link #requireTakes} does. */
    void answer(String questionId, Reply reply);

    /** Records a note and gives its number, or throws as {@link #requireTakesNote} does. */
    int steer(String by, String text);

    /** Records a signal if the run {@link #takes} it, and gives whether it did. */
    boolean signal(String name, JsonNode value, String key);

    /** Stops the run, also before it is driven. */
    void cancel();
  }

  /** What one machine does for runs. It is thread-safe. */
  interface Worker {
    /** An execution of a run of this worker's workflows. */
    Execution execution(String runId, Backend backend);

    /**
     * Carries out a {@link Request}.
     *
     * @param execution differs between executions, also of runs that have had the same id
     * @param wanted is asked twice a second on this thread; false cuts the work short
     */
    JsonNode serve(String execution, String name, List<JsonNode> arguments, BooleanSupplier wanted);

    /** How many agents it runs at once. */
    int concurrency();

    /** An id that only workers with this very workspace and state folder share. */
    Optional<String> checkout();

    /** Cuts all work short, also any that it is given later. */
    void abortAll();
  }

  /** What a worker needs of its cluster. */
  interface Cluster {
    /** Where this machine keeps the runs' files. */
    Folders folders();

    /** The store that all clients and workers share. */
    ArtifactStore artifacts();

    /** What to call the cluster in the file by which one of its runs holds this checkout. */
    String name(String checkout);

    /** Whether the run is at work or waits. */
    boolean open(String runId);

    /** The run as it stands. It waits out an outage. */
    RunResult<?> result(String runId);
  }

  /** The runs' private folders. An id that cannot name one is refused. */
  interface Folders {
    /** The folder above them all. */
    Path state();

    /** Where the run's folder is, or would be. */
    Path locate(String runId);

    /** The run's folder, made if need be. */
    Path make(String runId);

    /** Ends the processes that the run has left behind, and removes its folder. */
    void remove(String runId) throws IOException;

    /** Keeps each run's artifacts in its folder. */
    ArtifactStore artifacts();
  }
}
