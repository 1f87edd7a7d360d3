package io.agentworkbench.javascript;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.javascript.internal.ScriptFolders;
import io.agentworkbench.javascript.internal.ScriptPlanner;
import io.agentworkbench.javascript.internal.Settings;
import io.agentworkbench.javascript.internal.Source;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Loads Dynamic Workflow scripts, and holds what the host allows them. Immutable.
 *
 * <pre>{@code
 * WorkflowScript review = Scripts.builder().build().load(repo.resolve("review.js"));
 * RunResult<JsonNode> result = workbench.run(review.workflow(), Shape.toJson("src/"));
 * }</pre>
 *
 * <p>A script reaches no file, network or Java class, only agents and other workflows. How many
 * agents it may run, and at what cost, is set on the engine like for any workflow.
 *
 * <p>The language is ES2023, and follows V8 in the order that {@code sort} gives under an
 * inconsistent comparator (up to 63 elements, or 1,024 if it only mishandles ties), the commonest
 * error messages, those of {@code JSON.parse}, {@code RegExp.$1}, {@code localeCompare}, {@code
 * toLocaleString} and {@code Intl}: its collator and its formats for numbers, dates, lists and
 * plurals, each with its main method. Other error messages are worded differently.
 *
 * <p>The engine is QuickJS, compiled to WebAssembly and then to JVM bytecode. Each script has a
 * memory of its own.
 */
public final class Scripts {
  private final Settings settings;

  private Scripts(Settings settings) {
    this.settings = settings;
  }

  /** Starts from the default limits and the user's home. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Reads a UTF-8 file that starts with {@code export const meta}.
   *
   * @throws DefinitionException with the line, if it is not a sound script
   */
  public WorkflowScript load(Path file) {
    return new WorkflowScript(Source.read(file), settings);
  }

  /** Like {@link #load}, from the text. Errors cite {@code fileName}. */
  public WorkflowScript parse(String fileName, String text) {
    return new WorkflowScript(Source.parse(fileName, text), settings);
  }

  /** A script whose meta is given apart from its body, as DeepSeek Harness does. */
  public WorkflowScript of(ScriptMeta meta, String body) {
    return new WorkflowScript(Source.of(meta, body), settings);
  }

  /**
   * The script whose file or meta has this name: in {@code .claude/workflows} from {@code folder}
   * up to the repository's root, then in the user's home, then in plugins.
   */
  public Optional<WorkflowScript> find(String name, Path folder) {
    return ScriptFolders.from(folder, settings).find(name).map(this::load);
  }

  /** The scripts that {@link #find} has, by name, nearest first. */
  public Map<String, ScriptMeta> list(Path folder) {
    return ScriptFolders.from(folder, settings).list();
  }

  /** The folder and its parents up to the repository's root, which is also where roles are kept. */
  public static List<Path> projectFolders(Path folder) {
    return ScriptFolders.projectFolders(folder);
  }

  /**
   * A workflow in which an agent in the role "planner" writes a script for a goal. The script is
   * saved as the artifact {@code plan.js}, and runs once a person has approved its exact text.
   */
  public Workflow<String, JsonNode> planner() {
    return ScriptPlanner.workflow(text -> parse(ScriptPlanner.FILE, text));
  }

  /**
   * A workflow that shows a person a script from someone else, and runs it once they confirm it.
   * Its input is an object with the text as "script", and any "args".
   */
  public Workflow<JsonNode, JsonNode> inline() {
    return ScriptPlanner.inline(text -> parse(ScriptPlanner.FILE, text));
  }

  /** Builds {@link Scripts}. */
  public static final class Builder {
    private final Map<String, Path> plugins = new LinkedHashMap<>();
    private Path home = Path.of(System.getProperty("user.home"));
    private Function<String, Optional<Role>> roles = name -> Optional.empty();
    private Function<String, Optional<Workflow<?, ?>>> workflows = name -> Optional.empty();
    private Function<String, Route> providers = Route::to;
    private int maxItems = 4_096;
    private long maxMemoryBytes = Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 4);
    private Duration maxComputeTime = Duration.ofSeconds(20);

    private Optional<Instant> confirmSince = Optional.empty();

    private Builder() {}

    /** Has a person confirm each script file that was written at this time or later. */
    public Builder confirmWrittenSince(Instant time) {
      confirmSince = Optional.of(time);
      return this;
    }

    /** The user's home, for its {@code .claude/workflows}. */
    public Builder home(Path home) {
      this.home = home;
      return this;
    }

    /** A plugin's folder. The scripts in its {@code workflows} are named {@code plugin:name}. */
    public Builder plugin(String name, Path folder) {
      plugins.put(name, folder);
      return this;
    }

    /**
     * Finds the role for an {@code agentType}. One that neither this nor the engine has stops the
     * run.
     */
    public Builder roles(Function<String, Optional<Role>> roles) {
      this.roles = roles;
      return this;
    }

    /** Finds what {@code workflow(name)} runs when no script has the name. */
    public Builder workflows(Function<String, Optional<Workflow<?, ?>>> workflows) {
      this.workflows = workflows;
      return this;
    }

    /** Gives the route for the provider that a script names. By default it names a runtime. */
    public Builder providers(Function<String, Route> providers) {
      this.providers = providers;
      return this;
    }

    /** The most items in one {@code parallel} or {@code pipeline}; 4,096 by default. */
    public Builder maxItems(int maxItems) {
      require(maxItems > 0, "maxItems must be positive.");
      this.maxItems = maxItems;
      return this;
    }

    /** The memory of one script; by default 256 MiB, or a quarter of the heap if that is less. */
    public Builder maxMemoryBytes(long maxMemoryBytes) {
      require(
          maxMemoryBytes >= 4L << 20 && maxMemoryBytes <= 1L << 30,
          "maxMemoryBytes must be from 4 MiB to 1 GiB.");
      this.maxMemoryBytes = maxMemoryBytes;
      return this;
    }

    /**
     * The processor time that a script may use between two waits; 20 seconds by default. Time in
     * which a busy machine runs something else does not count.
     */
    public Builder maxComputeTime(Duration maxComputeTime) {
      require(maxComputeTime.isPositive(), "maxComputeTime must be positive.");
      this.maxComputeTime = maxComputeTime;
      return this;
    }

    /** Later changes to this builder do not reach the result. */
    public Scripts build() {
      return new Scripts(
          new Settings(
              home,
              List.copyOf(new LinkedHashMap<>(plugins).entrySet()),
              roles,
              workflows,
              providers,
              maxItems,
              maxMemoryBytes,
              maxComputeTime,
              confirmSince));
    }

    private static void require(boolean condition, String message) {
      if (!condition) {
        throw new WorkbenchException(message);
      }
    }
  }
}
