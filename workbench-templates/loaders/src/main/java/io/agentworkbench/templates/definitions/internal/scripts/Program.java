package io.agentworkbench.templates.definitions.internal.scripts;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text of a script, and what runs it.
 *
 * @param extension with its dot, or empty; some interpreters go by it
 */
public record Program(List<String> interpreter, String extension, String text) {
  private record Language(String name, String interpreter, List<String> extensions) {}

  private static final List<Language> LANGUAGES =
      List.of(
          new Language("python", "python3", List.of(".py")),
          new Language("sh", "sh", List.of(".sh")),
          new Language("bash", "bash", List.of(".bash")),
          new Language("node", "node", List.of(".js", ".mjs", ".cjs")),
          new Language("ruby", "ruby", List.of(".rb")),
          new Language("perl", "perl", List.of(".pl")));
  private static final Pattern EXTENSION = Pattern.compile("\\.[A-Za-z0-9]+$");

  public static List<String> languages() {
    return LANGUAGES.stream().map(Language::name).toList();
  }

  /** A text in one of the {@link #languages}. */
  public static Program in(String language, String text) {
    Language found = LANGUAGES.get(languages().indexOf(language));
    return new Program(List.of(found.interpreter()), found.extensions().getFirst(), text);
  }

  /** A file, which its {@code #!} line runs or else the interpreter for its extension. */
  static Program read(Path file) {
    String text = Yaml.text(file).replace("\r\n", "\n");
    Matcher dot = EXTENSION.matcher(String.valueOf(file.getFileName()));
    String extension = dot.find() ? dot.group().toLowerCase(Locale.ROOT) : "";
    if (text.startsWith("#!")) {
      String line = text.lines().findFirst().orElseThrow();
      return new Program(List.of(line.substring(2).strip().split("\\s+")), extension, text);
    }
    return LANGUAGES.stream()
        .filter(language -> language.extensions().contains(extension))
        .findFirst()
        .map(language -> new Program(List.of(language.interpreter()), extension, text))
        .orElseThrow(
            () ->
                new WorkbenchException(
                    file
                        + ": nothing says what runs it. Start it with a line such as #!/usr/bin/env lua."));
  }

  static Program fromJson(JsonNode json) {
    return new Program(
        json.path("interpreter").valueStream().map(JsonNode::asText).toList(),
        json.path("extension").asText(),
        json.path("text").asText());
  }

  JsonNode json() {
    return Shape.toJson(Map.of("interpreter", interpreter, "extension", extension, "text", text));
  }
}
