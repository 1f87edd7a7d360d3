package io.agentworkbench.templates.definitions.internal.plugins;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.definitions.Intent;
import io.agentworkbench.templates.definitions.WorkflowPlugin;
import io.agentworkbench.templates.definitions.internal.scripts.ScriptFile;
import io.agentworkbench.templates.definitions.internal.yaml.ConfinedFolder;
import io.agentworkbench.templates.definitions.internal.yaml.Loader;
import io.agentworkbench.templates.definitions.internal.yaml.LoaderSettings;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import io.agentworkbench.templates.skills.RoleFile;
import io.agentworkbench.templates.skills.SkillFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** A plugin, all of whose parts have been read and checked. */
public record PluginFolder(
    String name,
    String description,
    List<Workflow<JsonNode, JsonNode>> workflows,
    List<Intent> intents,
    List<Role> roles,
    List<Skill> skills)
    implements WorkflowPlugin {

  /**
   * Reads a plugin.
   *
   * @throws WorkbenchException with the problems of all its files, if there are any
   */
  public static WorkflowPlugin read(Path folder, LoaderSettings host) {
    return new Reading(new ConfinedFolder(folder)).plugin(host);
  }

  private static final class Reading {
    private final ConfinedFolder folder;
    private final YamlNode manifest;
    private final Set<String> problems = new LinkedHashSet<>();

    Reading(ConfinedFolder folder) {
      this.folder = folder;
      this.manifest = Yaml.read(folder.resolve(MANIFEST));
    }

    WorkflowPlugin plugin(LoaderSettings host) {
      manifest.allowKeys(
          "name", "description", "version", "workflows", "intents", "roles", "skills", "scripts");
      String name = manifest.require("name").text().orElse(folder.root().toString());
      String description = manifest.get("description").text().orElse("").strip();
      Map<String, Role> roles = parts("roles", file -> RoleFile.read(file).role(), Role::name);
      Map<String, Skill> skills = parts("skills", this::skill, Skill::name);
      Map<String, Path> scripts = parts("scripts", Reading::script, Path::toString);
      Map<String, Path> files = new LinkedHashMap<>();
      parts("workflows", file -> Map.entry(nameIn(file), file), Map.Entry::getKey)
          .forEach((workflow, entry) -> files.put(workflow, entry.getValue()));
      Loader loader =
          new Loader(
              host,
              Optional.of(
                  new Loader.Bundle(folder, files, Set.copyOf(scripts.values()), roles, skills)));
      List<Workflow<JsonNode, JsonNode>> workflows =
          files.values().stream().flatMap(file -> attempt(file, loader::load).stream()).toList();
      Map<String, Intent> intents =
          parts("intents", file -> IntentFile.read(Yaml.read(file), loader::named), Intent::name);
      if (!problems.isEmpty() || !manifest.problems().isEmpty()) {
        throw new WorkbenchException(
            Stream.concat(manifest.problems().stream(), problems.stream())
                .collect(
                    joining(
                        "\n  - ", "Nothing of the plugin '" + name + "' is loaded:\n  - ", "")));
      }
      return new PluginFolder(
          name,
          description,
          workflows,
          List.copyOf(intents.values()),
          List.copyOf(roles.values()),
          List.copyOf(skills.values()));
    }

    /** The files listed under a key, read and by name. */
    private <T> Map<String, T> parts(String key, Function<Path, T> read, Function<T, String> name) {
      Map<String, T> parts = new LinkedHashMap<>();
      for (YamlNode entry : manifest.get(key).oneOrMany()) {
        Optional<T> part = entry.lookUp(folder::resolve).flatMap(file -> attempt(file, read));
        if (part.isPresent() && parts.putIfAbsent(name.apply(part.get()), part.get()) != null) {
          entry.problem(
              "two of the %s are called '%s'. Rename one.".formatted(key, name.apply(part.get())));
        }
      }
      return parts;
    }

    private <T> Optional<T> attempt(Path file, Function<Path, T> read) {
      try {
        return Optional.of(read.apply(file));
      } catch (DefinitionException e) {
        e.problems().forEach(problem -> problems.add(problem.toString()));
      } catch (WorkbenchException e) {
        problems.addAll(String.valueOf(e.getMessage()).lines().toList());
      }
      return Optional.empty();
    }

    /** A file without a name is reported when it is loaded. */
    private static String nameIn(Path file) {
      if (!file.toString().matches("(?i).*\\.(ya?ml|json)")) {
        throw new WorkbenchException(file + ": a plugin's workflows are .yaml files.");
      }
      return Yaml.read(file).get("name").text().orElse(file.toString()).strip();
    }

    private static Path script(Path file) {
      ScriptFile.at(() -> file, file.toString());
      return file;
    }

    private Skill skill(Path path) {
      Path file = Files.isDirectory(path) ? path.resolve("SKILL.md") : path;
      return SkillFile.read(folder.resolve(folder.root().relativize(file).toString())).load();
    }
  }
}
