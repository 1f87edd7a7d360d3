package io.agentworkbench.templates.internal.markdown;

import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The front-matter keys that roles, commands and skills share, and the fate of all others. */
public final class AgentKeys {
  /** These only describe a file, or say when another program offers it. */
  private static final Pattern DESCRIBES =
      Pattern.compile(
          "(?i)name|description|color|version|author|license|tags|category|metadata|compatibility|background|initialPrompt"
              + "|argument-hint|when_?to_?use|user-invocable|disable-model-invocation|paths|shell|model|effort");

  private static final Pattern RESTRICTS =
      Pattern.compile(
          "(?im)^[\"']?[\\w-]*?(?:(?<!allowed-)tools|allow(?!ed-tools)|disallow|deny|denied|forbid|restrict|permi[st]|approval|sandbox"
              + "|isolat|hooks|only|max|limit|budget|timeout|disabled|network)[\\w-]*[\"']?\\h*(?:[:：]|$)");
  private static final Set<String> OF_COMMANDS =
      Set.of(
          "allowed-tools", "disallowed-tools", "disallowedTools", "arguments", "context", "agent");

  private AgentKeys() {}

  /** Whether a key, or front matter that cannot be read, looks as if it holds an agent back. */
  public static boolean mayRestrict(String keys) {
    return RESTRICTS.matcher(keys).find();
  }

  /**
   * Makes a problem of each key that is not {@code read} and may restrict, and warns of the rest.
   */
  public static void refuseOthers(YamlNode header, Set<String> read, List<String> warnings) {
    header
        .entries()
        .forEach(
            (key, value) -> {
              if (read.contains(key) || DESCRIBES.matcher(key).matches() || !value.isPresent()) {
                return;
              }
              if (mayRestrict(key)) {
                value.problem(
                    "'%s' may restrict the agent, and Workbench cannot keep it. Remove it, or move it below 'metadata'."
                        .formatted(key));
              } else {
                warnings.add(value.where() + ": '" + key + "' has no effect here.");
              }
            });
  }

  /** The role that a command's or a skill's own front matter asks for. */
  public static Role command(YamlNode header, String name, List<String> warnings) {
    ToolList tools = ToolList.of(ToolList.entries(header.get("allowed-tools")));
    String agent = header.get("agent").text().orElse("");
    // Claude Code's and Copilot's built-in agents have no file.
    boolean looksOnly = agent.matches("Explore|Plan|plan|ask");
    boolean own = !looksOnly && !agent.matches("|agent|edit|general-purpose");
    Role.Builder role =
        Role.named(own ? agent : name)
            .required(own)
            .readOnly(looksOnly)
            .commands(tools.commands())
            .tools(tools.tools())
            .deniedTools(denied(header))
            .routes(routes(header));
    refuseOthers(header, OF_COMMANDS, warnings);
    return role.problem(header.problems().stream().findFirst()).build();
  }

  public static List<String> denied(YamlNode header) {
    return Stream.of("disallowedTools", "disallowed-tools")
        .flatMap(key -> ToolList.entries(header.get(key)).stream())
        .toList();
  }

  /** A model is only a preference: the file names one vendor's, and the run may use another's. */
  public static List<Route> routes(YamlNode header) {
    Route preferred =
        new Route(
            Optional.empty(),
            header.get("model").texts().stream()
                .findFirst()
                .filter(model -> !model.isBlank() && !model.equalsIgnoreCase("inherit")),
            Optional.empty(),
            header.get("effort").text());
    return preferred.equals(Route.any()) ? List.of() : List.of(preferred, Route.any());
  }
}
