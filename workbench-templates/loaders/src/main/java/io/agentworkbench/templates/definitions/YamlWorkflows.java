package io.agentworkbench.templates.definitions;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.run.Limits;
import io.agentworkbench.templates.definitions.internal.plugins.PluginFolder;
import io.agentworkbench.templates.definitions.internal.yaml.Loader;
import io.agentworkbench.templates.definitions.internal.yaml.LoaderSettings;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.skills.Skills;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/**
 * Loads workflows written in YAML, on their own or in plugins. Immutable and thread-safe.
 *
 * <p>A loaded workflow takes a JSON object of its inputs. Loading throws a {@link
 * WorkbenchException} that gives file, line and remedy for each mistake.
 *
 * <p>A script file runs by its {@code #!} line, or else by its extension. A person is asked if it
 * changed between loading and launch. Its copy runs whatever then happens to the file, also after a
 * restart; resuming from its step takes a new one. A script step that is reached while scripts are
 * off fails, and can be resumed with them on. A malformed callback fails the step.
 */
public final class YamlWorkflows {
  private final LoaderSettings host;

  private YamlWorkflows(LoaderSettings host) {
    this.host = host;
  }

  /** A loader with scripts off, no skills, and no workflows to call but the files' own. */
  public static YamlWorkflows create() {
    return new YamlWorkflows(LoaderSettings.bare());
  }

  /** The JSON Schema of a workflow file, for editors. */
  public static String schema() {
    return Yaml.text(Bundled.FOLDER.resolve("workflow.schema.json"));
  }

  /**
   * Lets script steps run; otherwise they fail when reached. A script runs as the current user,
   * with no file or network isolation.
   */
  public YamlWorkflows allowingScripts() {
    return new YamlWorkflows(
        new LoaderSettings(true, host.workflows(), host.skills(), host.maxRetries()));
  }

  /** Lets call steps and intents name this workflow. */
  public YamlWorkflows withWorkflow(Workflow<?, ?> workflow) {
    return withWorkflows(
        name -> name.equals(workflow.name()) ? Optional.of(workflow) : Optional.empty());
  }

  /** Lets call steps and intents name the workflows that {@code lookup} finds. Earlier ones win. */
  public YamlWorkflows withWorkflows(Function<String, Optional<Workflow<?, ?>>> lookup) {
    return new YamlWorkflows(
        new LoaderSettings(
            host.scriptsAllowed(),
            name -> host.workflows().apply(name).or(() -> lookup.apply(name)),
            host.skills(),
            host.maxRetries()));
  }

  /** Lets agent steps name these skills. */
  public YamlWorkflows withSkills(Skills skills) {
    return new YamlWorkflows(
        new LoaderSettings(host.scriptsAllowed(), host.workflows(), skills, host.maxRetries()));
  }

  /** Refuses at load what these limits do not allow. Otherwise the engine does, before a run. */
  public YamlWorkflows withLimits(Limits limits) {
    return new YamlWorkflows(
        new LoaderSettings(
            host.scriptsAllowed(), host.workflows(), host.skills(), limits.maxStepRetries()));
  }

  /** The workflow of a file, which may call the workflows and scripts in and below its folder. */
  public Workflow<JsonNode, JsonNode> load(Path file) {
    return new Loader(host, Optional.empty()).load(file);
  }

  /** The workflow of a text, which messages call {@code source}. It can name no files. */
  public Workflow<JsonNode, JsonNode> parse(String yaml, String source) {
    return new Loader(host, Optional.empty()).parse(yaml, source);
  }

  /** The plugin in a folder. If any of its files has a mistake, nothing is loaded. */
  public WorkflowPlugin loadPlugin(Path folder) {
    return PluginFolder.read(folder, host);
  }

  /** The plugin that comes with Workbench: a brief in Chinese or English, and a Python script. */
  public WorkflowPlugin examplePlugin() {
    return loadPlugin(Bundled.FOLDER.resolve("example"));
  }

  /** Opened once and never closed, since a script is read from it at each launch. */
  private static final class Bundled {
    static final Path FOLDER = locate();

    private static Path locate() {
      try {
        URI file = requireNonNull(YamlWorkflows.class.getResource("workflow.schema.json")).toURI();
        if (!file.getScheme().equals("jar")) {
          return requireNonNull(Path.of(file).getParent());
        }
        JarURLConnection jar = (JarURLConnection) file.toURL().openConnection();
        Path entry =
            FileSystems.newFileSystem(Path.of(jar.getJarFileURL().toURI()))
                .getPath("/", jar.getEntryName());
        return requireNonNull(entry.getParent());
      } catch (IOException | URISyntaxException e) {
        throw new IllegalStateException("The bundled files cannot be opened.", e);
      }
    }
  }
}
