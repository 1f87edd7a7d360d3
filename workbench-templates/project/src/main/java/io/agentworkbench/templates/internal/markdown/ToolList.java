package io.agentworkbench.templates.internal.markdown;

import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The tools that front matter lists, in Claude Code's notation.
 *
 * @param commands the prefixes of entries such as {@code Bash(git diff *)}
 * @param tools the other entries, as written
 */
public record ToolList(List<String> commands, List<String> tools) {
  private static final Pattern SHELL = Pattern.compile("Bash\\((.*?)[\\h:]*\\*?\\)");
  private static final Pattern WRITER =
      Pattern.compile(
          "(?i)(?:bash|powershell|shell|execute|run.*|agent|task|.*(?:write|edit|patch|create).*)");
  private static final Pattern LOOKS_ONLY =
      Pattern.compile(
          "(?:git (?:diff|log|show|blame|status|grep|ls-files|rev-parse)"
              + "|gh (?:pr|issue) (?:view|diff|list)"
              + "|ls|cat|head|tail|wc|grep|rg|find|fd|tree|pwd|date|jq)(?: .*)?");

  /** Reads a list, a text divided by commas or spaces, or a mapping from tool to true or false. */
  public static List<String> entries(YamlNode node) {
    return node.isMapping() ? switched(node, true) : split(String.join(",", node.texts()));
  }

  /** The tools that a mapping switches on, or off. */
  public static List<String> switched(YamlNode node, boolean on) {
    return !node.isMapping()
        ? List.of()
        : node.entries().entrySet().stream()
            .filter(entry -> entry.getValue().bool().orElse(false) == on)
            .map(Map.Entry::getKey)
            .toList();
  }

  public static ToolList of(List<String> entries) {
    List<String> commands = new ArrayList<>();
    List<String> tools = new ArrayList<>();
    for (String entry : entries) {
      Matcher shell = SHELL.matcher(entry);
      if (shell.matches() && !shell.group(1).isBlank() && !shell.group(1).contains("*")) {
        commands.add(shell.group(1).strip());
      } else {
        tools.add(entry);
      }
    }
    return new ToolList(List.copyOf(commands), List.copyOf(tools));
  }

  private static List<String> split(String text) {
    List<String> entries = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : ',';
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      boolean divides = ",，、".indexOf(c) >= 0 || Character.isSpaceChar(c) || c == '\n' || c == '\t';
      if (i == text.length() || (divides && depth <= 0)) {
        if (i > start) {
          entries.add(text.substring(start, i));
        }
        start = i + 1;
      }
    }
    return entries;
  }

  /** Whether any entry can change files: an editor, a shell, a sub-agent or an unknown command. */
  public boolean canWrite() {
    return commands.stream().anyMatch(command -> !LOOKS_ONLY.matcher(command).matches())
        || tools.stream()
            .map(tool -> tool.replaceFirst("(?s)\\(.*", ""))
            .filter(tool -> !tool.matches("(?i)TodoWrite|TaskCreate"))
            .anyMatch(WRITER.asMatchPredicate());
  }
}
