package io.agentworkbench.templates.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Price;
import io.agentworkbench.agent.Role;
import io.agentworkbench.run.Limits;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.templates.internal.yaml.Spelling;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import io.agentworkbench.workspace.Destination;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * A project's runtimes, roles, limits and checks. Immutable. Reading it starts no program.
 *
 * <p>Any other top-level key is a <i>section</i>, left to whoever asks for it by {@link #section},
 * unless it looks like a misspelling of a known key.
 */
public final class ProjectConfig {
  /** Where a project keeps the file. */
  public static final String PATH = ".agents/workbench.yaml";

  private static final List<String> KEYS =
      List.of(
          "runtime",
          "runtimes",
          "roles",
          "limits",
          "prices",
          "concurrency",
          "outputPaths",
          "checks",
          "sandbox",
          "setup",
          "deliver");
  private static final List<String> USUAL_SECTIONS =
      List.of("acceptance", "develop", "scripts", "plugins");

  private final YamlNode root;
  private final Optional<String> defaultRuntime;
  private final List<RuntimeConfig> runtimes;
  private final List<Role> roles;
  private final Limits limits;
  private final Map<String, Price> prices;
  private final SandboxSettings sandbox;
  private final OptionalInt concurrency;
  private final List<String> outputPaths;
  private final List<String> checks;
  private final Optional<String> setup;
  private final Destination destination;

  private ProjectConfig(YamlNode root) {
    this.root = root;
    refuseMisspeltKeys(root);
    defaultRuntime = ConfigValues.text(root.get("runtime"));
    runtimes = ConfigValues.runtimes(root.get("runtimes"));
    roles = ConfigValues.roles(root.get("roles"));
    limits = ConfigValues.limits(root.get("limits"));
    prices = ConfigValues.prices(root.get("prices"));
    sandbox = ConfigValues.sandbox(root.get("sandbox"));
    concurrency = ConfigValues.concurrency(root);
    outputPaths = ConfigValues.outputPaths(root.get("outputPaths"));
    checks = ConfigValues.texts(root.get("checks"));
    setup = ConfigValues.text(root.get("setup"));
    destination =
        root.get("deliver")
            .oneOf(Stream.of(Destination.values()).map(Destination::word).toList())
            .flatMap(Destination::named)
            .orElse(Destination.TREE);
    root.throwIfProblems();
  }

  /** The configuration of a project that has no file. */
  public static ProjectConfig empty() {
    return parse("", PATH);
  }

  /**
   * Reads {@link #PATH} in a project's folder. A project need not have one.
   *
   * @throws WorkbenchException listing every mistake with its file, line and remedy
   */
  public static ProjectConfig load(Path project) {
    Path file = project.resolve(PATH);
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return new ProjectConfig(Yaml.read(file));
    }
    Path misnamed = file.resolveSibling("workbench.yml");
    if (Files.exists(misnamed)) {
      throw new WorkbenchException(misnamed + ": rename this file to workbench.yaml.");
    }
    return empty();
  }

  /** Like {@link #load}, from a text that messages call {@code file}. */
  public static ProjectConfig parse(String yaml, String file) {
    return new ProjectConfig(Yaml.parse(yaml, file));
  }

  /** The runtime of the steps whose role names none. */
  public Optional<String> defaultRuntime() {
    return defaultRuntime;
  }

  /** The runtimes that have a name or settings of their own, in the order written. */
  public List<RuntimeConfig> runtimes() {
    return runtimes;
  }

  /** The configured roles. */
  public List<Role> roles() {
    return roles;
  }

  /** The configured role of this name. */
  public Optional<Role> role(String name) {
    return roles.stream().filter(role -> role.name().equals(name)).findFirst();
  }

  /** The defaults, but for those that the file sets. */
  public Limits limits() {
    return limits;
  }

  /** The project's own prices, by model, for {@code WorkbenchBuilder.price}. */
  public Map<String, Price> prices() {
    return prices;
  }

  /** How agent programs, commands and checks are confined. */
  public SandboxSettings sandbox() {
    return sandbox;
  }

  /** How many agents may run at once. */
  public OptionalInt concurrency() {
    return concurrency;
  }

  /** Patterns for what builds write, which does not count as a change to the workspace. */
  public List<String> outputPaths() {
    return outputPaths;
  }

  /** The command lines that verify the project, as a shell would be given them. */
  public List<String> checks() {
    return checks;
  }

  /** The command line that readies a new private checkout or worktree for a build. */
  public Optional<String> setup() {
    return setup;
  }

  /**
   * Where the workflows that change code deliver. The command heeds it only once it is committed.
   */
  public Destination destination() {
    return destination;
  }

  /** The value of a top-level key, unchecked; a missing node if there is none. */
  public JsonNode section(String name) {
    YamlNode section = root.get(name);
    return section.isPresent() ? section.json() : JsonNodeFactory.instance.missingNode();
  }

  /** The {@code file:line} of a nested key, or of the nearest one above it, for a message. */
  public String where(String... keys) {
    YamlNode node = root;
    for (String key : keys) {
      if (!node.has(key)) {
        break;
      }
      node = node.get(key);
    }
    return node.where();
  }

  private static void refuseMisspeltKeys(YamlNode root) {
    List<String> known = Stream.concat(KEYS.stream(), USUAL_SECTIONS.stream()).toList();
    root.entries()
        .forEach(
            (key, value) -> {
              if (ConfigValues.LIMITS.contains(key)) {
                value.problem("'" + key + "' is a limit. Move it under 'limits:'.");
              } else if (!known.contains(key) && Spelling.to(key, known).isPresent()) {
                value.problem("unknown key '" + key + "'. " + Spelling.hint(key, known));
              }
            });
  }
}
