package io.agentworkbench.engine;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.interpreter.SignalRules;
import io.agentworkbench.engine.internal.local.Archive;
import io.agentworkbench.engine.internal.local.Engine;
import io.agentworkbench.engine.internal.local.Moves;
import io.agentworkbench.engine.internal.local.Sessions;
import io.agentworkbench.engine.internal.process.Ancestry;
import io.agentworkbench.engine.internal.process.Bubblewrap;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.workspace.FileChange;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * The embedded engine, which drives runs in this process. It is thread-safe; a host needs one.
 *
 * <pre>{@code
 * try (Workbench workbench = Workbench.builder().runtime("claude-code").workspace(repo).build()) {
 *   RunResult<Report> result = workbench.run(ship, "Add a two-factor switch");
 * }
 * }</pre>
 */
public final class Workbench implements WorkbenchClient {
  private final RunStore store;
  private final Engine engine;
  private final Archive archive;
  private final Sessions sessions;

  private final AtomicBoolean held;

  Workbench(Engine engine, boolean wakesAfterRecover) {
    this.engine = engine;
    store = engine.store();
    archive = new Archive(engine);
    sessions = new Sessions(engine, archive);
    held = new AtomicBoolean(wakesAfterRecover);
    if (!wakesAfterRecover) {
      sessions.wakeStoredRuns();
    }
  }

  /** Starts to configure an engine. */
  public static WorkbenchBuilder builder() {
    return new WorkbenchBuilder();
  }

  /** Why the sandbox does not work on this machine and how to mend that; empty if it works. */
  public static Optional<String> sandboxProblem() {
    return Bubblewrap.problem();
  }

  /**
   * Whether this process descends from an agent, command or script of any run on this machine, even
   * if it has unset {@link io.agentworkbench.spi.CallContext#CALL_VARIABLE}. A program that takes
   * replies, or starts and resumes runs, for whoever calls it should refuse to then.
   */
  public static boolean startedByRun() {
    return Ancestry.fromRun();
  }

  @Override
  public <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input, RunOptions options) {
    return sessions.start(workflow, input, options);
  }

  @Override
  public <O> RunHandle<O> resume(Workflow<?, O> workflow, String runId, ResumeOptions options) {
    return sessions.resume(workflow, runId, options);
  }

  /** Continues a run with the registered workflow of its name and version. */
  public RunHandle<?> resume(String runId) {
    return resume(runId, ResumeOptions.defaults());
  }

  /** The same with options. */
  public RunHandle<?> resume(String runId, ResumeOptions options) {
    return resume(sessions.registered(runId), runId, options);
  }

  /** The finished calls that such a resume could not reuse. It runs and changes nothing. */
  public List<String> previewResume(Workflow<?, ?> workflow, String runId, ResumeOptions options) {
    return sessions.preview(workflow, runId, options);
  }

  /**
   * Continues the runs of registered workflows that were suspended, crashed, or have a reply or an
   * expired question to act on. Call it once when the host starts. Sleeps and signals do not need
   * it.
   *
   * @return the ids of the runs that go on
   */
  public List<String> recover() {
    List<String> recovered = sessions.recover();
    if (held.getAndSet(false)) {
      sessions.wakeStoredRuns();
    }
    return recovered;
  }

  /** The same for one run; gives whether it goes on. */
  public boolean recover(String runId) {
    return sessions.recover(runId);
  }

  @Override
  public void answer(String runId, String questionId, Reply reply) {
    Moves.requireAtRest(store, runId);
    sessions.answer(runId, questionId, reply);
  }

  @Override
  public int steer(String runId, String by, String text) {
    Moves.requireAtRest(store, runId);
    return sessions.steer(runId, by, text);
  }

  @Override
  public boolean signal(String runId, String name, Object value, String key) {
    Moves.requireAtRest(store, runId);
    return sessions.signal(runId, name, SignalRules.json(name, value), key);
  }

  @Override
  public void cancel(String runId) {
    Moves.requireAtRest(store, runId);
    sessions.cancel(runId);
  }

  @Override
  public RunResult<JsonNode> await(String runId) {
    return sessions.await(runId);
  }

  @Override
  public RunResult<JsonNode> result(String runId) {
    return archive.result(runId);
  }

  @Override
  public RunResult<JsonNode> result(String runId, List<RunEvent> read) {
    if (!read.isEmpty()
        && (!read.getLast().runId().equals(runId) || read.getLast().sequence() != read.size())) {
      throw new IllegalArgumentException(
          "These are not the first events of run '%s': pass events(runId, 0).".formatted(runId));
    }
    return archive.result(runId, read);
  }

  @Override
  public boolean isDriven(String runId) {
    return store.held(runId);
  }

  @Override
  public List<String> runIds() {
    return store.runs();
  }

  @Override
  public List<RunResult<JsonNode>> runs() {
    return archive.runs();
  }

  @Override
  public List<RunEvent> events(String runId, long after) {
    return archive.events(runId, after);
  }

  @Override
  public Page<RunSummary> findRuns(RunQuery query) {
    return archive.queries().runs(query);
  }

  @Override
  public List<String> unreadableRuns() {
    return archive.queries().unreadable();
  }

  @Override
  public List<Question> questions() {
    return archive.queries().questions();
  }

  @Override
  public Page<Question> findQuestions(RunQuery query) {
    return archive.queries().questions(query);
  }

  @Override
  public List<Message> inbox() {
    return archive.queries().inbox();
  }

  @Override
  public Map<String, Spend> spend(String label, Instant from, Instant until) {
    return archive.queries().spend(label, from, until);
  }

  @Override
  public byte[] artifact(String runId, String path) {
    return archive.artifact(runId, path);
  }

  @Override
  public Path folder(String runId) {
    return store.folder(runId);
  }

  @Override
  public List<FileChange> changes(String runId) {
    return archive.changes(runId);
  }

  @Override
  public List<String> apply(String runId) {
    return archive.apply(runId, false);
  }

  @Override
  public List<String> forceApply(String runId) {
    return archive.apply(runId, true);
  }

  @Override
  public List<String> restore(String runId, List<String> paths) {
    return archive.restore(runId, paths);
  }

  @Override
  public void delete(String runId) {
    archive.delete(runId);
  }

  @Override
  public List<String> prune(Duration olderThan, Predicate<? super RunResult<JsonNode>> among) {
    return archive.prune(olderThan, among);
  }

  /**
   * Moves all runs to the store of another engine, each with its events, replies, signals, wake
   * time, artifacts and files, and copies what labels have spent. A run is deleted here only once
   * its copy has been compared with it. If the move is cut short, repeat it; until then the run in
   * transit goes on in at most one store.
   *
   * <p>A run stays if it is being driven, is damaged, has a checkout or worktree, or its id is
   * taken. Nothing is deleted from an {@linkplain WorkbenchBuilder#artifacts artifact store} of
   * your own, which both engines may share.
   */
  public Moved moveRuns(Workbench to) {
    return new Moves(engine, to.engine).all();
  }

  /** The same for some runs, which take along only their own spend. */
  public Moved moveRuns(Workbench to, List<String> runIds) {
    return new Moves(engine, to.engine).some(runIds);
  }

  @Override
  public void close() {
    sessions.close();
  }

  /**
   * Closes, but first gives the calls in flight this long to finish. No further call or run starts.
   * The runs are suspended, and {@link #recover} or a resume takes them up without repeating what
   * finished. Interrupting the caller ends the grace period.
   */
  public void close(Duration grace) {
    sessions.close(grace);
  }
}
