package io.agentworkbench.templates.definitions.internal.yaml;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.skills.SkillFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Loads workflow files together with those that they call, each once. */
public final class Loader {
  private static final int MAX_CALL_DEPTH = 16;

  private final LoaderSettings host;
  private final Optional<Bundle> bundle;
  private final Map<Path, Workflow<JsonNode, JsonNode>> loaded = new HashMap<>();
  private final Map<Path, WorkbenchException> refused = new HashMap<>();
  private final List<Path> loading = new ArrayList<>();

  /** What a plugin registers, which its workflows use in place of the files beside them. */
  public record Bundle(
      ConfinedFolder folder,
      Map<String, Path> workflows,
      Set<Path> scripts,
      Map<String, Role> roles,
      Map<String, Skill> skills) {}

  public Loader(LoaderSettings host, Optional<Bundle> bundle) {
    this.host = host;
    this.bundle = bundle;
  }

  public Workflow<JsonNode, JsonNode> load(Path file) {
    Path key = file.toAbsolutePath().normalize();
    WorkbenchException known = refused.get(key);
    if (known != null) {
      throw new WorkbenchException(file + " has the problems listed for its first use.", known);
    }
    if (loading.contains(key)) {
      throw new WorkbenchException(
          Stream.concat(loading.stream().dropWhile(other -> !other.equals(key)), Stream.of(key))
              .map(path -> String.valueOf(path.getFileName()))
              .collect(joining(" -> ", "the calls go round in a circle: ", ". Use a loop.")));
    }
    if (loading.size() > MAX_CALL_DEPTH) {
      throw new WorkbenchException(
          "calls nest more than " + MAX_CALL_DEPTH + " files deep. Flatten them.");
    }
    Workflow<JsonNode, JsonNode> workflow = loaded.get(key);
    return workflow != null ? workflow : compile(file, key);
  }

  private Workflow<JsonNode, JsonNode> compile(Path file, Path key) {
    loading.add(key);
    try {
      Workflow<JsonNode, JsonNode> workflow =
          WorkflowFile.compile(Yaml.read(file), new Around(Optional.of(ConfinedFolder.of(file))));
      loaded.put(key, workflow);
      return workflow;
    } catch (WorkbenchException e) {
      refused.put(key, e);
      throw e;
    } finally {
      loading.removeLast();
    }
  }

  /** A text that has no files beside it. */
  public Workflow<JsonNode, JsonNode> parse(String text, String name) {
    return WorkflowFile.compile(Yaml.parse(text, name), new Around(Optional.empty()));
  }

  /** The plugin's or else the host's workflow of this name. */
  public Workflow<?, ?> named(String name) {
    Map<String, Path> own = bundle.map(Bundle::workflows).orElse(Map.of());
    Path file = own.get(name);
    if (file != null) {
      return load(file);
    }
    return host.workflows()
        .apply(name)
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "there is no workflow '%s'. %s"
                        .formatted(
                            name,
                            bundle.isPresent()
                                ? Spelling.hint(name, own.keySet())
                                : "Put "
                                    + name
                                    + ".yaml beside this file, or name one that the host has.")));
  }

  private final class Around implements WorkflowResources {
    private final Optional<ConfinedFolder> beside;

    Around(Optional<ConfinedFolder> beside) {
      this.beside = beside;
    }

    @Override
    public Workflow<?, ?> workflow(String name) {
      if (bundle.isEmpty() && beside.isPresent()) {
        ConfinedFolder folder = beside.get();
        if (name.matches("(?i).*\\.ya?ml")) {
          return load(folder.resolve(name));
        }
        for (String file : List.of(name + ".yaml", name + ".yml")) {
          if (name.matches(Names.NAME) && Files.exists(folder.root().resolve(file))) {
            return load(folder.resolve(file));
          }
        }
      }
      return named(name);
    }

    @Override
    public Path script(String path) {
      Path file =
          bundle
              .map(Bundle::folder)
              .or(() -> beside)
              .orElseThrow(
                  () -> new WorkbenchException("only a workflow in a file can name a script file."))
              .resolve(path);
      if (bundle.isPresent() && !bundle.get().scripts().contains(file)) {
        throw new WorkbenchException(
            "'" + path + "' is not registered. List it under 'scripts' in the manifest.");
      }
      return file;
    }

    @Override
    public boolean scriptsAllowed() {
      return host.scriptsAllowed();
    }

    @Override
    public int maxRetries() {
      return host.maxRetries();
    }

    @Override
    public Role role(String name) {
      return bundle.map(own -> own.roles().get(name)).orElseGet(() -> Role.named(name).build());
    }

    @Override
    public Skill skill(String name) {
      Map<String, Skill> own = bundle.map(Bundle::skills).orElse(Map.of());
      return Optional.ofNullable(own.get(name))
          .or(() -> host.skills().find(name).map(SkillFile::load))
          .orElseThrow(
              () -> {
                List<String> known =
                    Stream.concat(
                            own.keySet().stream(),
                            host.skills().all().stream().map(SkillFile::name))
                        .toList();
                return new WorkbenchException(
                    "there is no skill '" + name + "'. " + Spelling.hint(name, known));
              });
    }
  }
}
