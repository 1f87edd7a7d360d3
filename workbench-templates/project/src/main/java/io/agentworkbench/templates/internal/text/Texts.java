package io.agentworkbench.templates.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.yaml.Yaml;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The prompts and document templates of the ready-made workflows. A file in the user's folder takes
 * the place of the bundled one with the same path, such as {@code prompts/develop/intake.md}. Files
 * are read when a workflow is defined, so an agent cannot change them during a run.
 */
public final class Texts {
  /** Where a project keeps its replacements. */
  public static final String PROJECT_FOLDER = ".agents/workbench";

  private static final String BUNDLED = "io/agentworkbench/templates/";

  /** Each module bundles its own texts, and a class finds only those of its module. */
  private static final ClassLoader MODULES = Texts.class.getClassLoader();

  /** What editors, systems and people leave in any folder. */
  private static final Pattern NO_TEXT =
      Pattern.compile(
          "(?i)(^|/)([.#]|readme|license|thumbs\\.db|desktop\\.ini)|(~|\\.(bak|orig|swp))$");

  private final Optional<Path> replacements;

  private Texts(Optional<Path> replacements) {
    this.replacements = replacements;
  }

  public static Texts bundled() {
    return new Texts(Optional.empty());
  }

  /** The bundled texts, except those that the project replaces, if it does. */
  public static Texts ofProject(Path root) {
    Path folder = root.resolve(PROJECT_FOLDER);
    return Files.exists(folder, LinkOption.NOFOLLOW_LINKS) ? replacedFrom(folder) : bundled();
  }

  /**
   * The bundled texts, except those that {@code folder} holds.
   *
   * @throws DefinitionException if there is no such folder, or a text in it replaces none
   */
  public static Texts replacedFrom(Path folder) {
    List<DefinitionException.Problem> problems =
        Files.isDirectory(folder)
            ? strays(folder).stream()
                .map(
                    path ->
                        new DefinitionException.Problem(
                            "",
                            folder.resolve(path).toString(),
                            "there is no such prompt or document to replace, so it would be ignored. Give it the path of a bundled one, such as prompts/develop/implement.md, or move it away."))
                .toList()
            : List.of(
                new DefinitionException.Problem(
                    "",
                    folder.toString(),
                    "there is no such folder of texts. Create it, or name another."));
    if (!problems.isEmpty()) {
      throw new DefinitionException("with the texts of " + folder.getFileName(), problems);
    }
    return new Texts(Optional.of(folder));
  }

  private static List<String> strays(Path folder) {
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> folder.relativize(file).toString())
          .filter(
              path ->
                  !NO_TEXT.matcher(path).find()
                      && path.matches("(?is)(prompt|document).*|.*\\.(md|markdown)")
                      && !(path.matches("(?s)(prompts|documents)/.*\\.md")
                          && MODULES.getResource(BUNDLED + path) != null))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new WorkbenchException("The texts in " + folder + " cannot be read: " + e, e);
    }
  }

  /** The files {@code prompts/NAME.md}, one after another. They are not templates. */
  public String prompt(String... names) {
    return Stream.of(names)
        .map(name -> read("prompts/" + name + ".md").strip())
        .collect(joining("\n\n"));
  }

  /** The template {@code documents/NAME.md}, for people: values are escaped as Markdown text. */
  public Document document(String name) {
    return compile("documents/" + name + ".md", Markup::text);
  }

  /** The template {@code prompts/NAME.md}, for data that agents read: values stay as they are. */
  public Document form(String name) {
    return compile("prompts/" + name + ".md", value -> value);
  }

  private Document compile(String path, Mustache.Escaper escaper) {
    try {
      return new Document(
          path,
          Mustache.compiler()
              .withEscaper(escaper)
              .emptyStringIsFalse(true)
              .nullValue("")
              .compile(read(path)));
    } catch (MustacheException e) {
      throw new WorkbenchException(path + " is not a Mustache template: " + e.getMessage(), e);
    }
  }

  private String read(String path) {
    Optional<Path> replacement = replacements.map(folder -> folder.resolve(path));
    if (replacement.filter(Files::exists).isPresent()) {
      return Yaml.text(replacement.get()).replace("\r\n", "\n");
    }
    try (InputStream in = MODULES.getResourceAsStream(BUNDLED + path)) {
      return new String(requireNonNull(in, path).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
