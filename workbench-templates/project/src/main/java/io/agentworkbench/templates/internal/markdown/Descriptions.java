package io.agentworkbench.templates.internal.markdown;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes YAML of descriptions that people write as prose, with ": " in them and without quotes. */
final class Descriptions {
  private static final Pattern START =
      Pattern.compile("(description|when_to_use|whenToUse):(?:\\h+(?![|>][-+\\d]*\\h*$)(.*))?");

  /** Examples in a description have lines such as "user:" and "Context:", which are no keys. */
  private static final Pattern KEY =
      Pattern.compile("[\"']?(?!user:|assistant:|https?:)[a-z_][\\w-]*[\"']?\\h*[:：].*");

  /**
   * Never taken for prose, however it is indented or spelt, since the role would lose a
   * restriction.
   */
  private static final Pattern RESTRICTION =
      Pattern.compile(
          "(?i)\\h*[\"']?((dis)?allowed[-_]?)?(tools|permissionMode|maxTurns|isolation|hooks|disable-model-invocation)[\"']?\\h*[:：].*");

  private Descriptions() {}

  /** The header with such descriptions in quotes, and every other line where it was. */
  static String quoted(String header) {
    List<String> lines = new ArrayList<>(header.lines().toList());
    for (int first = 0; first < lines.size(); first++) {
      Matcher start = START.matcher(lines.get(first));
      if (!start.matches()) {
        continue;
      }
      int end = first + 1;
      while (end < lines.size()
          && !KEY.matcher(lines.get(end)).matches()
          && !RESTRICTION.matcher(lines.get(end)).matches()) {
        end++;
      }
      List<String> rest = lines.subList(first + 1, end);
      String text =
          Stream.concat(Stream.ofNullable(start.group(2)), rest.stream())
              .map(String::strip)
              .collect(joining(" "))
              .strip();
      if (text.matches("(?s).*:(\\s.*)?")
          && !isYaml(String.join("\n", lines.subList(first, end)))) {
        lines.set(first, start.group(1) + ": " + TextNode.valueOf(text));
        Collections.fill(rest, "");
      }
    }
    return String.join("\n", lines);
  }

  private static boolean isYaml(String entry) {
    try {
      Yaml.parse(entry, "");
      return true;
    } catch (WorkbenchException e) {
      return false;
    }
  }
}
