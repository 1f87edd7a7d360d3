package io.agentworkbench.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.workspace.DeliveredBranch;
import io.agentworkbench.workspace.Destination;
import io.agentworkbench.workspace.Worktree;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * An immutable picture of a run. {@link io.agentworkbench.Shape#toJson} gives it with a key for
 * each part; "output" is null until the run has completed.
 *
 * <p>Only Workbench implements this interface.
 */
public interface RunResult<O> {
  /** The name of the actions whose text is a run's {@link #evidence}. */
  String EVIDENCE = "state-evidence";

  /** The label with the number of the issue that a run's pull request is to close. */
  String ISSUE = "issue";

  /**
   * The name of the action with which a workflow, at its end, looks for further {@link
   * #amendments}. Amending the run resumes it from the latest step of that action.
   */
  String AMENDMENT = "amendment";

  /** The run's id. */
  String runId();

  /** The workflow's name. */
  String workflow();

  /** The version of the workflow that started it, or that last resumed it. */
  String version();

  /** Where it stands. See also {@link #succeeded}. */
  RunStatus status();

  /**
   * True if it completed and nothing failed on the way, not even a tolerated step. A dry run
   * verifies nothing, so it has never succeeded.
   */
  default boolean succeeded() {
    return status() == RunStatus.COMPLETED && failures().isEmpty() && !dryRun();
  }

  /** What it was started with, as JSON. */
  JsonNode input();

  /**
   * The workflow's value.
   *
   * @throws WorkbenchException if the run did not complete, saying why
   */
  O output();

  /** Everything that failed or blocked, with its cause, as of the last stop. */
  List<Failure> failures();

  /**
   * The tolerated failures that a script got as null, as opposed to those that an {@code attempt}
   * was written for. With any of these, the output rests on part of the work.
   */
  List<Failure> unhandledFailures();

  /**
   * When a resume is worth trying, if an {@linkplain Failure.Kind#OUTAGE outage} stopped the run.
   */
  Optional<Instant> resumeAt();

  /** The questions that wait for a reply. */
  List<Question> questions();

  /** The steps that wait for a time or a signal. */
  List<Wait> waits();

  /** The signals that it has accepted, in order, whether or not a step has taken them. */
  List<Signal> signals();

  /** The replies given so far, each with what it answered, in order. */
  List<Replied> replies();

  /** The notes with which people have steered it, in order. */
  List<Note> notes();

  /** What each gate that was reached found. */
  List<GateResult> gates();

  /** The latest version of each artifact. */
  List<Artifact> artifacts();

  /** Every agent call that ended, discarded and failed ones included. */
  List<AgentCall> agentCalls();

  /** Every call of a Java tool that its agents made, in order. */
  List<ToolCall> toolCalls();

  /** What each task gave, in order, also those whose records a resume has since given up. */
  List<TaskValue> taskValues();

  /**
   * What the checks last showed of its change, in one line: the latest text from an action named
   * {@link #EVIDENCE}. A dry run has none, and nor has an amendment until it is checked itself.
   */
  default Optional<String> evidence() {
    List<String> amendments = amendments();
    return taskValues().reversed().stream()
        .takeWhile(
            task ->
                !(task.action().equals(AMENDMENT) && amendments.contains(task.value().asText())))
        .filter(task -> !dryRun() && task.action().equals(EVIDENCE))
        .findFirst()
        .map(task -> task.value().asText());
  }

  /** The attempts that were discarded, with the reasons. */
  List<Event.AttemptRejected> rejections();

  /** What the run posted to the inbox. */
  List<Message> messages();

  /** The worktrees that hold changes not yet integrated. */
  List<Worktree> worktrees();

  /**
   * What confined its agent programs, commands and checks: several, if that differed among them.
   * Empty if it started none, or worked in place and asked for no sandbox.
   */
  Set<Confinement> confinement();

  /** The total, over all resumes. */
  Spend spend();

  /** The limits in force. */
  Limits limits();

  /** What the host attached to the run. */
  Map<String, String> labels();

  /**
   * The changes that were asked for after it had completed, in order. They are the labels
   * "amendment.1" and so on.
   */
  default List<String> amendments() {
    Map<String, String> labels = labels();
    return IntStream.iterate(1, n -> labels.containsKey(AMENDMENT + "." + n), n -> n + 1)
        .mapToObj(n -> labels.getOrDefault(AMENDMENT + "." + n, ""))
        .toList();
  }

  /** The workspace, unless the run was given none. */
  Optional<Path> workspace();

  /**
   * The workspace's counterpart in the run's private checkout, where its change can be tried and
   * mended. Empty for a run in place, and for one that has completed with nothing left to deliver.
   */
  Optional<Path> checkout();

  /** Where it delivers its change. That is fixed when it starts. */
  Destination destination();

  /** The branches that it has made, the lowest first. The last has the whole change. */
  List<DeliveredBranch> branches();

  /** Whether its answers are placeholders. */
  boolean dryRun();

  /** When it first began. */
  Instant started();

  /** The time of its latest event. */
  Instant updated();

  /**
   * A question and the reply to it.
   *
   * @param lapsed whether it no longer counts, since what it was about has changed
   */
  record Replied(Question question, Reply reply, Instant time, boolean lapsed) {}

  /**
   * The result of one run of a task.
   *
   * @param action the name of its {@link io.agentworkbench.Action}
   */
  record TaskValue(String step, String action, JsonNode value) {}
}
