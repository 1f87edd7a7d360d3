package io.agentworkbench.server.internal.pages;

import static io.agentworkbench.templates.report.internal.Html.tag;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.view.JsonSchemas;
import io.agentworkbench.server.Desk;
import io.agentworkbench.server.Task;
import io.agentworkbench.templates.report.internal.Formats;
import io.agentworkbench.templates.report.internal.Frame;
import io.agentworkbench.templates.report.internal.Html;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The choice of a workflow, and the form made of its input. */
record StartPage(Desk desk) {
  String page(String chosen, String person) {
    Map<String, String> all = desk.workflows();
    String name = chosen.isEmpty() && all.size() == 1 ? all.keySet().iterator().next() : chosen;
    Html main = tag("main.narrow");
    if (name.isEmpty()) {
      main.add(
          tag("h1.plain", "Start a run"),
          tag("p.quiet", all.isEmpty() ? "No workflow can be started here." : "Choose a workflow."),
          tag("div.card.list", all.entrySet().stream().map(StartPage::choice)));
    } else {
      Html form =
          Forms.form("form.card.form", "start", "start " + name, Map.of("workflow", name))
              .add(fields(name).html())
              .add(Forms.problem(), tag("p.buttons", Forms.button("button.primary", "Start", "")));
      main.add(tag("h1.plain", "Start " + name), tag("p.quiet", all.getOrDefault(name, "")), form);
    }
    return Frame.served("Start a run · Workbench", person, List.of(), main);
  }

  private static Html choice(Map.Entry<String, String> workflow) {
    return tag(
            "a.item",
            tag("b", workflow.getKey()),
            tag("span.quiet", Formats.gist(workflow.getValue(), 240)))
        .with("href", Query.address("start", "workflow", workflow.getKey()));
  }

  /** What the filled form asks for. */
  Task task(String name, Map<String, String> filled) {
    JsonNode input = fields(name).value(filled);
    if (input.isTextual()) {
      return Task.withGoal(name, input.textValue());
    }
    if (input instanceof ObjectNode fields && fields.path("goal").isTextual()) {
      Task task = Task.withGoal(name, fields.remove("goal").textValue());
      return fields.isEmpty()
          ? task
          : new Task(name, task.goal(), Optional.of(fields), task.options());
    }
    return Task.withInput(name, input);
  }

  private SchemaForm fields(String name) {
    if (!desk.workflows().containsKey(name)) {
      throw new WorkbenchException("There is no workflow '" + name + "' to start here.");
    }
    return new SchemaForm(JsonSchemas.of(desk.workflow(name).input()), "Goal");
  }
}
