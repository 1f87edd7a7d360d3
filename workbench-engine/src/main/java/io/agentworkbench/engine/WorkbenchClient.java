package io.agentworkbench.engine;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.run.UnknownRunException;
import io.agentworkbench.workspace.FileChange;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * Starts, reads, answers and removes runs, whether the embedded {@link Workbench} drives them or a
 * cluster does. It is thread-safe. Only Workbench implements this interface.
 *
 * <p>What goes wrong inside a run is in its {@link RunResult}. A request that cannot be met throws
 * {@link WorkbenchException}: {@link UnknownRunException} if there is no such run, and {@link
 * ConflictException} if the run's present state stands in the way.
 */
public interface WorkbenchClient extends AutoCloseable {
  /** Runs a workflow until it ends or rests. */
  default <I, O> RunResult<O> run(Workflow<I, O> workflow, I input) {
    return start(workflow, input).await();
  }

  /** The same with options. */
  default <I, O> RunResult<O> run(Workflow<I, O> workflow, I input, RunOptions options) {
    return start(workflow, input, options).await();
  }

  /**
   * Starts a run, and returns once it is accepted.
   *
   * @throws DefinitionException if a step needs a runtime, capability, tool or limit that is
   *     lacking; nothing has been spent then
   */
  default <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input) {
    return start(workflow, input, RunOptions.defaults());
  }

  /** The same with options. */
  <I, O> RunHandle<O> start(Workflow<I, O> workflow, I input, RunOptions options);

  /**
   * Continues a run that is not at work, and returns once that is accepted. Finished work is
   * reused, and the failures that ended the run are retried. Only the embedded engine takes an
   * edited workflow.
   */
  default <O> RunHandle<O> resume(Workflow<?, O> workflow, String runId) {
    return resume(workflow, runId, ResumeOptions.defaults());
  }

  /** The same with options. */
  <O> RunHandle<O> resume(Workflow<?, O> workflow, String runId, ResumeOptions options);

  /**
   * Reopens a completed run with a request for changes. In {@code develop} it goes to the
   * implementer, and the whole change is then checked, reviewed and delivered again.
   *
   * @throws WorkbenchException if the run has not completed, or its workflow takes no {@linkplain
   *     RunResult#AMENDMENT amendments}
   */
  default <O> RunHandle<O> amend(Workflow<?, O> workflow, String runId, String request) {
    return resume(workflow, runId, ResumeOptions.defaults().amending(result(runId), request));
  }

  /**
   * Records a reply; only the first to a question counts. The run goes on by itself if it is on a
   * cluster, some process is driving it or its workflow is registered here, and otherwise when it
   * is resumed.
   */
  void answer(String runId, String questionId, Reply reply);

  /**
   * Gives a note to the agents of a run that is at work or rests, wherever it runs, and returns
   * once the note is stored. Each agent at work gets it in its turn if its runtime can do that, and
   * is otherwise interrupted and continued. Every later agent, reviewers and critics included, has
   * it in its prompt. No finished work is repeated for it. If the run completes and no agent has
   * seen it, that is among the run's failures.
   *
   * @param by who gives it
   * @return its number among {@link RunResult#notes}
   * @throws ConflictException if the run has ended; use {@link ResumeOptions#withNote} then
   */
  int steer(String runId, String by, String text);

  /**
   * Sends a signal, which is durable once this returns. The run keeps it until a step waits for it,
   * and goes on as it does after a {@linkplain #answer reply}, or in any engine that has its
   * workflow.
   *
   * @throws WorkbenchException if the workflow takes no signal of this name, or not this value
   * @throws ConflictException if the run has ended
   */
  default void signal(String runId, String name, Object value) {
    signal(runId, name, value, UUID.randomUUID().toString());
  }

  /**
   * The same for a sender that may repeat itself: of the signals with one name and key, only the
   * first counts. A repeat is no mistake, even once the run has ended, unless its value differs.
   *
   * @return whether this was the first
   */
  boolean signal(String runId, String name, Object value, String key);

  /** Asks a run to stop, wherever it runs, and returns at once. One that has ended stays so. */
  void cancel(String runId);

  /**
   * Waits until this engine, or the cluster, no longer drives the run. If the caller is
   * interrupted, the embedded engine suspends it, as in {@link RunHandle#await}.
   */
  RunResult<JsonNode> await(String runId);

  /** The run as it stands. */
  RunResult<JsonNode> result(String runId);

  /**
   * The same for a caller that has just read the run's {@link #events}, from the first. The
   * embedded engine then reads only later ones, which halves the time for a long run.
   */
  default RunResult<JsonNode> result(String runId, List<RunEvent> read) {
    return result(runId);
  }

  /** Whether any process is driving the run now. False if there is no such run. */
  boolean isDriven(String runId);

  /** The ids of all runs, also of unreadable ones. */
  List<String> runIds();

  /**
   * All readable runs, oldest first. This replays every one; {@link #findRuns(RunQuery)} does not.
   */
  List<RunResult<JsonNode>> runs();

  /** A page of runs, the latest first, from the store's index. */
  Page<RunSummary> findRuns(RunQuery query);

  /**
   * The ids of the damaged runs that queries leave out. {@link #result} says what is wrong. Without
   * an index, as on Temporal, the first call after a query gives what that query has found.
   */
  List<String> unreadableRuns();

  /** The open questions of all runs, those of the oldest run first. */
  List<Question> questions();

  /** A page of the open questions of the runs that match, those of the latest run first. */
  Page<Question> findQuestions(RunQuery query);

  /** The messages of all runs, oldest first. */
  List<Message> inbox();

  /**
   * What the runs with this label have used, by the label's value. It includes runs at work and, if
   * the store has an {@linkplain io.agentworkbench.spi.RunStore#index index}, deleted ones. A call
   * counts under the labels that its run had when the call ended.
   */
  default Map<String, Spend> spend(String label) {
    return spend(label, Instant.MIN, Instant.MAX);
  }

  /** The same for the calls that ended at {@code from} or later, and before {@code until}. */
  Map<String, Spend> spend(String label, Instant from, Instant until);

  /** A run's events after the one with this sequence number; 0 gives them all. */
  List<RunEvent> events(String runId, long after);

  /**
   * An artifact's bytes as they are now. Its digest in the result tells whether they have changed.
   */
  byte[] artifact(String runId, String path);

  /** The run's private folder on this machine, which is deleted with it. */
  Path folder(String runId);

  /**
   * The change of an isolated run, delivered or not. For any other, how its workspace now differs
   * from what it found. The run's files must be on this machine.
   */
  List<FileChange> changes(String runId);

  /**
   * Merges what an isolated run has not delivered into the user's working tree, <b>unverified</b>:
   * no check runs, and the run's status stays as it is.
   *
   * @return the paths changed
   * @throws ConflictException with nothing of the user's changed, if the run is being driven, or
   *     the change conflicts with the tree or removes lines that exist only in uncommitted work
   */
  List<String> apply(String runId);

  /** Like {@link #apply}, but such lines go. {@link #restore} brings them back. */
  List<String> forceApply(String runId);

  /**
   * Brings back uncommitted files as they were when the run began and, for a run in place, lost
   * ignored files, staged versions and stashes; all of them if {@code paths} is empty. A file that
   * was edited while the run rested comes back with those edits, once the run has gone on. What it
   * overwrites is first kept in the run's folder.
   *
   * @return the paths restored
   */
  List<String> restore(String runId, List<String> paths);

  /**
   * Removes a run with its artifacts, its copies of the user's files and any change that it has not
   * delivered. One that is being driven, or has a changed worktree, is refused.
   */
  void delete(String runId);

  /**
   * Deletes the runs that ended at least this long ago. It keeps those with an open question or a
   * breach that nobody has accepted, and those with the only copy of something: a change that is
   * not delivered or was set aside, what a person made in the checkout, a changed worktree, or an
   * uncommitted file that is gone from the user's tree.
   *
   * @return their ids
   */
  default List<String> prune(Duration olderThan) {
    return prune(olderThan, run -> true);
  }

  /** The same among some of the runs only, such as those of one workspace. */
  List<String> prune(Duration olderThan, Predicate<? super RunResult<JsonNode>> among);

  /**
   * The embedded engine suspends the runs that it drives, ending their processes. A cluster's runs
   * go on.
   */
  @Override
  void close();
}
