package io.agentworkbench.templates.internal.markdown;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A Markdown file, split into its front matter and its body. Lines end in LF.
 *
 * @param name what messages call the file
 * @param header the text between the front matter's fences; empty without front matter
 * @param headerOffset the number of lines above the header
 * @param bodyOffset the number of lines above the body
 */
public record MarkdownFile(
    String name, String header, int headerOffset, String body, int bodyOffset) {
  private static final Pattern FENCE = Pattern.compile("(?:---+|\\.\\.\\.)\\h*");
  private static final Pattern KEY =
      Pattern.compile("\\h*[\"']?[\\p{L}_][\\p{L}\\d_-]*[\"']?\\h*[:：].*");

  /** Claude Code documents hints such as {@code [file] [line]}, which are not YAML. */
  private static final Pattern HINT = Pattern.compile("(?m)^argument-hint:\\h*[\\[<].*$");

  public static MarkdownFile read(Path file) {
    return of(file.toString(), Yaml.text(file));
  }

  public static MarkdownFile of(String name, String text) {
    List<String> lines = (text.startsWith("\uFEFF") ? text.substring(1) : text).lines().toList();
    int open = 0;
    while (open < lines.size() && lines.get(open).isBlank()) {
      open++;
    }
    if (open < lines.size() && lines.get(open).strip().equals("---")) {
      int close = open + 1;
      while (close < lines.size() && !FENCE.matcher(lines.get(close)).matches()) {
        close++;
      }
      List<String> header = lines.subList(open + 1, close);
      if (close < lines.size() && startsWithKey(header)) {
        String body = String.join("\n", lines.subList(close + 1, lines.size()));
        return new MarkdownFile(name, String.join("\n", header), open + 1, body, close + 1);
      }
      if (!header.isEmpty() && KEY.matcher(header.getFirst()).matches()) {
        throw new WorkbenchException(
            "%s:%d: the front matter is never closed. Add a line of --- below it."
                .formatted(name, open + 1));
      }
    }
    return new MarkdownFile(name, "", 0, String.join("\n", lines), 0);
  }

  /** Tells front matter from text between two horizontal rules. */
  private static boolean startsWithKey(List<String> header) {
    return header.stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .findFirst()
        .map(line -> KEY.matcher(line).matches())
        .orElse(true);
  }

  /**
   * Parses the header.
   *
   * @throws WorkbenchException with the line, if it is not YAML
   */
  public YamlNode frontMatter() {
    String yaml = HINT.matcher(header).replaceAll("");
    try {
      return Yaml.parse(yaml, name, headerOffset);
    } catch (WorkbenchException notYaml) {
      return Yaml.parse(Descriptions.quoted(yaml), name, headerOffset);
    }
  }

  /** The name of a file without its extension. */
  public static String stem(Path file) {
    return String.valueOf(file.getFileName())
        .replaceFirst("(?i)(\\.agent|\\.prompt)?\\.(md|markdown)$", "");
  }
}
