package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.internal.json.ObjectSchema;
import io.agentworkbench.internal.text.ModelFamilies;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Codex in exec mode. Its sandbox, not a list of commands, sets the agent's bounds. */
public final class Codex extends ProgramRuntime {
  static final Faults FAULTS =
      new Faults(
          "Codex",
          "install it with `npm install -g @openai/codex`",
          "run `codex login` or set CODEX_API_KEY");

  private static final Duration TIME_TO_END = Duration.ofSeconds(2);

  public Codex(Setup setup) {
    super(
        setup,
        FAULTS,
        available ->
            "OPENAI_* CODEX_HOME CODEX_API_KEY CODEX_CA_CERTIFICATE "
                + configured(available, "env_key").collect(joining(" ")));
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
        Capability.SKILLS);
  }

  @Override
  public boolean canInvoke(Skill skill, Path workspace) {
    Stream<Path> homes =
        Stream.concat(
            Stream.ofNullable(program.variables().get("HOME")).map(Path::of), Stream.of(workspace));
    return InstalledSkill.of(skill)
        .filter(s -> s.isOnlyOneIn(homes.map(h -> h.resolve(".agents/skills/" + skill.name()))))
        .isPresent();
  }

  @Override
  public Optional<String> refusal(Role role) {
    ToolRules rules = ToolRules.of(role);
    List<String> servers = servers();
    List<String> unkept =
        role.deniedTools().stream()
            .filter(entry -> !keepsFrom(ToolRules.Tool.of(entry), rules))
            .toList();
    return rules
        .lacking(
            tool ->
                tool.isBasic()
                    || tool.name().equals("Task")
                    || (ToolRules.WEB.contains(tool.name()) && tool.isWhole())
                    || servers.stream().anyMatch(server -> isOf(server, tool)))
        .or(() -> super.refusal(Role.named(role.name()).from(role).deniedTools(unkept).build()));
  }

  /** It has one switch for the web, and one for each server. A shell is all its other tools. */
  private static boolean keepsFrom(ToolRules.Tool denied, ToolRules rules) {
    if (ToolRules.EDITORS.contains(denied.name())) {
      return denied.part().filter(CodexSandbox::protects).isPresent()
          && ToolRules.paths(rules.granted()).stream().noneMatch(CodexSandbox::protects);
    }
    return denied.isMcp()
        ? rules.needed().noneMatch(ToolRules.Tool::isMcp)
        : ToolRules.WEB.contains(denied.name()) && !wantsWeb(rules);
  }

  private static boolean wantsWeb(ToolRules rules) {
    return rules.needed().anyMatch(tool -> ToolRules.WEB.contains(tool.name()));
  }

  private static boolean isOf(String server, ToolRules.Tool tool) {
    return (tool.name() + "__").startsWith("mcp__" + server + "__");
  }

  /** The MCP servers in the user's config.toml. */
  private List<String> servers() {
    return found(program.variables(), "(?m)^\\s*\\[mcp_servers\\.\"?([\\w-]+)").distinct().toList();
  }

  private List<String> toolOptions(AgentRequest request) {
    ToolRules rules = ToolRules.of(request);
    List<String> options = new ArrayList<>();
    if (wantsWeb(rules)) {
      Collections.addAll(options, "-c", "web_search=\"live\"");
    } else if (rules.only().isPresent()
        || rules.denied().stream().anyMatch(tool -> ToolRules.WEB.contains(tool.name()))) {
      Collections.addAll(options, "-c", "web_search=\"disabled\"");
    }
    if (rules.only().isPresent() || rules.denied().stream().anyMatch(ToolRules.Tool::isMcp)) {
      for (String server : servers()) {
        List<String> kept =
            rules
                .needed()
                .filter(tool -> isOf(server, tool))
                .map(
                    tool ->
                        tool.name().substring(("mcp__" + server).length()).replaceFirst("^__", ""))
                .toList();
        if (kept.isEmpty()) {
          Collections.addAll(options, "-c", "mcp_servers." + server + ".enabled=false");
        } else if (!kept.contains("") && !kept.contains("*")) {
          Collections.addAll(
              options, "-c", "mcp_servers." + server + ".enabled_tools=" + Shape.toJson(kept));
        }
      }
    }
    return options;
  }

  @Override
  Optional<ProgramState> state() {
    return Optional.of(ProgramState.CODEX);
  }

  /** It is always on, also inside the engine's. */
  @Override
  public boolean hasOwnSandbox() {
    return true;
  }

  @Override
  public boolean needsPrices() {
    return true;
  }

  /** A key below a table's header may be that of a profile which is not in use. */
  @Override
  public Optional<String> defaultModel() {
    return super.defaultModel()
        .or(
            () ->
                found(
                        program.variables(),
                        "(?ms)^\\s*\\[.*|^\\uFEFF?\\s*model\\s*=\\s*[\"']([^\"'\\s]+)")
                    .filter(Objects::nonNull)
                    .findFirst());
  }

  @Override
  Optional<String> ownFamily() {
    return ModelFamilies.of(configured(program.variables(), "model").findFirst().orElse("gpt"));
  }

  @Override
  void examine() throws InterruptedException {
    requireVersion();
    Map<String, String> variables = program.variables();
    // Another provider has its own credentials, of which `login status` knows nothing.
    if (configured(variables, "model_provider").allMatch("openai"::equals)
        && !variables.containsKey("CODEX_API_KEY")
        && program.probe("login", "status").exit().code() != 0) {
      throw signedOut();
    }
  }

  @Override
  Optional<String> payer() throws InterruptedException {
    Map<String, String> variables = program.variables();
    List<String> providers = configured(variables, "model_provider").distinct().toList();
    if (!providers.stream().allMatch("openai"::equals)) {
      return Accounts.atProviders("Codex", providers);
    }
    if (variables.containsKey("CODEX_API_KEY")) {
      return Optional.of("the API key in CODEX_API_KEY");
    }
    Program.Output status = program.probe("login", "status");
    return Accounts.ofCodex(status.text() + status.exit().stderr());
  }

  @Override
  AgentResult converse(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException {
    try (ScratchFolder scratch = ScratchFolder.create()) {
      List<String> arguments = new ArrayList<>(List.of("exec", "--json", "--skip-git-repo-check"));
      Collections.addAll(arguments, "-c", "approval_policy=\"never\"");
      arguments.add("--sandbox=" + (request.readOnly() ? "read-only" : "workspace-write"));
      CodexSandbox sandbox =
          new CodexSandbox(request, ProgramState.CODEX.folder(program.variables()));
      arguments.addAll(sandbox.open());
      arguments.addAll(toolOptions(request));
      arguments.addAll(servers.forCodex());
      model(request).ifPresent(model -> arguments.add("--model=" + model));
      thinking(request, Map.of("off", "none", "max", "xhigh"))
          .ifPresent(
              level -> Collections.addAll(arguments, "-c", "model_reasoning_effort=" + level));

      String prompt = request.prompt();
      Optional<ObjectSchema> schema =
          request.schema().map(ObjectSchema::of).filter(ObjectSchema::strict);
      if (schema.isPresent()) {
        // A sandbox shows a program the files that are arguments by themselves.
        Collections.addAll(
            arguments,
            "--output-schema",
            scratch.write("schema.json", schema.get().schema().toString()).toString());
      } else if (request.schema().isPresent()) {
        prompt = Prompts.withSchema(prompt, request.schema().get());
      }
      arguments.addAll(setup.arguments());

      // A fork leaves the session, and so its counters, as the earlier result described them.
      Optional<Session> earlier = request.session().map(Session::parse);
      earlier.ifPresent(session -> Collections.addAll(arguments, "fork", session.id()));
      request
          .images()
          .forEach(file -> arguments.add("--image=" + request.workspace().resolve(file)));
      Collections.addAll(arguments, "--", "-");

      String skills = request.skills().stream().map(s -> "$" + s.name() + " ").collect(joining());
      CodexEvents events = new CodexEvents(earlier, schema, sandbox, zone(), context::activity);
      ProcessBuilder process = servers.give(program.in(request.workspace(), arguments));
      CodexMountPoints mountPoints = CodexMountPoints.in(request.workspace());
      try (AgentProcess child = program.start(process, context)) {
        child.send(skills + prompt);
        child.endInput();
        try {
          return events.result(child.events(events.andThen(event -> events.report(context))));
        } catch (InterruptedException e) {
          // The engine is ending it, and until then they still protect their names.
          child.awaitEnd(TIME_TO_END);
          throw e;
        } finally {
          if (!events.ended()) {
            mountPoints.remove();
          }
        }
      }
    }
  }

  /** The zone in which the program tells times. */
  private ZoneId zone() {
    String name = program.variables().get("TZ");
    return name == null ? ZoneId.systemDefault() : TimeZone.getTimeZone(name).toZoneId();
  }

  /** The values that the user's config.toml gives a key, in any table. */
  private static Stream<String> configured(Map<String, String> variables, String key) {
    return found(variables, "(?m)^\\s*" + key + "\\s*=\\s*[\"']([^\"'\\s*]+)");
  }

  private static Stream<String> found(Map<String, String> variables, String pattern) {
    Optional<Path> home = ProgramState.CODEX.folder(variables);
    try {
      String text = home.isEmpty() ? "" : Files.readString(home.get().resolve("config.toml"));
      return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    } catch (IOException e) {
      // Most users have none, and Codex itself reports one that it cannot read.
      return Stream.empty();
    }
  }
}
