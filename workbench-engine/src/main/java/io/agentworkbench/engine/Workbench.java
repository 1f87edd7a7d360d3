package io.agentworkbench.engine;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.internal.local.Archive;
import io.agentworkbench.engine.internal.local.Engine;
import io.agentworkbench.engine.internal.local.Sessions;
import io.agentworkbench.engine.internal.process.Descent;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.workspace.FileChange;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * Runs workflows, and keeps and continues their runs. It is thread-safe; a host needs one.
 *
 * <pre>{@code
 * try (Workbench workbench = Workbench.builder().runtime("claude-code").workspace(repo).build()) {
 *   RunResult<Report> result = workbench.run(ship, "Add a two-factor switch");
 * }
 * }</pre>
 *
 * <p>What goes wrong inside a run is in its {@link RunResult}. A request that cannot be met at all,
 * such as an unknown run or one that another process drives, throws {@link WorkbenchException}.
 */
public final class Workbench implements AutoCloseable {
  private final Archive archive;
  private final Sessions sessions;

  Workbench(Engine engine) {
    archive = new Archive(engine);
    sessions = new Sessions(engine, archive);
  }

  /** Starts to configure an engine. */
  public static WorkbenchBuilder builder() {
    return new WorkbenchBuilder();
  }

  /**
   * Whether this process descends from an agent, command or script of any run on this machine, even
   * if it has unset {@link io.agentworkbench.spi.CallContext#CALL_VARIABLE}. A program that takes
   * replies, or starts and resumes runs, for whoever calls it should refuse to then.
   */
  public static boolean startedByRun() {
    return Descent.fromRun();
  }

  /** Runs a workflow until it ends or rests. */
  public <I, O> RunResult<O> run(Workflow<I, O> workflow, I input) {
    return start(workflow, input).await();
  }

  /** The same with options. */
  public <I, O> RunResult<O> run(Workflow<I, O> workflow, I input, RunOptions options) {
    return start(workflow, input, options).await();
  }

  /**
   * Starts a run and returns at once.
   *
   * @throws DefinitionException if a step needs a runtime, capability, tool or limit that this
   *     engine lacks; nothing has been spent or stored then
   */
  public <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input) {
    return start(workflow, input, RunOptions.defaults());
  }

  /** The same with options. */
  public <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input, RunOptions options) {
    return sessions.start(workflow, input, options);
  }

  /**
   * Continues a run after a crash, a failure, a reply or a cancellation, and returns at once.
   * Finished work is reused, and the failures that ended the run are retried. The workflow may have
   * been edited.
   */
  public <O> RunHandle<O> resume(Workflow<?, O> workflow, String runId) {
    return resume(workflow, runId, ResumeOptions.defaults());
  }

  /** The same with options. */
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
   * expired question to act on. Call it once when the host starts.
   *
   * @return the ids of the runs that go on
   */
  public List<String> recover() {
    return sessions.recover();
  }

  /**
   * Records a reply; only the first to a question counts. The run goes on by itself if some process
   * is driving it or its workflow is registered here, and otherwise when it is resumed.
   */
  public void answer(String runId, String questionId, Reply reply) {
    sessions.answer(runId, questionId, reply);
  }

  /**
   * Asks a run to stop, in whichever process it runs, and returns at once. One that has ended stays
   * so.
   */
  public void cancel(String runId) {
    sessions.cancel(runId);
  }

  /**
   * Waits until this engine is no longer driving the run. If the caller is interrupted, the run is
   * suspended, as in {@link RunHandle#await}.
   */
  public RunResult<JsonNode> await(String runId) {
    return sessions.await(runId);
  }

  /** The run as it stands. */
  public RunResult<JsonNode> result(String runId) {
    return archive.result(runId);
  }

  /** All readable runs, oldest first. */
  public List<RunResult<JsonNode>> runs() {
    return archive.runs();
  }

  /** The open questions of all runs. */
  public List<Question> questions() {
    return runs().stream().flatMap(run -> run.questions().stream()).toList();
  }

  /** The messages of all runs, oldest first. */
  public List<Message> inbox() {
    return runs().stream()
        .flatMap(run -> run.messages().stream())
        .sorted(Comparator.comparing(Message::time))
        .toList();
  }

  /** A run's events after the one with this sequence number; 0 gives them all. */
  public List<RunEvent> events(String runId, long after) {
    return archive.events(runId, after);
  }

  /**
   * An artifact's bytes as they are now. Its digest in the result tells whether they have changed.
   */
  public byte[] artifact(String runId, String path) {
    return archive.artifact(runId, path);
  }

  /** How the run's workspace now differs from what the run found. */
  public List<FileChange> changes(String runId) {
    return archive.changes(runId);
  }

  /**
   * Brings back uncommitted files as they were when the run began; all of them if {@code paths} is
   * empty. A file that was edited while the run rested comes back with those edits, once the run
   * has gone on. What it overwrites is first kept in the run's folder.
   *
   * @return the paths restored
   */
  public List<String> restore(String runId, List<String> paths) {
    return archive.restore(runId, paths);
  }

  /**
   * Removes a run with its artifacts. One that is being driven, or has a changed worktree, is
   * refused.
   */
  public void delete(String runId) {
    archive.delete(runId);
  }

  /**
   * Deletes the runs that ended at least this long ago, except those with an open question, a
   * changed worktree or a write outside an agent's grant that nobody has accepted.
   *
   * @return their ids
   */
  public List<String> prune(Duration olderThan) {
    return prune(olderThan, run -> true);
  }

  /** The same among some of the runs only, such as those of one workspace. */
  public List<String> prune(Duration olderThan, Predicate<? super RunResult<JsonNode>> among) {
    return archive.prune(olderThan, among);
  }

  /** Suspends the runs that it drives, ending their processes. They can be resumed or recovered. */
  @Override
  public void close() {
    sessions.close();
  }
}
