package io.agentworkbench.javascript.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Body;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Failure;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a script's {@code workflow()} calls into steps. */
final class WorkflowRequests {
  private final Source parent;
  private final Settings settings;
  private final ActionContext host;
  private final FreshScripts fresh;
  private final Set<Source> checked = new HashSet<>();

  WorkflowRequests(Source parent, Settings settings, ActionContext host) {
    this.parent = parent;
    this.settings = settings;
    this.host = host;
    fresh = new FreshScripts(parent, host);
  }

  /**
   * Finds the workflow and lays out its call.
   *
   * @throws WorkbenchException if there is none, or it cannot take these arguments
   */
  Request from(JsonNode call, long spent) {
    JsonNode content = call.path("content");
    Path folder = host.workspace().root();
    if (!content.has("name")) {
      return script(call, resolve(folder, content.path("scriptPath").asText()), spent);
    }
    String name = content.path("name").asText();
    ScriptFolders folders = ScriptFolders.from(folder, settings);
    return folders
        .find(name)
        .map(file -> script(call, file, spent))
        .or(
            () ->
                folders.andBeside(parent.path()).find(name).map(file -> script(call, file, spent)))
        .or(() -> settings.workflows().apply(name).map(workflow -> java(call, workflow)))
        // Public scripts look for these words, which are Claude Code's.
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "workflow('"
                        + name
                        + "'): no workflow with that name. Available: "
                        + folders.list().keySet()));
  }

  void endSession() {
    fresh.endSession();
  }

  /** Only script files, so that an error cannot quote any other file to the caller. */
  private static Path resolve(Path folder, String scriptPath) {
    if (!scriptPath.matches("[^\\x00]*\\.m?js")) {
      throw new WorkbenchException(
          "workflow(): scriptPath must name a .js file, not '" + scriptPath + "'.");
    }
    return folder.resolve(scriptPath).normalize();
  }

  private Request script(JsonNode call, Path file, long spent) {
    Source source = Source.read(file);
    if (!checked.contains(source)) {
      Syntax.check(source, settings);
      checked.add(source);
    }
    boolean confirm = fresh.isFresh(file, source, settings);
    AtomicReference<@Nullable ScriptError> thrown = new AtomicReference<>();
    JavaScript.Caller caller =
        new JavaScript.Caller(call.path("content").has("args"), spent, thrown::set);
    return request(
        call,
        source.meta().name(),
        flow -> {
          if (confirm) {
            flow.approval("confirm")
                .question(file + " was written during this run. Run it?")
                .showing("script", Ref.of(source.body()));
          }
          return flow.script(
              "script", new JavaScript(source, settings, Optional.of(caller)), Ref.of(args(call)));
        },
        () -> Optional.ofNullable(thrown.get()));
  }

  private static <I, O> Request java(JsonNode call, Workflow<I, O> workflow) {
    I input;
    try {
      input = workflow.input().fromJson(args(call));
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException(
          "workflow('" + workflow.name() + "'): args do not fit its input: " + e.getMessage(), e);
    }
    return request(
        call,
        workflow.name(),
        flow -> flow.call("workflow", workflow, Ref.of(input)).map(Shape::toJson),
        Optional::empty);
  }

  private static Request request(
      JsonNode call, String name, Body<JsonNode> steps, Supplier<Optional<ScriptError>> thrown) {
    return new Request(
        name,
        call.path("content"),
        flow -> {
          AgentRequests.text(call, "phase").ifPresent(flow::phase);
          return steps.define(flow);
        },
        failures ->
            thrown
                .get()
                .or(
                    () ->
                        Optional.of(
                            ScriptError.error(
                                failures.stream().map(Failure::message).collect(joining("\n")),
                                false))));
  }

  private static JsonNode args(JsonNode call) {
    return Objects.requireNonNullElse(call.path("content").get("args"), NullNode.instance);
  }
}
