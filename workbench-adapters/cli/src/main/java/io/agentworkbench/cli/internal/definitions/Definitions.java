package io.agentworkbench.cli.internal.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.cli.internal.markdown.SearchPaths;
import io.agentworkbench.templates.definitions.Intent;
import io.agentworkbench.templates.definitions.WorkflowPlugin;
import io.agentworkbench.templates.definitions.YamlWorkflows;
import io.agentworkbench.templates.skills.Skills;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The YAML workflows and plugins of one workspace. Calls by name go one way only, so that they
 * cannot go round in a circle: from any file to the project's workflows, from those to plugins, and
 * from plugins to the workflows that are not YAML.
 */
final class Definitions {
  private static final List<String> WORKFLOW_FOLDERS =
      List.of(".agents/workflows", ".agent/workflows");
  private static final Pattern YAML = Pattern.compile("(?i)(.+)\\.ya?ml");

  private final Setup setup;
  private final DefinitionOptions options;
  private final Supplier<YamlWorkflows> base = Suppliers.memoize(this::base);
  private final Supplier<List<WorkflowPlugin>> plugins = Suppliers.memoize(this::loadPlugins);

  Definitions(Setup setup) {
    this.setup = setup;
    this.options = setup.options(DefinitionOptions::new);
  }

  static boolean isYaml(Path file) {
    return Files.isRegularFile(file) && YAML.matcher(String.valueOf(file.getFileName())).matches();
  }

  Workflow<JsonNode, JsonNode> load(Path file) {
    return forProject()
        .withWorkflows(
            name -> Optional.ofNullable(projectFiles().get(name)).map(forProject()::load))
        .load(file);
  }

  WorkflowPlugin loadPlugin(Path folder) {
    return base.get().loadPlugin(folder);
  }

  /** The project's workflow files, by their names without the extension. */
  Map<String, Path> projectFiles() {
    Map<String, Path> files = new TreeMap<>();
    WORKFLOW_FOLDERS.stream()
        .flatMap(folder -> children(folder).stream())
        .filter(Definitions::isYaml)
        .forEach(
            file ->
                files.putIfAbsent(
                    YAML.matcher(String.valueOf(file.getFileName())).replaceFirst("$1"), file));
    return files;
  }

  /** The workflows of all plugins. Of two with one name, the earlier plugin's is used. */
  Map<String, Workflow<?, ?>> pluginWorkflows() {
    Map<String, Workflow<?, ?>> workflows = new TreeMap<>();
    plugins.get().stream()
        .flatMap(plugin -> plugin.workflows().stream())
        .forEach(workflow -> workflows.putIfAbsent(workflow.name(), workflow));
    return workflows;
  }

  /** The intents of the user's plugins or, if they have none, of the example. */
  List<Intent> intents() {
    List<WorkflowPlugin> all = plugins.get();
    List<Intent> own =
        all.subList(0, all.size() - 1).stream()
            .flatMap(plugin -> plugin.intents().stream())
            .toList();
    return own.isEmpty() ? all.getLast().intents() : own;
  }

  private YamlWorkflows forProject() {
    return base.get().withWorkflows(name -> Optional.ofNullable(pluginWorkflows().get(name)));
  }

  private YamlWorkflows base() {
    YamlWorkflows loader =
        YamlWorkflows.create()
            .withLimits(setup.limits())
            .withSkills(Skills.load(SearchPaths.of(setup)))
            .withWorkflows(this::notYaml);
    return options.allowScripts ? loader.allowingScripts() : loader;
  }

  private Optional<Workflow<?, ?>> notYaml(String name) {
    return Workflows.among(
            catalog -> !catalog.getClass().getPackage().equals(getClass().getPackage()),
            name,
            setup)
        .map(Launchable::workflow);
  }

  /** The named plugins, the project's, and last the example. */
  private List<WorkflowPlugin> loadPlugins() {
    List<WorkflowPlugin> loaded = new ArrayList<>();
    options.plugins.forEach(folder -> loaded.add(loadPlugin(folder)));
    for (Path folder : children(".agents/plugins")) {
      try {
        if (Files.exists(folder.resolve(WorkflowPlugin.MANIFEST))
            && !options.plugins.contains(folder)) {
          loaded.add(loadPlugin(folder));
        }
      } catch (WorkbenchException e) {
        setup.shell().note(String.valueOf(e.getMessage()));
      }
    }
    loaded.add(base.get().examplePlugin());
    return loaded;
  }

  private List<Path> children(String folder) {
    Path path = setup.dir().resolve(folder);
    if (!Files.isDirectory(path)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(path)) {
      return children.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
