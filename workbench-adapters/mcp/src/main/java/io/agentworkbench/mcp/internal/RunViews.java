package io.agentworkbench.mcp.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.mcp.WorkflowHost;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.GateResult;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Runs as the model reads them, cut to a size that its context can take. */
record RunViews(WorkflowHost host, Runs runs, Elicitation person) {
  private static final int MAX_ITEMS = 50;
  private static final int MAX_LISTED = 8_000;
  private static final int MAX_TEXT = 1_000;
  private static final int MAX_VALUE = 8_000;

  /** Reads the journals of only the runs that it lists, and of one more. */
  ObjectNode list() {
    ObjectNode json = Json.object();
    ArrayNode listed = json.putArray("runs");
    RunQuery all = RunQuery.all().withLimit(RunQuery.MAX_LIMIT);
    for (Optional<RunQuery> query = Optional.of(all); query.isPresent(); ) {
      Page<RunSummary> page = host.workbench().findRuns(query.get());
      for (RunSummary found : page.items()) {
        Optional<RunResult<JsonNode>> run = shown(found);
        if (run.isPresent() && listed.size() == MAX_ITEMS) {
          return json.put("olderRunsLeftOut", true);
        }
        run.map(RunViews::brief).ifPresent(listed::add);
      }
      query = page.next().map(all::after);
    }
    return json;
  }

  private Optional<RunResult<JsonNode>> shown(RunSummary run) {
    try {
      return host.mayShow(run)
          ? Optional.of(host.workbench().result(run.runId())).filter(host::shows)
          : Optional.empty();
    } catch (WorkbenchException deletedOrDamaged) {
      return Optional.empty();
    }
  }

  ObjectNode of(RunResult<?> run) {
    ObjectNode json = brief(run).put("next", next(run));
    if (run.status() == RunStatus.RUNNING) {
      add(json, "runningSteps", running(run), TextNode::valueOf);
    } else {
      host.summary(run).ifPresent(text -> json.put("summary", McpJson.clip(text, MAX_VALUE)));
      add(json, "failures", run.failures(), RunViews::failure);
    }
    if (run.status() == RunStatus.COMPLETED) {
      JsonNode output = Shape.toJson(run.output());
      if (output.toString().length() <= MAX_VALUE) {
        json.set("output", output);
      } else {
        json.put("outputLeftOut", "It is long. Read it with read_output.");
      }
    }
    add(json, "questions", run.questions(), this::question);
    if (!run.branches().isEmpty()) {
      add(json, "branches", run.branches(), Shape::toJson);
    }
    if (!run.notes().isEmpty()) {
      add(json, "notes", run.notes().reversed(), RunViews::note);
    }
    add(json, "waits", run.waits(), Shape::toJson);
    add(json, "gates", run.gates().reversed(), RunViews::gate);
    add(json, "artifacts", run.artifacts(), artifact -> TextNode.valueOf(artifact.path()));
    add(json, "messages", run.messages().reversed(), it -> TextNode.valueOf(clip(it.text())));
    return json.set("spend", Shape.toJson(run.spend()));
  }

  private static ObjectNode brief(RunResult<?> run) {
    ObjectNode json =
        Json.object()
            .put("runId", run.runId())
            .put("workflow", run.workflow())
            .put("status", run.status().name())
            .put("updated", run.updated().toString());
    return run.dryRun() ? json.put("dryRun", true) : json;
  }

  private String next(RunResult<?> run) {
    if (!run.questions().isEmpty()) {
      return "Only the person can reply. Tell them the questions"
          + (runs.drives(run.runId())
              ? ". The run goes on by itself after a reply."
                  + (person.reachable()
                      ? " They are shown a form; if they have dismissed it, resume_run shows it again."
                      : "")
              : ", and call resume_run once they have replied.");
    }
    if (run.status() == RunStatus.WAITING && !run.waits().isEmpty()) {
      return "It waits for a time or a signal, which you cannot send. If this connection started or resumed it,"
          + " it goes on by itself; otherwise call resume_run.";
    }
    boolean limit = run.failures().stream().anyMatch(it -> it.kind() == Failure.Kind.LIMIT);
    return switch (run.status()) {
      case RUNNING -> "Follow it with inspect_run and waitSeconds.";
      case WAITING ->
          runs.drives(run.runId())
              ? "It has its reply and goes on. Follow it with inspect_run."
              : "It has its reply. Call resume_run.";
      case SUSPENDED, CANCELLED -> "It is not done. resume_run goes on where it stopped.";
      case FAILED ->
          limit
              ? "It is not done: a limit is spent, which only the person can raise."
              : "It is not done. resume_run retries what failed"
                  + run.resumeAt().map(time -> ", but not before " + time).orElse("")
                  + ".";
      case BLOCKED ->
          "It is not done, and you cannot overrule what blocked it. Tell the person the failures.";
      case COMPLETED -> {
        if (run.dryRun()) {
          yield "It was a dry run on placeholders, and did and verified nothing.";
        }
        yield run.succeeded() ? "It is done." : "It reached its end, but report its failures too.";
      }
    };
  }

  private List<String> running(RunResult<?> run) {
    Set<String> steps = new LinkedHashSet<>();
    for (RunEvent entry : host.workbench().events(run.runId(), 0)) {
      switch (entry.event()) {
        case Event.StepStarted step -> steps.add(step.step());
        case Event.StepFinished step -> steps.remove(step.step());
        case Event.RunResumed resumed -> steps.clear();
        default -> {}
      }
    }
    return List.copyOf(steps);
  }

  private JsonNode question(Question question) {
    ObjectNode json =
        Json.object()
            .put("id", question.id())
            .put("step", question.step())
            .put("approval", question.approval())
            .put("text", clip(question.text()));
    question
        .shown()
        .forEach(
            (label, value) ->
                json.withObjectProperty("shown")
                    .put(label, clip(value.isTextual() ? value.asText() : value.toString())));
    String[] words =
        question.approval()
            ? new String[] {"approve", question.runId(), "--question", question.id()}
            : new String[] {"answer", question.runId(), "--question", question.id(), "TEXT"};
    host.commandLine(words).ifPresent(line -> json.put("forThePersonToType", line));
    return json;
  }

  private static JsonNode note(Note note) {
    return Json.object()
        .put("by", note.by())
        .put("text", clip(note.text()))
        .put("seen", !note.seenBy().isEmpty());
  }

  private static JsonNode failure(Failure failure) {
    return Json.object()
        .put("step", failure.step())
        .put("kind", failure.kind().name())
        .put("message", clip(failure.message()))
        .put("tolerated", failure.tolerated());
  }

  private static JsonNode gate(GateResult gate) {
    ObjectNode json = Json.object().put("step", gate.step()).put("open", gate.open());
    add(
        json,
        "unmet",
        gate.rules().stream().filter(rule -> !rule.judgement().passed()).toList(),
        rule ->
            Json.object()
                .put("rule", rule.name())
                .put("status", rule.judgement().status().name())
                .put("evidence", clip(rule.judgement().evidence())));
    return json;
  }

  /** As many as fit, and the number of the others, so that a cut list never looks whole. */
  private static <T> void add(
      ObjectNode json, String key, List<T> items, Function<T, JsonNode> view) {
    ArrayNode listed = json.putArray(key);
    int size = 0;
    for (T item : items) {
      if (listed.size() == MAX_ITEMS || size > MAX_LISTED) {
        json.put(key + "LeftOut", items.size() - listed.size());
        return;
      }
      JsonNode entry = view.apply(item);
      size += entry.toString().length();
      listed.add(entry);
    }
  }

  private static String clip(String text) {
    return McpJson.clip(text, MAX_TEXT);
  }
}
