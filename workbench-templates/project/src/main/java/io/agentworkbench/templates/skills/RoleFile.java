package io.agentworkbench.templates.skills;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.agent.Role;
import io.agentworkbench.templates.internal.markdown.AgentKeys;
import io.agentworkbench.templates.internal.markdown.MarkdownFile;
import io.agentworkbench.templates.internal.markdown.ToolList;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A role as a sub-agent file such as {@code .claude/agents/reviewer.md} describes it.
 *
 * @param role the body as its instructions; {@code tools} as its only tools, less {@code
 *     disallowedTools}; {@code Bash(git diff *)} entries as its commands; and {@code model} as a
 *     preference, with the default as fallback. It is read-only if the file allows no way of
 *     writing. It has the file's {@code skills}, {@code mcpServers}, {@code maxTurns} and {@code
 *     isolation}.
 * @param warnings the keys that have no effect, each as {@code file:line: message}
 */
public record RoleFile(Role role, String description, Path file, List<String> warnings) {
  private static final Set<String> KEYS =
      Set.of(
          "tools allowed-tools allowedTools disallowedTools disallowed-tools readOnly readonly permissionMode skills mcpServers maxTurns isolation"
              .split(" "));
  private static final List<String> MODES =
      List.of("default", "manual", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan");

  /**
   * Listing these leaves them to the agent on the usual terms: inside the workspace, and for its
   * commands.
   */
  private static final Pattern NOT_GRANTED =
      Pattern.compile(
          "(?i)Read|Write|Edit|MultiEdit|NotebookEdit|Glob|Grep|LS|find|Bash|PowerShell|execute|search");

  private static final Pattern EVERYTHING = Pattern.compile("(?i)all(?: tools)?|inherit");
  private static final Pattern NAME =
      Pattern.compile("(?m)^name:\\h*[\"']?([^\"'\\r\\n]*[^\"'\\s])");

  /**
   * Reads a role, whose skills lie in the {@code skills} folder beside its own.
   *
   * @throws WorkbenchException with file and line, if it cannot be read, names a skill that is
   *     missing, or has a key that may restrict and that Workbench cannot keep, such as {@code
   *     hooks}
   */
  public static RoleFile read(Path file) {
    Path kit = file.toAbsolutePath().resolveSibling("..").normalize();
    return read(file, "", () -> Skills.load(SearchPath.empty().withPlugin("kit", kit)));
  }

  /** The same with these skills to choose from. */
  public static RoleFile read(Path file, Skills skills) {
    return read(file, "", () -> skills);
  }

  static RoleFile read(Path file, String prefix, Supplier<Skills> skills) {
    MarkdownFile markdown = MarkdownFile.read(file);
    YamlNode header = markdown.frontMatter();
    if (!header.isPresent()) {
      throw new WorkbenchException(
          file
              + ":1: a role starts with front matter. Add its name and description between two lines of ---.");
    }
    String name =
        header.get("name").text().filter(text -> !text.isBlank()).orElse(MarkdownFile.stem(file));
    Role.Builder role = withTools(prefix + name.strip(), header).routes(AgentKeys.routes(header));
    List<String> warnings = new ArrayList<>();
    AgentKeys.refuseOthers(header, KEYS, warnings);
    YamlNode mode = header.get("permissionMode");
    if (mode.oneOf(MODES).filter(it -> it.matches("auto|bypassPermissions")).isPresent()) {
      warnings.add(
          mode.where()
              + ": this mode grants nothing here. List commands under 'tools', as in Bash(make *).");
    }
    role.maxTurns(header.get("maxTurns").integer(1, Integer.MAX_VALUE))
        .ownWorktree(
            header
                .get("isolation")
                .oneOf(List.of("worktree", "none"))
                .equals(Optional.of("worktree")));
    RoleServers.give(header.get("mcpServers"), role);
    for (String skill : ToolList.entries(header.get("skills"))) {
      skills
          .get()
          .find(skill.contains(":") ? skill : prefix + skill)
          .or(() -> skills.get().find(skill))
          .ifPresentOrElse(
              found -> role.addSkills(found.load()),
              () ->
                  header
                      .get("skills")
                      .problem(
                          "the skill '" + skill + "' is missing. Install it, or remove it here."));
    }
    if (!markdown.body().isBlank()) {
      role.instructions(markdown.body().strip());
    }
    String description = String.join(" ", header.get("description").texts()).strip();
    header.throwIfProblems();
    return new RoleFile(role.build(), description, file, List.copyOf(warnings));
  }

  /** Stands for a file that cannot be read, so that no step which names it runs without it. */
  static RoleFile unreadable(Path file, String prefix, String problem) {
    String name;
    try {
      name =
          NAME.matcher(Yaml.text(file))
              .results()
              .findFirst()
              .map(found -> found.group(1))
              .orElse(MarkdownFile.stem(file));
    } catch (WorkbenchException notText) {
      name = MarkdownFile.stem(file);
    }
    return new RoleFile(Role.named(prefix + name).problem(problem).build(), "", file, List.of());
  }

  private static Role.Builder withTools(String name, YamlNode header) {
    // A restriction must not be lost because it is spelt as in a skill or another program's files.
    List<YamlNode> lists =
        Stream.of("tools", "allowed-tools", "allowedTools")
            .map(header::get)
            .filter(YamlNode::isPresent)
            .toList();
    YamlNode tools = lists.isEmpty() ? header.get("tools") : lists.getFirst();
    lists.stream()
        .filter(other -> !ToolList.entries(other).equals(ToolList.entries(tools)))
        .forEach(other -> other.problem("the tools are listed twice. Keep one list."));
    List<String> denied =
        Stream.of(AgentKeys.denied(header), ToolList.switched(tools, false))
            .flatMap(List::stream)
            .distinct()
            .toList();
    Role denying = Role.named(name).deniedTools(denied).build();
    List<String> listed = ToolList.entries(tools);
    boolean all = listed.contains("*") || EVERYTHING.matcher(String.join(" ", listed)).matches();
    boolean restricted = !all && (tools.isList() || !listed.isEmpty());
    List<String> left = all ? List.of() : listed.stream().filter(denying::mayUse).toList();
    ToolList allowed = ToolList.of(left);
    String mode = header.get("permissionMode").text().orElse("");
    return Role.named(name)
        .readOnly(
            (restricted && !allowed.canWrite())
                || !(denying.mayUse("Write") || denying.mayUse("Edit"))
                || Stream.of("readOnly", "readonly")
                    .anyMatch(key -> header.get(key).bool().orElse(false))
                || mode.equals("plan")
                // In this mode, whatever is not listed is refused.
                || (mode.equals("dontAsk") && !allowed.canWrite()))
        .onlyTools(Optional.of(left).filter(unused -> restricted))
        .deniedTools(denied)
        .commands(allowed.commands())
        .tools(allowed.tools().stream().filter(NOT_GRANTED.asMatchPredicate().negate()).toList());
  }

  /** The role's name. */
  public String name() {
    return role.name();
  }
}
