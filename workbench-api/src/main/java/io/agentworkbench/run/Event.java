package io.agentworkbench.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.StepKind;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.workspace.DeliveredBranch;
import io.agentworkbench.workspace.Destination;
import io.agentworkbench.workspace.Worktree;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Something that happened in a run. The journal is these events and nothing else, so progress,
 * reports, traces and tests all read the same stream. Ignore kinds that you do not know.
 *
 * <p>A <i>step</i> is named by its path (see {@link Failure#step}). A <i>call</i> is one recorded
 * effect of a step: for an agent, one attempt. Work that a resumed run reuses makes no new events.
 *
 * <p>Only Workbench implements this interface.
 */
public interface Event {
  /**
   * The first event of every run.
   *
   * @param isolated whether it works in a private checkout, if it has a workspace and is no dry run
   * @param destination where it delivers; empty for the tree
   */
  record RunStarted(
      String workflow,
      String version,
      JsonNode input,
      Optional<String> workspace,
      Limits limits,
      Map<String, String> labels,
      boolean dryRun,
      boolean isolated,
      Optional<Destination> destination)
      implements Event {}

  /**
   * The run goes on after a stop or a crash.
   *
   * @param rerun finished calls whose results the run can no longer use
   * @param changesAccepted whether the user accepted the workspace breaches found so far
   * @param newVersion the workflow's version from now on, if the resume changes it
   */
  record RunResumed(
      String workflow,
      Limits limits,
      Map<String, String> labels,
      List<String> rerun,
      boolean changesAccepted,
      Optional<String> newVersion)
      implements Event {}

  /** The run ends or rests. {@code worked} is all its working time so far. */
  record RunStopped(
      RunStatus status, Optional<JsonNode> output, List<Failure> failures, Duration worked)
      implements Event {}

  /** A step begins, or is taken up again. {@code label} is what a script called it. */
  record StepStarted(String step, StepKind kind, Optional<String> phase, Optional<String> label)
      implements Event {}

  /** A step ends or rests, with any status but {@code RUNNING}. */
  record StepFinished(String step, RunStatus status) implements Event {}

  /**
   * A call is about to be made.
   *
   * @param key the idempotency key, the same for every delivery of this call
   * @param repeat whether it is delivered again, after a crash or a fault
   * @param request for an agent its role and route, for a command its arguments, for a task its
   *     input
   * @param prompt an agent's prompt in parts, each cut at 1 MiB; joined by blank lines they are the
   *     text
   */
  record CallStarted(
      String call,
      String step,
      StepKind kind,
      String fingerprint,
      String key,
      boolean repeat,
      JsonNode request,
      List<String> prompt,
      Optional<Watch> watch)
      implements Event {}

  /**
   * The workspace before a call, and what the call may do to it.
   *
   * @param worktree the worktree's name, or empty for the run's workspace
   * @param state identifies everything that counts as a write, such as git's hooks, besides the
   *     tree
   * @param grant the patterns that it may write
   * @param enforced whether a write outside the grant is a breach
   * @param examines whether it is a check or review, whose result is about this tree
   */
  record Watch(
      String worktree,
      String state,
      String tree,
      List<String> grant,
      boolean enforced,
      boolean examines) {}

  /** A line of progress from a running call. */
  record Activity(String call, String text) implements Event {}

  /**
   * A call has ended.
   *
   * @param order its place in the run's order, if that is not this event's own sequence number;
   *     else 0
   * @param value its result, or JSON null; for an agent, an object with the answer's {@code text}
   *     and any {@code output}, or after a fault with any {@code retryAfter}; for a task that
   *     failed, the classes {@code thrown}, or after a fault its {@code retryAt}
   * @param tree the workspace's digest afterwards
   */
  record CallFinished(
      String call,
      String step,
      String fingerprint,
      long order,
      Ending ending,
      JsonNode value,
      Optional<Failure> failure,
      Optional<AgentCall> agent,
      String stderr,
      Optional<String> tree,
      Optional<Breach> breach)
      implements Event {}

  /**
   * A call is put off: an agent's service is down or limited, or a task is to be tried again.
   *
   * @param waits whether the run waits for that time; otherwise it stops
   */
  record CallPostponed(String call, String step, Instant until, String reason, boolean waits)
      implements Event {}

  /**
   * The record of a call goes on counting, though it would have been made again.
   *
   * @param fingerprint the request that it stands for from now on
   * @param reordered whether it also takes this event's place in the run's order
   */
  record CallKept(String call, String fingerprint, boolean reordered) implements Event {}

  /** How a call ended. */
  enum Ending {
    /** With a value or a failure that a resumed run reuses. */
    SETTLED,
    /** With a transient or fatal fault, so it will be made again. */
    FAULTED,
    /** By cancellation or a crash, so its effects are unknown. */
    INTERRUPTED
  }

  /**
   * What {@code steps}, which ran at the same time, have done that they may not.
   *
   * @param paths those that changed outside their grants
   * @param lost the user's uncommitted files, staged versions, stashes and ignored files
   */
  record Breach(
      List<String> steps,
      List<String> paths,
      @JsonProperty(defaultValue = "[]") @JsonInclude(JsonInclude.Include.NON_EMPTY)
          List<String> lost) {}

  /** These calls, or gates, no longer count. */
  record Retired(List<String> calls, Retired.Cause cause) implements Event {
    /** Why they no longer count. */
    public enum Cause {
      /** They failed, and the user resumed the run. */
      RETRY,
      /** The user asked for a rerun from a step. */
      FORCED,
      /** Someone has edited the tree that they saw. */
      STALE,
      /** The run no longer comes by them. */
      PASSED_OVER,
      /** The user asked for a rerun from a step that took a signal, and so for another signal. */
      SIGNAL_REFUSED
    }
  }

  /**
   * The answer of {@code call} was discarded.
   *
   * @param byCritic whether a critic rejected it, and not its schema
   * @param retried whether the step was granted another attempt
   */
  record AttemptRejected(String call, String step, boolean byCritic, String reason, boolean retried)
      implements Event {}

  /** A Java tool is about to run for an agent. */
  record ToolStarted(ToolCall call) implements Event {}

  /** An agent's call of a Java tool has its result, whether or not the tool ran. */
  record ToolFinished(ToolCall call) implements Event {}

  /** A gate has judged its rules. */
  record GateChecked(GateResult gate) implements Event {}

  /** A file has been written and indexed. */
  record ArtifactSaved(Artifact artifact) implements Event {}

  /** A message has gone to the inbox. */
  record MessagePosted(String step, String text) implements Event {}

  /** A worktree holds changes or, if its list of them is empty, no longer does. */
  record WorktreeChanged(Worktree worktree) implements Event {}

  /** The run works in a private checkout, or has removed it with nothing left to deliver. */
  record CheckoutChanged(Optional<String> folder) implements Event {}

  /** A branch has been made, has grown, or has got its pull request. */
  record BranchDelivered(DeliveredBranch branch) implements Event {}

  /** For the first time in the run, a process starts under this confinement. */
  record Confined(Confinement by) implements Event {}

  /** A person has steered the run with a {@link Note}. */
  record NoteAdded(int number, String by, String text) implements Event {}

  /** The agent of a call has answered, and had these notes, by their numbers, before it did. */
  record NotesSeen(String call, String step, List<Integer> notes) implements Event {}

  /** A person is asked, on behalf of {@code call}. */
  record QuestionAsked(String call, Question question) implements Event {}

  /** A step begins to wait. Its {@link CallFinished} has the time due, or the signal's value. */
  record WaitStarted(Wait waiting) implements Event {}

  /** A step no longer waits, as it has lost a race or the run no longer comes by it. */
  record WaitWithdrawn(String step) implements Event {}

  /** From now on the run accepts signals of this name whose values fit the JSON Schema. */
  record SignalDeclared(String name, JsonNode schema) implements Event {}

  /** A signal has arrived. */
  record SignalReceived(Signal signal) implements Event {}

  /**
   * The first reply to a question has arrived.
   *
   * @param given when it was given, if that may be well before this event
   */
  record QuestionAnswered(String question, Reply reply, Optional<Instant> given) implements Event {
    /** A reply that is recorded as it is given. */
    public QuestionAnswered(String question, Reply reply) {
      this(question, reply, Optional.empty());
    }
  }

  /** A question, and any reply to it, no longer counts. */
  record QuestionClosed(String question, QuestionClosed.Cause cause) implements Event {
    /** Why it no longer counts. */
    public enum Cause {
      /** The workspace changed after it was asked. */
      LAPSED,
      /** Its deadline passed. */
      EXPIRED,
      /** The run no longer asks it. */
      WITHDRAWN
    }
  }
}
