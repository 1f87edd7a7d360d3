package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agent.Role;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Turns a role's grants and restrictions into Claude Code's options. None of them bypasses its
 * permissions.
 */
final class ClaudePermissions {
  /** These need no permission, and take the work beyond the call's end or out of its folder. */
  private static final List<String> STRAYING =
      List.of("ScheduleWakeup", "CronCreate", "Monitor", "EnterWorktree");

  /** A quoted or escaped stretch, or else what joins two commands. */
  private static final Pattern JOINT =
      Pattern.compile("'[^']*'|\"(?:\\\\.|[^\"\\\\])*+\"|\\\\.|(&&|\\|\\||\\|&?|;)");

  private static final Pattern REDIRECTIONS =
      Pattern.compile("(?:\\s+[\\d&]?>>?\\s*&?[\\w./-]+)+$");

  private ClaudePermissions() {}

  /**
   * Which tools there are depends on the version and the settings, so that is checked again when it
   * has started.
   */
  static Optional<String> refusal(Role role) {
    ToolRules rules = ToolRules.of(role);
    return rules
        .lacking(tool -> tool.isMcp() || tool.name().matches("[A-Z]\\w*"))
        .or(
            () ->
                rules.narrowed(ToolRules.READERS).stream()
                    .findFirst()
                    .map(tool -> "cannot hold its agent to " + tool + " inside the workspace"));
  }

  /** For a read-only request whose agent must still write files in one folder. */
  static List<String> readingButFor(Path folder, AgentRequest request) {
    ToolRules rules = ToolRules.of(request);
    List<String> write = List.of("Write(/" + folder + "/**)");
    Stream<String> reading =
        rules.only().isPresent()
            ? rules.only().get().stream()
                .filter(tool -> rules.leaves(tool.name()))
                .map(Object::toString)
            : Stream.concat(
                offered(rules, request).orElseThrow().stream(),
                rules.granted().stream().filter(ToolRules.Tool::isMcp).map(Object::toString));
    Stream<String> granted =
        rules.granted().stream().filter(tool -> allowable(tool, rules)).map(Object::toString);
    return arguments(
        AgentRequest.builder()
            .from(request)
            .readOnly(false)
            .onlyTools(Stream.concat(reading, write.stream()).toList())
            .tools(Stream.concat(granted, write.stream()).toList())
            .deniedTools(
                rules.denied().stream()
                    .filter(tool -> !ToolRules.EDITORS.contains(tool.name()))
                    .map(Object::toString)
                    .toList())
            .build());
  }

  static List<String> arguments(AgentRequest request) {
    ToolRules rules = ToolRules.of(request);
    List<String> arguments = new ArrayList<>();
    ObjectNode settings = Json.object();
    offered(rules, request).ifPresent(tools -> arguments.add("--tools=" + String.join(",", tools)));
    arguments.add("--disallowedTools=" + String.join(",", STRAYING));
    boolean editsFreely = !rules.readOnly() && rules.narrowed(ToolRules.EDITORS).isEmpty();
    arguments.add("--permission-mode=" + (editsFreely ? "acceptEdits" : "dontAsk"));
    // --allowedTools would split a command at its commas and brackets.
    Stream.concat(
            rules.granted().stream()
                .filter(tool -> allowable(tool, rules))
                .map(ClaudePermissions::rule),
            request.commands().stream().flatMap(ClaudePermissions::rules))
        .forEach(rule -> settings.withArray("/permissions/allow").add(rule));
    rules.denied().forEach(tool -> settings.withArray("/permissions/deny").add(rule(tool)));
    rules.only().ifPresent(only -> restrictServers(only, settings));
    request.ownSandbox().ifPresent(bounds -> ClaudeSandbox.configure(bounds, request, settings));
    if (!settings.isEmpty()) {
      arguments.add("--settings=" + ProgramJson.ascii(settings));
    }
    return arguments;
  }

  /**
   * The built-in tools that exist at all, if not all do. Denying the editing tools is not enough,
   * as Bash can write.
   */
  private static Optional<List<String>> offered(ToolRules rules, AgentRequest request) {
    if (rules.only().isEmpty() && !rules.readOnly()) {
      return Optional.empty();
    }
    Stream<String> names =
        rules
            .only()
            .map(only -> only.stream().map(ToolRules.Tool::name))
            .orElseGet(
                () ->
                    Stream.of(
                            Stream.of("Read", "Grep", "Glob"),
                            rules.granted().stream().map(ToolRules.Tool::name),
                            request.commands().stream().map(command -> "Bash"))
                        .flatMap(part -> part));
    return Optional.of(
        names.filter(name -> rules.leaves(name) && !name.startsWith("mcp__")).distinct().toList());
  }

  /**
   * A rule for a whole editing tool would let it write anywhere. Offered to a reader but not
   * allowed outright, Bash runs what the program knows to be read-only.
   */
  private static boolean allowable(ToolRules.Tool tool, ToolRules rules) {
    return rules.leaves(tool.name())
        && !(tool.isWhole()
            && (ToolRules.EDITORS.contains(tool.name())
                || (rules.readOnly() && tool.name().equals("Bash"))));
  }

  /** The program holds paths against its rules for Edit alone. */
  private static String rule(ToolRules.Tool tool) {
    return (!tool.isWhole() && ToolRules.EDITORS.contains(tool.name())
            ? new ToolRules.Tool("Edit", tool.part())
            : tool)
        .toString();
  }

  /** The list of tools does not reach those of MCP servers, and no rule can say "all but these". */
  private static void restrictServers(List<ToolRules.Tool> only, ObjectNode settings) {
    String kept =
        only.stream()
            .filter(ToolRules.Tool::isMcp)
            .map(tool -> tool.name().replaceAll("[^\\w*-]", ".").replace("*", ".*") + "(__.*)?$")
            .collect(joining("|"));
    if (kept.isEmpty()) {
      settings.withArray("/permissions/deny").add("mcp__*");
      return;
    }
    settings
        .put("disableAllHooks", false)
        .withArray("/hooks/PreToolUse")
        .addObject()
        .put("matcher", "^(?!" + kept + ")mcp__.*")
        .putArray("hooks")
        .addObject()
        .put("type", "command")
        .put("command", "echo '" + PiEvents.REFUSAL + " it lacks this tool.' >&2; exit 2");
  }

  /**
   * The program judges each command of a chain or a pipe by itself, and without its redirections.
   */
  private static Stream<String> rules(String line) {
    List<String> rules = new ArrayList<>();
    int start = 0;
    boolean piped = false;
    for (MatchResult joint :
        JOINT.matcher(line).results().filter(found -> found.group(1) != null).toList()) {
      addRule(line.substring(start, joint.start()), piped, rules);
      start = joint.end();
      piped = joint.group().matches("\\|&?");
    }
    addRule(line.substring(start), piped, rules);
    return rules.stream();
  }

  /**
   * What a pipe feeds, such as tee or sh, is allowed as it stands and with no further arguments.
   */
  private static void addRule(String command, boolean exact, List<String> rules) {
    String bare = REDIRECTIONS.matcher(command.strip()).replaceFirst("");
    if (!bare.isEmpty()) {
      rules.add("Bash(" + bare.replaceAll("[\\\\()]", "\\\\$0") + (exact ? ")" : ":*)"));
    }
  }
}
