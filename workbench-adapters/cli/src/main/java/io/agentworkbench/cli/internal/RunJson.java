package io.agentworkbench.cli.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.Shape;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.Labels;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.workspace.DeliveredBranch;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** A run as {@code --json} prints it. */
public final class RunJson {
  private RunJson() {}

  public static ObjectNode of(RunResult<?> run) {
    ObjectNode json = brief(run);
    json.set("output", run.status() == RunStatus.COMPLETED ? Shape.toJson(run.output()) : null);
    json.set("failures", Shape.toJson(run.failures()));
    json.set("unhandledFailures", Shape.toJson(run.unhandledFailures()));
    json.set("questions", Shape.toJson(run.questions()));
    json.set("notes", Shape.toJson(run.notes()));
    json.set("waits", Shape.toJson(run.waits()));
    json.set("confinement", Shape.toJson(run.confinement()));
    json.put("evidence", run.evidence().orElse(null));
    Optional<DeliveredBranch> top = run.branches().reversed().stream().findFirst();
    json.put("deliver", run.destination().word());
    json.put("branch", top.map(DeliveredBranch::name).orElse(null));
    json.put("pullRequest", top.flatMap(DeliveredBranch::pullRequest).orElse(null));
    json.set("branches", Shape.toJson(run.branches()));
    json.set("gates", Shape.toJson(run.gates()));
    json.set("artifacts", Shape.toJson(run.artifacts()));
    json.set("messages", Shape.toJson(run.messages()));
    json.set("worktrees", Shape.toJson(run.worktrees()));
    return json;
  }

  /** What a listing needs. */
  public static ObjectNode brief(RunResult<?> run) {
    return Json.object()
        .put("runId", run.runId())
        .put("status", run.status().name())
        .put("workflow", run.workflow())
        .put("dryRun", run.dryRun())
        .put("workspace", run.workspace().map(Path::toString).orElse(null))
        .put("checkout", run.checkout().map(Path::toString).orElse(null))
        .put("started", run.started().toString())
        .put("updated", run.updated().toString())
        .put("resumeAt", run.resumeAt().map(Instant::toString).orElse(null))
        .<ObjectNode>set("labels", Shape.toJson(Labels.given(run.labels())))
        .set("spend", Shape.toJson(run.spend()));
  }

  /** A refusal, with every key that a reader of a run looks for. */
  static ObjectNode error(String message) {
    ObjectNode json = Json.object().put("error", message);
    json.putNull("runId").putNull("status").putNull("output").putArray("questions");
    json.putArray("failures").addObject().put("step", "").put("message", message);
    return json;
  }
}
