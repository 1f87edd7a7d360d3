package io.agentworkbench.engine.internal.ledger;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.AgentCall;
import io.agentworkbench.agent.ToolCall;
import io.agentworkbench.run.Artifact;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.Message;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.Signal;
import io.agentworkbench.run.Spend;
import io.agentworkbench.run.Wait;
import io.agentworkbench.workspace.DeliveredBranch;
import io.agentworkbench.workspace.Destination;
import io.agentworkbench.workspace.Worktree;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A run at one moment. */
record RunPicture<O>(
    String runId,
    String workflow,
    String version,
    RunStatus status,
    JsonNode input,
    @JsonIgnore Shape<O> shape,
    @JsonProperty("output") Optional<JsonNode> value,
    List<Failure> failures,
    List<Failure> unhandledFailures,
    Optional<Instant> resumeAt,
    List<Question> questions,
    List<Wait> waits,
    List<Signal> signals,
    List<Replied> replies,
    List<Note> notes,
    List<GateResult> gates,
    List<Artifact> artifacts,
    List<AgentCall> agentCalls,
    List<ToolCall> toolCalls,
    List<TaskValue> taskValues,
    List<Event.AttemptRejected> rejections,
    List<Message> messages,
    List<Worktree> worktrees,
    Set<Confinement> confinement,
    Spend spend,
    Limits limits,
    Map<String, String> labels,
    Optional<Path> workspace,
    Optional<Path> checkout,
    Destination destination,
    List<DeliveredBranch> branches,
    boolean dryRun,
    Instant started,
    Instant updated)
    implements RunResult<O> {
  @Override
  public O output() {
    return shape.fromJson(
        value.orElseThrow(() -> new WorkbenchException("There is no output. " + this)));
  }

  @Override
  @JsonProperty
  public boolean succeeded() {
    return RunResult.super.succeeded();
  }

  @Override
  @JsonProperty
  public Optional<String> evidence() {
    return RunResult.super.evidence();
  }

  @Override
  public String toString() {
    return Streams.concat(
            failures.stream().map(Failure::toString),
            questions.stream()
                .map(
                    question ->
                        question.step() + " asks (" + question.id() + "): " + question.text()),
            waits.stream()
                .map(
                    wait ->
                        wait.step()
                            + wait.signal()
                                .map(name -> " waits for the signal '" + name + "'")
                                .orElseGet(() -> " sleeps until " + wait.until().orElseThrow())))
        .limit(20)
        .map(line -> "\n  - " + line)
        .collect(joining("", "Run '" + runId + "' of " + workflow + " is " + status + ".", ""));
  }
}
