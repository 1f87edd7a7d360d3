package io.agentworkbench.cli.internal.definitions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.service.AutoService;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.FileKind;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Validation;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.definitions.Intent;
import io.agentworkbench.templates.definitions.WorkflowPlugin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A plugin's folder or manifest, which can be validated but is not one workflow. */
@AutoService(FileKind.class)
public final class PluginFolders implements FileKind {
  @Override
  public String name() {
    return "a plugin";
  }

  @Override
  public boolean accepts(Path file) {
    return Files.isRegularFile(folder(file).resolve(WorkflowPlugin.MANIFEST));
  }

  @Override
  public int priority() {
    return 10;
  }

  @Override
  public Launchable load(Path file, Setup setup) {
    WorkflowPlugin plugin = new Definitions(setup).loadPlugin(folder(file));
    throw new WorkbenchException(
        "This is a plugin. Name one of its workflows (%s) and add --plugin %s."
            .formatted(String.join(", ", workflows(plugin)), folder(file)));
  }

  @Override
  public Validation validate(Path file, Setup setup) {
    WorkflowPlugin plugin;
    try {
      plugin = new Definitions(setup).loadPlugin(folder(file));
    } catch (WorkbenchException e) {
      // The mistakes come as a list below a heading, which is not one of them.
      List<String> lines = List.of(String.valueOf(e.getMessage()).split("\n  - ", -1));
      return new Validation(
          lines.subList(lines.size() > 1 ? 1 : 0, lines.size()), List.of(), Json.object(), "");
    }
    List<String> intents = plugin.intents().stream().map(Intent::name).toList();
    ObjectNode json = Json.object().put("plugin", plugin.name());
    json.set("workflows", Shape.toJson(workflows(plugin)));
    json.set("intents", Shape.toJson(intents));
    return new Validation(
        List.of(),
        List.of(),
        json,
        "  workflows: %s\n  intents: %s"
            .formatted(String.join(", ", workflows(plugin)), String.join(", ", intents)));
  }

  private static List<String> workflows(WorkflowPlugin plugin) {
    return plugin.workflows().stream().map(Workflow::name).toList();
  }

  private static Path folder(Path file) {
    return file.endsWith(WorkflowPlugin.MANIFEST) ? requireNonNull(file.getParent()) : file;
  }
}
