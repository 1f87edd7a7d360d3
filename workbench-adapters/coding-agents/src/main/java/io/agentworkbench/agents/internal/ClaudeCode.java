package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.internal.json.ObjectSchema;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.Bounds;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Claude Code in print mode, with events in and out. */
public final class ClaudeCode extends ProgramRuntime {
  static final Faults FAULTS =
      new Faults(
          "Claude Code",
          "install it with `npm install -g @anthropic-ai/claude-code`",
          "run `claude auth login` or set ANTHROPIC_API_KEY");

  // Not all of CLAUDE_CODE_*: the rest would tie the program to a session that started the host.
  private static final String VARIABLES =
      """
      ANTHROPIC_* CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN CLAUDE_CODE_USE_* CLAUDE_CODE_SKIP_*
      CLAUDE_CODE_CLIENT_* CLAUDE_CODE_MAX_* CLAUDE_CODE_DISABLE_* DISABLE_* API_TIMEOUT_MS
      BASH_DEFAULT_TIMEOUT_MS BASH_MAX_TIMEOUT_MS
      """;
  private static final Map<String, String> CLOUDS =
      Map.of(
          "CLAUDE_CODE_USE_BEDROCK", "AWS_*",
          "CLAUDE_CODE_USE_VERTEX", "GOOGLE_* GCLOUD_* CLOUDSDK_* CLOUD_ML_REGION VERTEX_*",
          "CLAUDE_CODE_USE_FOUNDRY", "AZURE_*");

  private static final Map<String, String> CLOUD_LOGINS =
      Map.of(
          "CLAUDE_CODE_USE_BEDROCK",
          ".aws",
          "CLAUDE_CODE_USE_VERTEX",
          ".config/gcloud",
          "CLAUDE_CODE_USE_FOUNDRY",
          ".azure");
  // Linux refuses an argument of 128 KB.
  private static final int LONGEST_ARGUMENT = 100_000;

  /** Whether its last call was told to wait for longer than the program reports. */
  private final AtomicBoolean waitUnknown = new AtomicBoolean();

  public ClaudeCode(Setup setup) {
    super(setup, FAULTS, ClaudeCode::variables);
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(
        Capability.SCHEMA,
        Capability.READ_ONLY,
        Capability.FILES,
        Capability.SESSIONS,
        Capability.IMAGES,
        Capability.TOOLS,
        Capability.MCP_SERVERS,
        Capability.SKILLS,
        Capability.TURN_LIMIT,
        Capability.NOTES);
  }

  @Override
  public boolean canInvoke(Skill skill, Path workspace) {
    Stream<Path> homes =
        Stream.concat(
            ProgramState.CLAUDE.folder(program.variables()).stream(),
            Stream.of(workspace.resolve(".claude")));
    return InstalledSkill.of(skill)
        // A forked skill runs apart from the message, and so would never see the task.
        .filter(found -> !found.says("user-invocable", "false") && !found.says("context", "fork"))
        .filter(found -> found.isOnlyOneIn(homes.map(h -> h.resolve("skills/" + skill.name()))))
        .isPresent();
  }

  @Override
  public Optional<String> refusal(Role role) {
    return ClaudePermissions.refusal(role);
  }

  @Override
  public List<String> notes() {
    Map<String, String> variables = program.variables();
    return Stream.of("ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY")
        .filter(
            key ->
                !variables.getOrDefault(key, "").isBlank()
                    && CLOUDS.keySet().stream().noneMatch(variables::containsKey))
        .limit(1)
        .map(
            key ->
                "Claude Code bills the account of %s, even if you have a subscription. To use that instead, unset the variable."
                    .formatted(key))
        .toList();
  }

  @Override
  Optional<ProgramState> state() {
    return Optional.of(ProgramState.CLAUDE);
  }

  @Override
  public Map<Path, Bounds.Access> sandboxNeeds() throws IOException {
    Map<String, String> variables = program.variables();
    Map<Path, Bounds.Access> needs = new HashMap<>(super.sandboxNeeds());
    CLOUD_LOGINS.forEach(
        (cloud, folder) -> {
          if (variables.containsKey(cloud) && variables.containsKey("HOME")) {
            needs.put(Path.of(variables.get("HOME"), folder), Bounds.Access.READ);
          }
        });
    return needs;
  }

  @Override
  public boolean hasOwnSandbox() {
    return ClaudeSandbox.worksWith(program.variables());
  }

  @Override
  Optional<String> ownFamily() {
    return ModelFamilies.of(program.variables().getOrDefault("ANTHROPIC_MODEL", "claude"));
  }

  @Override
  void examine() throws InterruptedException {
    requireVersion();
    Optional<JsonNode> status = ProgramJson.parse(program.probe("auth", "status").text());
    if (status.isPresent() && !status.get().path("loggedIn").asBoolean(true)) {
      throw signedOut();
    }
  }

  @Override
  Optional<String> payer() throws InterruptedException {
    return ProgramJson.parse(program.probe("auth", "status").text())
        .flatMap(status -> Accounts.ofClaudeCode(status, program.variables()));
  }

  @Override
  AgentResult converse(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException {
    Optional<ObjectSchema> schema =
        request.schema().filter(ClaudeCode::carries).map(ObjectSchema::of);
    notes().forEach(context::activity);
    ClaudeEvents events = new ClaudeEvents(request, schema, context::activity);
    Exit exit = run(request, schema, events, context, servers);
    if (schema.isPresent() && !events.started() && exit.stderr().contains("--json-schema")) {
      // It refused the schema before calling the model, so nothing is paid twice.
      events = new ClaudeEvents(request, Optional.empty(), context::activity);
      exit = run(request, Optional.empty(), events, context, servers);
    }
    if (events.gaveUpAtOnce()) {
      waitUnknown.set(true);
    }
    return events.result(exit);
  }

  /** The program reads a schema from one argument, and as draft 7, whose tuples are different. */
  private static boolean carries(JsonNode schema) {
    return schema.findValue("prefixItems") == null
        && ProgramJson.ascii(schema).length() < LONGEST_ARGUMENT;
  }

  private Exit run(
      AgentRequest request,
      Optional<ObjectSchema> schema,
      ClaudeEvents events,
      AgentContext context,
      McpServers servers)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(servers.forClaudeCode());
    Collections.addAll(
        arguments,
        "-p",
        "--verbose",
        "--input-format=stream-json",
        "--output-format=stream-json",
        "--replay-user-messages");
    arguments.addAll(ClaudePermissions.arguments(request));
    boolean asks = !events.paths.opened().isEmpty();
    if (asks) {
      arguments.addAll(ClaudeQuestions.ARGUMENTS);
    }
    model(request).ifPresent(model -> arguments.add("--model=" + model));
    request.maxTurns().ifPresent(turns -> arguments.add("--max-turns=" + turns));
    thinking(request, Map.of("off", "low", "minimal", "low"))
        .ifPresent(level -> arguments.add("--effort=" + level));
    schema.ifPresent(s -> arguments.add("--json-schema=" + ProgramJson.ascii(s.schema())));
    // A fork leaves the session as it was, for a retry or a sibling that continues it as well.
    request
        .session()
        .ifPresent(
            id ->
                Collections.addAll(
                    arguments, "--resume=" + Session.parse(id).id(), "--fork-session"));
    arguments.addAll(setup.arguments());

    ProcessBuilder process = servers.give(program.in(request.workspace(), arguments));
    // A few retries save a long call from a blip. The program's own ten take three minutes.
    process.environment().putIfAbsent("CLAUDE_CODE_MAX_RETRIES", "4");
    // After its answer it would wait for a server that it has started, which never ends.
    process.environment().putIfAbsent("CLAUDE_CODE_DISABLE_BACKGROUND_TASKS", "1");
    // Only in this mode does it tell a Retry-After of over a minute. It then takes spent credit for
    // a passing fault too, so the mode is kept for the try after such a refusal.
    if (waitUnknown.getAndSet(false)) {
      process.environment().put("CLAUDE_CODE_RETRY_WATCHDOG", "1");
    }
    String input = message(request, schema.isPresent()) + "\n";
    try (AgentProcess child = program.start(process, context)) {
      child.send(input);
      return talk(child, events, context);
    }
  }

  /** The input stays open until the answer, for notes and for the replies to its questions. */
  private static Exit talk(AgentProcess child, ClaudeEvents events, AgentContext context)
      throws IOException, InterruptedException {
    ClaudeQuestions questions = new ClaudeQuestions(events.paths);
    NoteRelay notes = new NoteRelay(context);
    child.meanwhile(
        () -> {
          if (child.takesInput()) {
            notes.forward(note -> child.send(message(note) + "\n"));
          }
        });
    return child.events(
        event -> {
          events.accept(event);
          questions.serve(event, child);
          if (event.path("isReplay").asBoolean() && notes.echoed(event.at("/message/content"))) {
            events.voidAnswer();
          }
          // A note that missed this turn starts another, which may ask for permissions too.
          if (event.path("type").asText().equals("result")
              && !(notes.anyOnItsWay() && !events.paths.opened().isEmpty())) {
            child.endInput();
          }
          events.report(context);
        });
  }

  /** As in the first message, the last block is ours, so that nothing in the note is expanded. */
  private static JsonNode message(String note) {
    ObjectNode message = Json.object().put("type", "user");
    ArrayNode content = message.putObject("message").put("role", "user").putArray("content");
    Stream.of(note, NoteRelay.GO_ON)
        .forEach(text -> content.addObject().put("type", "text").put("text", text));
    return message;
  }

  /**
   * Commands, skill arguments and file mentions are expanded in the last block alone, so the prompt
   * with its untrusted data goes in an earlier one.
   */
  private static JsonNode message(AgentRequest request, boolean schemaIsSent) throws IOException {
    String prompt = Prompts.withFurtherSkills(request);
    if (request.schema().isPresent() && !schemaIsSent) {
      prompt = Prompts.withSchema(prompt, request.schema().get());
    }
    ObjectNode message = Json.object().put("type", "user");
    ArrayNode content = message.putObject("message").put("role", "user").putArray("content");
    content.addObject().put("type", "text").put("text", prompt);
    for (Path file : request.images()) {
      Image image = Image.read(request.workspace().resolve(file));
      content
          .addObject()
          .put("type", "image")
          .putObject("source")
          .put("type", "base64")
          .put("media_type", image.mediaType())
          .put("data", image.base64());
    }
    String command =
        request.skills().isEmpty() ? "" : "/" + request.skills().getFirst().name() + " ";
    content.addObject().put("type", "text").put("text", command + "Do the task in this message.");
    return message;
  }

  private static String variables(Map<String, String> available) {
    return VARIABLES
        + CLOUDS.entrySet().stream()
            .filter(cloud -> available.containsKey(cloud.getKey()))
            .map(Map.Entry::getValue)
            .collect(joining(" "));
  }
}
