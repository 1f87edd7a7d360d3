package io.agentworkbench.templates.definitions.internal.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.ArtifactStep;
import io.agentworkbench.CommandResult;
import io.agentworkbench.CommandStep;
import io.agentworkbench.Retry;
import io.agentworkbench.Shape;
import io.agentworkbench.TaskStep;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Commands, tools, artifacts and messages. */
final class WorkSteps {
  /** The value of a command that must succeed. */
  static final ValueType COMMAND = ValueType.fields(Map.of("output", ValueType.STRING));

  /** The value of a command that may fail. */
  static final ValueType EXIT =
      ValueType.fields(
          new TreeMap<>(
              Map.of(
                  "output",
                  ValueType.STRING,
                  "succeeded",
                  ValueType.BOOLEAN,
                  "exitCode",
                  ValueType.INTEGER)));

  private static final ValueType SAVED =
      ValueType.fields(new TreeMap<>(Map.of("path", ValueType.STRING, "digest", ValueType.STRING)));

  private WorkSteps() {}

  static Step command(StepSource site) {
    Expression<List<String>> arguments = CommandArguments.read(site.main(), site.names());
    boolean mayFail = site.flag("mayFail");
    boolean offline = site.flag("offline");
    boolean check = site.flag("check");
    boolean repeatable = site.flag("repeatable");
    List<String> mayWrite = fixedPaths(site.get("mayWrite"));
    List<String> produces = fixedPaths(site.get("produces"));
    Optional<Duration> timeout = site.timeout();
    Critics critics =
        Critics.read(site, repeatable || check, EXIT, result -> json((CommandResult) result, true));
    return new Step(
        mayFail ? EXIT : COMMAND,
        (flow, bindings) -> {
          CommandStep step =
              check
                  ? flow.check(site.id(), arguments.in(bindings))
                  : flow.command(site.id(), arguments.in(bindings));
          if (offline) {
            step.offline();
          }
          if (mayFail) {
            step.mayFail();
          } else {
            step.mustSucceed();
          }
          if (repeatable) {
            step.repeatable();
          }
          if (!mayWrite.isEmpty()) {
            step.mayWrite(mayWrite.toArray(String[]::new));
          }
          step.produces(produces.toArray(String[]::new));
          critics.addTo(step::critic, step::retries, bindings);
          timeout.ifPresent(step::timeout);
          return step.map(result -> json(result, mayFail));
        });
  }

  private static JsonNode json(CommandResult result, boolean withExit) {
    ObjectNode json = Json.object().put("output", output(result));
    return withExit
        ? json.put("succeeded", result.succeeded()).put("exitCode", result.exitCode())
        : json;
  }

  /**
   * After a success it is a value, as in a shell's {@code $(...)}; after a failure, the reason. A
   * result from before streams were kept apart stays as the later steps of its run have seen it.
   */
  private static String output(CommandResult result) {
    if (!result.succeeded() || !result.streamsKnown()) {
      return result.output();
    }
    String stdout = result.stdout();
    int lineEnd = stdout.endsWith("\r\n") ? 2 : stdout.endsWith("\n") ? 1 : 0;
    return stdout.substring(0, stdout.length() - lineEnd);
  }

  private static List<String> fixedPaths(YamlNode node) {
    List<String> paths = node.texts();
    if (paths.stream().anyMatch(path -> path.contains("${"))) {
      node.problem("a command's paths cannot hold references. Write them out.");
    }
    return paths;
  }

  static Step tool(StepSource site) {
    String name = site.main().text().orElse("");
    site.surroundings().toolRefusal(name).ifPresent(site.main()::problem);
    Value input = input(site);
    ValueType type = site.output(ValueType.ANY);
    boolean repeatable = site.flag("repeatable");
    Optional<Duration> timeout = site.timeout();
    Critics critics = Critics.read(site, repeatable, type, Shape::toJson);
    Optional<Retry> retry = retry(site.get("retry"));
    return new Step(
        type,
        (flow, bindings) -> {
          TaskStep<JsonNode> step =
              flow.tool(site.id(), name, input.in(bindings), Shape.json(type.schema()));
          if (repeatable) {
            step.repeatable();
          }
          critics.addTo(step::critic, step::retries, bindings);
          timeout.ifPresent(step::timeout);
          retry.ifPresent(step::retry);
          return step;
        });
  }

  private static Optional<Retry> retry(YamlNode node) {
    node.allowKeys("on", "attempts", "backoff", "maxBackoff");
    if (!node.isMapping() || !node.require("on").isPresent()) {
      return Optional.empty();
    }
    try {
      Retry usual = Retry.on(node.get("on").texts());
      Duration first = node.get("backoff").duration().orElse(usual.backoff());
      return Optional.of(
          usual
              .attempts(node.get("attempts").integer(1, Integer.MAX_VALUE).orElse(usual.attempts()))
              .backoff(
                  first,
                  node.get("maxBackoff")
                      .duration()
                      .orElse(
                          first.compareTo(usual.maxBackoff()) > 0 ? first : usual.maxBackoff())));
    } catch (WorkbenchException e) {
      node.problem(String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  /** What a step hands over under {@code with}: any value, and an empty object by default. */
  static Value input(StepSource site) {
    YamlNode with = site.get("with");
    return with.isPresent() ? Template.value(with, site.names()) : Template.object(Map.of());
  }

  static Step artifact(StepSource site) {
    Expression<String> path = Template.text(site.main(), site.names());
    Value content = Template.value(site.node().require("content"), site.names());
    boolean inWorkspace = site.flag("inWorkspace");
    return new Step(
        SAVED,
        (flow, bindings) -> {
          ArtifactStep step = flow.artifact(site.id(), path.in(bindings), content.data(bindings));
          if (inWorkspace) {
            step.inWorkspace();
          }
          return step.map(
              saved -> Shape.toJson(Map.of("path", saved.path(), "digest", saved.digest())));
        });
  }

  static Step message(StepSource site) {
    Expression<String> text = Template.text(site.main(), site.names());
    return new Step(
        ValueType.NOTHING,
        (flow, bindings) -> {
          flow.notify(site.id(), text.in(bindings));
          return Value.NOTHING.in(bindings);
        });
  }
}
