package io.agentworkbench.agents.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.agentworkbench.spi.AgentRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/**
 * The makers' own agent programs in front of a scripted model, for live tests. The programs are
 * those of {@code .ci/install.d/agents}. Each starts through a wrapper that gives it an empty
 * environment, a scratch home and a dummy key, in a network namespace with only the mock model.
 *
 * <pre>{@code
 * try (LiveAgents agents = LiveAgents.start(scratch)) {
 *   agents.on("Implement", Turn.write("a.txt", "hi"), Turn.answer(new Change("added")));
 *   AgentRuntime pi = agents.runtime("pi");
 * }
 * }</pre>
 *
 * <p>Another module gets it by depending on this one's {@code test-jar}. The runtimes are
 * "claude-code", "pi", "codex" and "acp", which is Gemini CLI. Pi's models are "mock/m1", its
 * default, and "mock/" with any other name. The model answers as the requested name and "-served",
 * and each response counts 130 tokens in and 20 out.
 */
public final class LiveAgents implements AutoCloseable {
  private static final String MARK = "LIVE_AGENTS";
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Map<String, String> PROGRAMS =
      Map.of("claude-code", "claude", "pi", "pi", "codex", "codex", "acp", "gemini");

  /**
   * A request that reached the model.
   *
   * @param text all text of the conversation so far, with the results of tools
   */
  public record Request(String model, String text, JsonNode body) {}

  private final Path folder;
  private final Process model;

  private LiveAgents(Path folder, Process model) {
    this.folder = folder;
    this.model = model;
  }

  /** Starts the model. Everything is kept in the folder, which must be outside the workspace. */
  public static LiveAgents start(Path folder) throws IOException {
    Path tools = tools();
    for (String name : List.of("bin", "tmp", "home/.pi/agent", "home/.codex", "home/.gemini")) {
      Files.createDirectories(folder.resolve(name));
    }
    copy("mock_model.py", folder.resolve("mock_model.py"));
    copy("variables", folder.resolve("variables"));
    copy("pi-models.json", folder.resolve("home/.pi/agent/models.json"));
    copy("pi-settings.json", folder.resolve("home/.pi/agent/settings.json"));
    copy("codex-config.toml", folder.resolve("home/.codex/config.toml"));
    copy("gemini-settings.json", folder.resolve("home/.gemini/settings.json"));
    Files.writeString(folder.resolve("rules.jsonl"), "");
    Files.writeString(folder.resolve("requests.jsonl"), "");

    String serve =
        "ip link set lo up && exec python3 mock_model.py 18080 rules.jsonl requests.jsonl";
    ProcessBuilder builder =
        new ProcessBuilder("/usr/bin/unshare", "--map-root-user", "--net", "sh", "-c", serve)
            .directory(folder.toFile())
            .redirectError(folder.resolve("model.log").toFile());
    builder.environment().clear();
    builder.environment().put("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
    LiveAgents agents = new LiveAgents(folder.toAbsolutePath(), builder.start());
    if (agents.model.inputReader(UTF_8).readLine() == null) {
      throw new AssertionError(
          "The mock model did not start: " + Files.readString(folder.resolve("model.log")));
    }
    for (String program : PROGRAMS.values()) {
      agents.wrap(
          agents.bin().resolve(program), tools.resolve("node_modules/.bin").resolve(program));
    }
    agents.wrap(agents.inside(), Path.of("/usr/bin/env"));
    agents.variable(MARK, agents.folder.toString());
    agents.variable("HOME", agents.home().toString());
    // Compiling its scripts is most of what a short call costs a Node.js program.
    agents.variable("NODE_COMPILE_CACHE", tools.resolve("compiled").toString());
    agents.variable("TMPDIR", agents.folder.resolve("tmp").toString());
    agents.variable("PATH", tools.resolve("node/bin") + ":/usr/bin:/bin");
    return agents;
  }

  /** Plays these turns to any request. The last one repeats. */
  public LiveAgents script(Turn... turns) {
    return on("", turns);
  }

  /**
   * Plays these turns to requests whose conversation holds the text. Where several scripts fit, the
   * one given last plays. A request that none fits gets HTTP 400.
   */
  public LiveAgents on(String text, Turn... turns) {
    List<?> fields = Stream.of(turns).map(Turn::fields).toList();
    return append(
        "rules.jsonl", JSON.valueToTree(Map.of("when", text, "turns", fields)).toString());
  }

  /** Sets a variable for the programs. Of the caller's own, only WORKBENCH_* ones reach them. */
  public LiveAgents variable(String name, String value) {
    return append("variables", name + "=" + value);
  }

  public AgentRuntime runtime(String name) {
    return provider(name).create(settings(name));
  }

  /** The registered provider of that name. */
  public static AgentRuntime.Provider provider(String name) {
    return ServiceLoader.load(AgentRuntime.Provider.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(provider -> provider.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** The runtime's settings, for a builder or a configuration file. */
  public Map<String, Object> settings(String runtime) {
    String program = bin().resolve(PROGRAMS.get(runtime)).toString();
    return Map.of(
        "program",
        runtime.equals("acp") ? List.of(program, "--acp", "-m", "gemini-2.5-flash") : program,
        "inheritDefaults",
        false,
        "environment",
        environment());
  }

  /** A whole environment for a process that is to find these programs by name, and no others. */
  public Map<String, String> environment() {
    return Map.of("PATH", bin() + ":/usr/bin:/bin", "HOME", home().toString(), "LANG", "C.UTF-8");
  }

  /** The folder of the wrappers: claude, pi, codex and gemini. */
  public Path bin() {
    return folder.resolve("bin");
  }

  /**
   * Runs any command as the wrappers run the programs. It is for an engine with a sandbox, from
   * inside which no wrapper could reach the model's namespace.
   */
  public Path inside() {
    return folder.resolve("inside");
  }

  public Path home() {
    return folder.resolve("home");
  }

  /** The requests so far. */
  public List<Request> requests() throws IOException {
    String log = Files.readString(folder.resolve("requests.jsonl"));
    return JSON.readerFor(Request.class)
        .<Request>readValues(log.substring(0, log.lastIndexOf('\n') + 1))
        .readAll();
  }

  /** The agents and their tools that are running now, whoever their parents are. */
  public List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses().filter(this::isOurs).toList();
  }

  @Override
  public void close() {
    processes().forEach(ProcessHandle::destroyForcibly);
    model.destroyForcibly().onExit().join();
    // JUnit warns of each link that Codex leaves in a temporary folder.
    try (Stream<Path> files = Files.walk(home().resolve(".codex"))) {
      files.filter(Files::isSymbolicLink).forEach(link -> link.toFile().delete());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void wrap(Path wrapper, Path program) throws IOException {
    Files.writeString(
        wrapper,
        """
        #!/bin/bash
        mapfile -t variables <'%s'
        for name in ${!WORKBENCH_*} ${!CLAUDE_CODE_MAX_*} ${!CLAUDE_CODE_RETRY_*} ${!CLAUDE_CODE_DISABLE_*}; do
          variables=("$name=${!name}" "${variables[@]}")
        done
        exec /usr/bin/nsenter --target %d --user --net --preserve-credentials \\
          /usr/bin/env -i "${variables[@]}" '%s' "$@"
        """
            .formatted(folder.resolve("variables"), model.pid(), program));
    Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwx------"));
  }

  private LiveAgents append(String file, String line) {
    try {
      Files.writeString(folder.resolve(file), line + "\n", StandardOpenOption.APPEND);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Not by namespace, as Codex's sandbox makes its own. */
  private boolean isOurs(ProcessHandle process) {
    try {
      byte[] variables = Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ"));
      return new String(variables, UTF_8).contains(MARK + "=" + folder + "\0");
    } catch (IOException e) {
      return false; // It has ended, or is someone else's.
    }
  }

  /** Where the pinned programs are, for one that another starts from inside the sandbox. */
  public static Path tools() {
    String root = System.getProperty("workbench.root");
    Path tools =
        Path.of(System.getenv().getOrDefault("WORKBENCH_TOOLS", root + "/.tools"), "agents");
    if (!Files.exists(tools.resolve("installed"))) {
      throw new AssertionError("The agents are not in " + tools + ": run .ci/install.d/agents.");
    }
    return tools.toAbsolutePath();
  }

  private static void copy(String resource, Path file) throws IOException {
    try (InputStream content = LiveAgents.class.getResourceAsStream(resource)) {
      Files.copy(content, file);
    }
  }

  /**
   * The settings for an engine whose sandbox has no network. The program gets a model of its own in
   * there, which plays each script from its start. This class's folder must be writable.
   */
  public Map<String, Object> settingsWithoutNetwork(String runtime) throws IOException {
    Path tools = tools().toRealPath();
    variable("PATH", tools.resolve("node/bin") + ":/usr/bin:/bin");
    Path wrapper =
        Files.writeString(
            folder.resolve("alone"),
            """
      #!/bin/bash
      folder='%s'
      [ "$(tail -n +3 /proc/net/dev | grep -vcE ' (lo|tunl0|sit0|ip6tnl0|ip_vti0|ip6_vti0|gre0|gretap0|erspan0|ip6gre0):')" = 0 ] || exit 70
      coproc /usr/bin/python3 "$folder/mock_model.py" 18080 "$folder/rules.jsonl" "$folder/requests.jsonl"
      read -r <&"${COPROC[0]}"
      mapfile -t variables <"$folder/variables"
      /usr/bin/env -i "WORKBENCH_TOOLS_KEY=$WORKBENCH_TOOLS_KEY" "${variables[@]}" '%s' "$@"
      """
                .formatted(
                    folder, tools.resolve("node_modules/.bin").resolve(PROGRAMS.get(runtime))));
    Files.setPosixFilePermissions(wrapper, PosixFilePermissions.fromString("rwx------"));
    return Map.of(
        "program",
        wrapper.toString(),
        "inheritDefaults",
        false,
        "environment",
        Map.of("HOME", home().toString(), "PATH", tools.resolve("node/bin") + ":/usr/bin:/bin"));
  }
}
