package io.agentworkbench.cli.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.StepKind;
import io.agentworkbench.StepView;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.text.PlainText;
import io.agentworkbench.internal.text.StepPaths;
import java.util.List;
import java.util.StringJoiner;

/**
 * What {@code validate} found.
 *
 * @param problems what keeps it from running, each with its file and line
 * @param notes what the user should know although it can run
 * @param json further keys for {@code --json}, such as {@code steps} or {@code tasks}
 * @param outline the same for people
 */
public record Validation(
    List<String> problems, List<String> notes, ObjectNode json, String outline) {

  /** A workflow that can run, with its steps at every depth in the order written. */
  public static Validation of(Workflow<?, ?> workflow, List<String> notes) {
    ObjectNode json = Json.object().put("workflow", workflow.name());
    StringJoiner outline = new StringJoiner("\n");
    describe(workflow.steps(), "", 0, json.putArray("steps"), outline);
    return new Validation(List.of(), notes, json, outline.toString());
  }

  /** Something that could not be loaded. */
  public static Validation of(WorkbenchException refusal) {
    List<String> problems =
        refusal instanceof DefinitionException definition
            ? definition.problems().stream().map(DefinitionException.Problem::toString).toList()
            : String.valueOf(refusal.getMessage()).lines().toList();
    return new Validation(problems, List.of(), Json.object(), "");
  }

  private static void describe(
      List<StepView> steps, String parent, int depth, ArrayNode json, StringJoiner outline) {
    for (StepView step : steps) {
      String path = parent + StepPaths.escape(step.id());
      String kind = PlainText.words(step.kind());
      ObjectNode entry =
          json.addObject()
              .put("id", step.id())
              .put("kind", kind)
              .put("phase", step.phase().orElse(null))
              .put("path", path)
              .put("source", step.source());
      if (step.kind() == StepKind.AGENT) {
        entry.put("prompt", step.prompt().orElse(null)).put("role", step.role().orElse(null));
      }
      String phase = step.phase().filter(any -> depth == 0).map(it -> ", in " + it).orElse("");
      outline.add("  ".repeat(depth + 1) + Text.line(step.id() + " (" + kind + phase + ")", 150));
      step.scopes()
          .values()
          .forEach(scope -> describe(scope, path + "/", depth + 1, json, outline));
    }
  }
}
