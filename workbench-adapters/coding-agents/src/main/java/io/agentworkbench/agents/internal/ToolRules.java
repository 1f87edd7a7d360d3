package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.agent.Role;
import io.agentworkbench.spi.AgentRequest;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A role's tools in Claude Code's names, which role files use whatever runtime plays them.
 *
 * @param granted those that the agent may use unasked
 * @param only all that it may have, if it is restricted
 */
record ToolRules(
    boolean readOnly, List<Tool> granted, Optional<List<Tool>> only, List<Tool> denied) {
  static final Set<String> READERS = Set.of("Read", "Grep", "Glob");
  static final Set<String> EDITORS = Set.of("Write", "Edit", "NotebookEdit");
  static final Set<String> WEB = Set.of("WebSearch", "WebFetch");

  /** These only keep notes or steer a session, so an agent loses no ability without them. */
  private static final Pattern INCIDENTAL =
      Pattern.compile(
          "(?i)Todo\\w*|Task\\w+|BashOutput|Kill(Shell|Bash)|AskUserQuestion|(Enter|Exit)(PlanMode|Worktree)"
              + "|SlashCommand|Skill|ToolSearch|SendMessage|LSP|Monitor|ScheduleWakeup|Cron\\w+");

  /** One entry: a tool, and the part of it in brackets. */
  record Tool(String name, Optional<String> part) {
    private static final Pattern FORM = Pattern.compile("(?s)([^(]*)\\((.*)\\)");

    static Tool of(String entry) {
      Matcher form = FORM.matcher(entry.strip());
      return form.matches()
          ? new Tool(
              common(form.group(1)), Optional.of(form.group(2)).filter(part -> !part.equals("*")))
          : new Tool(common(entry.strip()), Optional.empty());
    }

    private static String common(String name) {
      return switch (name.toLowerCase(Locale.ROOT)) {
        case "read", "notebookread" -> "Read";
        case "grep" -> "Grep";
        case "glob", "ls", "find" -> "Glob";
        case "edit", "multiedit" -> "Edit";
        case "write" -> "Write";
        case "bash" -> "Bash";
        case "websearch" -> "WebSearch";
        case "webfetch" -> "WebFetch";
        case "task", "agent" -> "Task";
        default -> name;
      };
    }

    boolean isWhole() {
      return part.isEmpty();
    }

    boolean isMcp() {
      return name.startsWith("mcp__");
    }

    /** Whether any agent that works on files has its like. */
    boolean isBasic() {
      return READERS.contains(name)
          || EDITORS.contains(name)
          || name.equals("Bash")
          || name.equals("PowerShell");
    }

    @Override
    public String toString() {
      return name + part.map(text -> "(" + text + ")").orElse("");
    }
  }

  static ToolRules of(Role role) {
    return of(role.readOnly(), role.tools(), role.onlyTools(), role.deniedTools());
  }

  static ToolRules of(AgentRequest request) {
    return of(request.readOnly(), request.tools(), request.onlyTools(), request.deniedTools());
  }

  private static ToolRules of(
      boolean readOnly, List<String> granted, Optional<List<String>> only, List<String> denied) {
    return new ToolRules(readOnly, parse(granted), only.map(ToolRules::parse), parse(denied));
  }

  private static List<Tool> parse(List<String> entries) {
    return entries.stream().map(Tool::of).distinct().toList();
  }

  /** The tools that the role counts on. */
  Stream<Tool> needed() {
    return Stream.concat(granted.stream(), only.stream().flatMap(List::stream))
        .filter(tool -> !INCIDENTAL.matcher(tool.name).matches() && leaves(tool.name));
  }

  /** A refusal that names the needed tools which a runtime does not have, if there are any. */
  Optional<String> lacking(Predicate<Tool> has) {
    String missing =
        needed().filter(has.negate()).map(Tool::toString).distinct().collect(joining(", "));
    return Optional.of("cannot give its agent " + missing).filter(unused -> !missing.isEmpty());
  }

  /** Whether the agent may have at least a part of this tool. */
  boolean leaves(String name) {
    return !(readOnly && EDITORS.contains(name))
        && !denied.contains(new Tool(name, Optional.empty()))
        && only.map(tools -> tools.stream().anyMatch(tool -> tool.name.equals(name))).orElse(true);
  }

  /** Whether it may use the whole of this tool unasked. */
  boolean grants(String name) {
    return leaves(name) && granted.contains(new Tool(name, Optional.empty()));
  }

  /** The entries that leave the agent only a part of one of these tools. */
  List<Tool> narrowed(Set<String> names) {
    List<Tool> tools = only.orElse(List.of());
    return tools.stream()
        .filter(
            tool ->
                names.contains(tool.name)
                    && leaves(tool.name)
                    && !tools.contains(new Tool(tool.name, Optional.empty())))
        .toList();
  }

  /** The patterns of entries such as {@code Edit(.mvn/**)}. */
  static List<String> paths(List<Tool> tools) {
    return tools.stream()
        .filter(tool -> EDITORS.contains(tool.name))
        .flatMap(tool -> tool.part.stream())
        .toList();
  }
}
