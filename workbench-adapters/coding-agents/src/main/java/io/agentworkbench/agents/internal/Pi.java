package io.agentworkbench.agents.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.io.Resources;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Skill;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Pi in JSON mode. It has no permissions of its own, so an extension holds it to its role. */
public final class Pi extends ProgramRuntime {
  static final Faults FAULTS =
      new Faults(
          "Pi",
          "install it with `npm install -g @earendil-works/pi-coding-agent` on Node.js 22.19+",
          "run `pi` and use /login, or set the provider's API key");

  private static final String VARIABLES =
      "PI_* ANTHROPIC_* OPENAI_* AZURE_OPENAI_* AWS_BEARER_TOKEN_BEDROCK AWS_REGION "
          + Environment.MODEL_KEYS;
  private static final List<String> USUAL = List.of("read", "grep", "find", "ls", "edit", "write");

  public Pi(Setup setup) {
    super(setup, FAULTS, available -> VARIABLES);
  }

  @Override
  public Set<Capability> capabilities() {
    return Set.of(
        Capability.READ_ONLY,
        Capability.FILES,
        Capability.SESSIONS,
        Capability.IMAGES,
        Capability.TOOLS,
        Capability.MCP_SERVERS,
        Capability.SKILLS,
        Capability.NOTES);
  }

  @Override
  public boolean canInvoke(Skill skill, Path workspace) {
    return InstalledSkill.of(skill).isPresent();
  }

  @Override
  public Optional<String> refusal(Role role) {
    ToolRules rules = ToolRules.of(role);
    Set<String> files = new HashSet<>(ToolRules.READERS);
    files.addAll(ToolRules.EDITORS);
    // The gate judges a command by its start, which says nothing once any command may be chained to
    // it.
    Stream<ToolRules.Tool> unkept =
        rules.denied().stream()
            .filter(
                tool ->
                    !tool.isWhole()
                        && rules.leaves(tool.name())
                        && (files.contains(tool.name())
                            || (tool.name().equals("Bash") && anyCommand(rules))));
    return rules
        .lacking(tool -> tool.isBasic() || isExtension(tool))
        .or(
            () ->
                rules.granted().stream()
                    .filter(tool -> tool.name().equals("Bash") && !tool.isWhole())
                    .findFirst()
                    .map(tool -> "cannot grant " + tool + ", only a role's commands"))
        .or(
            () ->
                rules.narrowed(files).stream()
                    .findFirst()
                    .map(tool -> "cannot hold its agent to " + tool))
        .or(() -> unkept.findFirst().map(tool -> "cannot keep its agent from " + tool));
  }

  /**
   * Whether it is named as an extension's tool would be. The gate finds out whether there is one.
   */
  private static boolean isExtension(ToolRules.Tool tool) {
    return tool.isWhole() && tool.name().matches("[a-z][\\w*-]*");
  }

  private static boolean anyCommand(ToolRules rules) {
    return !rules.readOnly() && rules.grants("Bash");
  }

  @Override
  Optional<ProgramState> state() {
    return Optional.of(ProgramState.PI);
  }

  @Override
  void examine() throws InterruptedException {
    Program.Output models = program.probe("--list-models");
    if (models.exit().code() != 0) {
      throw faults.unfinished(models.exit(), false, Usage.unknown());
    }
    if ((models.text() + models.exit().stderr()).contains("No models available")) {
      throw signedOut();
    }
  }

  @Override
  Optional<String> payer() throws InterruptedException {
    return Accounts.ofPi(
        program.probe("--list-models").text(),
        setup.model(),
        ProgramState.PI.folder(program.variables()));
  }

  @Override
  AgentResult converse(AgentRequest request, AgentContext context, McpServers servers)
      throws IOException, InterruptedException {
    try (ScratchFolder scratch = ScratchFolder.create()) {
      List<String> arguments = new ArrayList<>(List.of("-p", "--mode", "json"));
      Collections.addAll(arguments, "--tools", String.join(",", tools(request)));
      Path notes = scratch.write("notes.jsonl", "");
      Collections.addAll(
          arguments, "-e", scratch.write("gate.js", gate(servers, request, notes)).toString());
      String excluded =
          ToolRules.of(request).denied().stream()
              .filter(ToolRules.Tool::isMcp)
              .map(tool -> tool.name() + "," + tool.name() + "__*")
              .collect(joining(","));
      if (!excluded.isEmpty()) {
        Collections.addAll(arguments, "--exclude-tools", excluded);
      }
      model(request).ifPresent(model -> Collections.addAll(arguments, "--model", model));
      thinking(request, Map.of())
          .ifPresent(level -> Collections.addAll(arguments, "--thinking", level));
      // Unlike --session, a fork works from another worktree and leaves the session as it was.
      request.session().ifPresent(id -> Collections.addAll(arguments, "--fork", id));

      String prompt = Prompts.inert(Prompts.withFurtherSkills(request));
      if (!request.skills().isEmpty()) {
        Skill skill = request.skills().getFirst();
        Collections.addAll(arguments, "--skill", skill.folder().orElseThrow());
        // Only a space ends the name: after a line break nothing is expanded.
        prompt = "/skill:" + skill.name() + " " + prompt;
      }
      arguments.addAll(setup.arguments());
      request.images().forEach(image -> arguments.add("@" + request.workspace().resolve(image)));

      PiEvents events = new PiEvents(request, context::activity);
      try (AgentProcess child =
          program.start(servers.give(program.in(request.workspace(), arguments)), context)) {
        child.send(prompt);
        child.endInput();
        return events.result(follow(child, events, notes, context));
      }
    }
  }

  /**
   * Pi reads all its input before it starts, so notes go through a file that the extension reads.
   */
  private static Exit follow(AgentProcess child, PiEvents events, Path file, AgentContext context)
      throws IOException, InterruptedException {
    NoteRelay notes = new NoteRelay(context);
    child.meanwhile(
        () ->
            notes.forward(
                note ->
                    Files.writeString(
                        file,
                        ProgramJson.ascii(TextNode.valueOf(note + "\n" + NoteRelay.GO_ON)) + "\n",
                        StandardOpenOption.APPEND,
                        LinkOption.NOFOLLOW_LINKS)));
    return child.events(
        event -> {
          events.accept(event);
          if (event.path("type").asText().equals("message_end")) {
            events.report(context);
            if (event.at("/message/role").asText().equals("user")) {
              notes.echoed(event.at("/message/content"));
            }
          }
        });
  }

  private static Set<String> tools(AgentRequest request) {
    ToolRules rules = ToolRules.of(request);
    Set<String> tools = new LinkedHashSet<>(USUAL);
    if (anyCommand(rules) || !request.commands().isEmpty()) {
      tools.add("bash");
    }
    tools.addAll(extensions(rules));
    tools.removeIf(name -> !rules.leaves(ToolRules.Tool.of(name).name()));
    return tools;
  }

  private static List<String> extensions(ToolRules rules) {
    return rules
        .needed()
        .filter(Pi::isExtension)
        .map(ToolRules.Tool::name)
        .filter(name -> !(rules.readOnly() && name.equals("powershell")))
        .toList();
  }

  private static String gate(McpServers servers, AgentRequest request, Path notes)
      throws IOException {
    ToolRules rules = ToolRules.of(request);
    ObjectNode policy =
        Json.object()
            .put("refusal", PiEvents.REFUSAL)
            .put("notes", notes.toString())
            .put("missing", PiEvents.MISSING)
            .put("retryAfter", PiEvents.RETRY_AFTER)
            .put("pattern", anyCommand(rules) ? "" : AllowedCommands.pattern(request.commands()))
            .put(
                "denied",
                AllowedCommands.denial(
                    rules.denied().stream()
                        .filter(tool -> tool.name().equals("Bash"))
                        .flatMap(tool -> tool.part().stream())
                        .toList()))
            .put("commands", String.join(", ", request.commands()))
            .set(
                "needed",
                Shape.toJson(
                    Stream.concat(
                            extensions(rules).stream().filter(name -> !name.contains("*")),
                            servers.namesInPi())
                        .toList()));
    policy.set("servers", servers.forPi());
    return "const policy = "
        + policy
        + ";\n"
        + Resources.toString(Resources.getResource(Pi.class, "pi-gate.js"), UTF_8);
  }
}
