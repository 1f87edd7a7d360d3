package io.agentworkbench.templates.definitions.internal.yaml;

import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.util.List;
import java.util.regex.Pattern;

/** The program and arguments of a command. Whatever a value holds, it stays one argument. */
final class CommandArguments {
  private static final Pattern SHELL_SYNTAX = Pattern.compile("[\"'`|&;<>*\\\\\\n]|\\$(?!\\$?\\{)");
  private static final Pattern NEEDS_SHELL =
      Pattern.compile("^(?:\\w+=|(?:cd|export|source)\\s)|(?:^|\\s)~/");
  private static final Pattern SPACES = Pattern.compile("\\s+(?![^${}]*})");
  private static final Pattern SHELL =
      Pattern.compile("(.*/)?((ba|da|a|z|k|c|tc|fi)?sh|pwsh|powershell)");
  private static final Pattern RUNS_TEXT = Pattern.compile("-[a-z]*c[a-z]*|-Command");

  private CommandArguments() {}

  static Expression<List<String>> read(YamlNode node, Names names) {
    List<Template> words =
        node.isScalar() ? split(node) : node.items().stream().map(CommandArguments::word).toList();
    if (words.isEmpty() || words.getFirst().literals().equals(List.of(""))) {
      node.problem("the command is empty. Give the program and its arguments.");
    } else if (!words.getFirst().references().isEmpty()) {
      node.problem("the program cannot be a reference. Name it, and pass values as its arguments.");
    }
    checkShell(words, node);
    return Expression.all(words.stream().map(word -> word.filled(node, names)).toList());
  }

  private static Template word(YamlNode item) {
    if (!item.isPresent()) {
      item.problem("an argument is empty or null. Put it in quotes.");
    }
    return Template.of(item);
  }

  private static List<Template> split(YamlNode node) {
    String line = node.text().orElseThrow().strip();
    if (SHELL_SYNTAX.matcher(line).find() || NEEDS_SHELL.matcher(line).find()) {
      node.problem(
          "no shell reads this command, so quotes, pipes, *, ~, cd and variables mean nothing in it."
              + " Write a list, one item for each argument: [git, commit, -m, \"two words\"], or"
              + " [sh, -c, \"cd web && npm test\"].");
    }
    return SPACES.splitAsStream(line).map(word -> Template.of(word, node)).toList();
  }

  /** Refuses a reference in the text that {@code sh -c} runs. */
  private static void checkShell(List<Template> words, YamlNode node) {
    boolean shell = false;
    boolean runsText = false;
    for (Template word : words) {
      String start = word.literals().getFirst();
      if (runsText && !word.references().isEmpty()) {
        node.problem(
            "a value inside a shell's script would be run as code. Pass it as an argument: [sh, -c,"
                + " 'echo \"$1\"', sh, \"${value}\"].");
        return;
      }
      if (runsText && !start.matches("[-+]\\S*|pipefail|errexit|nounset")) {
        shell = false;
        runsText = false;
      } else {
        runsText |= shell && RUNS_TEXT.matcher(start).matches();
        shell |= SHELL.matcher(start).matches();
      }
    }
  }
}
