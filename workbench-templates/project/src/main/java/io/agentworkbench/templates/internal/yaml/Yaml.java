package io.agentworkbench.templates.internal.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import com.google.common.io.CharStreams;
import io.agentworkbench.WorkbenchException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Reads YAML into {@link YamlNode}s that know their file and line. What is not one plain tree
 * (repeated keys, aliases, tags, a second document) or is past a limit is refused with a {@link
 * WorkbenchException} of the form {@code file:line: cause and remedy}.
 */
public final class Yaml {
  public static final int MAX_BYTES = 1_000_000;
  public static final int MAX_DEPTH = 64;

  private static final Pattern ODD_SEPARATOR =
      Pattern.compile("[ -]*+[\\w-]++(：|:[\\p{Zs}&&[^ ]])");
  private static final YAMLFactory FACTORY =
      YAMLFactory.builder()
          .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
          .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS)
          .build();

  private final YamlNode.Source source;
  private final YAMLParser parser;
  private final int lineOffset;

  private Yaml(String file, String text, YAMLParser parser, int lineOffset) {
    this.source = new YamlNode.Source(file, text, lineOffset);
    this.parser = parser;
    this.lineOffset = lineOffset;
  }

  /** The tree of a file. An empty file gives a node that is not present. */
  public static YamlNode read(Path file) {
    return parse(text(file), file.toString());
  }

  /** The text of a file of at most {@link #MAX_BYTES}, without a byte order mark. */
  public static String text(Path file) {
    return decode(
        file, bytes -> CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(bytes))));
  }

  /** Like {@link #text}, but only UTF-8 and with any byte order mark, for writing it back. */
  public static String exactText(Path file) {
    return decode(file, bytes -> UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
  }

  private interface Decoder {
    String decode(byte[] bytes) throws IOException;
  }

  private static String decode(Path file, Decoder decoder) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw tooLarge(file.toString());
      }
      return decoder.decode(bytes);
    } catch (CharacterCodingException e) {
      throw new WorkbenchException(file + ": this is not UTF-8 text. Save the file as UTF-8.", e);
    } catch (NoSuchFileException e) {
      throw new WorkbenchException(file + ": there is no such file.", e);
    } catch (IOException e) {
      throw new WorkbenchException(file + ": cannot be read: " + e.getMessage(), e);
    }
  }

  /** The tree of a text, which messages call {@code file}. */
  public static YamlNode parse(String text, String file) {
    return parse(text, file, 0);
  }

  /**
   * The tree of a part of a file, such as front matter, that has {@code lineOffset} lines above.
   */
  public static YamlNode parse(String text, String file, int lineOffset) {
    if (text.length() > MAX_BYTES || text.getBytes(UTF_8).length > MAX_BYTES) {
      throw tooLarge(file);
    }
    try (YAMLParser parser = FACTORY.createParser(text)) {
      return new Yaml(file, text, parser, lineOffset).document();
    } catch (IOException e) {
      throw notYaml(e, text, file, lineOffset);
    }
  }

  private YamlNode document() throws IOException {
    if (parser.nextToken() == null) {
      return YamlNode.absent(source, "", lineOffset + 1);
    }
    YamlNode root = value("", line(), 1);
    while (parser.nextToken() != null) {
      // A closing "---" starts an empty document, which holds nothing to lose.
      if (parser.currentToken() != JsonToken.VALUE_NULL) {
        throw refuse(line(), "a second document starts here. Keep one to a file: remove the ---.");
      }
    }
    return root;
  }

  private YamlNode value(String name, int line, int depth) throws IOException {
    if (parser.isCurrentAlias()) {
      throw refuse(
          line(),
          "*%s is an alias, and aliases are not supported. Write the value out, or quote it."
              .formatted(parser.getText()));
    }
    if (parser.getTypeId() != null) {
      throw refuse(
          line(), "a value that starts with ! is a tag, which is not supported. Quote it.");
    }
    JsonToken token = parser.currentToken();
    if (token.isStructStart() && depth > MAX_DEPTH) {
      throw refuse(line(), "nested more than " + MAX_DEPTH + " levels deep. Flatten it.");
    }
    return switch (token) {
      case START_OBJECT -> YamlNode.mapping(source, name, line, entries(depth));
      case START_ARRAY -> YamlNode.list(source, name, line, items(name, depth));
      case VALUE_NULL -> YamlNode.absent(source, name, line);
      default ->
          YamlNode.scalar(
              source,
              name,
              line,
              lineOffset + parser.currentLocation().getLineNr(),
              parser.getText(),
              token != JsonToken.VALUE_STRING);
    };
  }

  private Map<String, YamlNode> entries(int depth) throws IOException {
    Map<String, YamlNode> entries = new LinkedHashMap<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      int line = line();
      YamlNode first = entries.get(key);
      if (first != null) {
        throw refuse(
            line,
            "duplicate key '%s', first given on line %d. Remove or rename one."
                .formatted(key, first.line()));
      }
      parser.nextToken();
      entries.put(key, value(key, line, depth + 1));
    }
    return entries;
  }

  private List<YamlNode> items(String name, int depth) throws IOException {
    List<YamlNode> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(name, line(), depth + 1));
    }
    return items;
  }

  private int line() {
    return lineOffset + parser.currentTokenLocation().getLineNr();
  }

  private WorkbenchException refuse(int line, String message) {
    return new WorkbenchException(source.file() + ":" + line + ": " + message);
  }

  private static WorkbenchException tooLarge(String file) {
    return new WorkbenchException(
        String.format(Locale.ROOT, "%s: larger than %,d bytes. Split it up.", file, MAX_BYTES));
  }

  private static WorkbenchException notYaml(IOException e, String text, String file, int offset) {
    long line = 1;
    String message = "not valid YAML: " + e.getMessage();
    if (e.getCause() instanceof MarkedYAMLException marked) {
      Mark mark = marked.getProblemMark();
      Mark start = marked.getContextMark();
      String problem = marked.getProblem();
      // An open quote or a missing colon is noticed lines later; its start is what needs mending.
      boolean late = problem.contains("end of stream") || problem.contains("expected ':'");
      line = (late && start != null ? start : mark).getLine() + 1L;
      List<String> lines = text.lines().limit(line).toList();
      // Such a key is read as the start of a text, which goes wrong on the line below.
      if (line > 1
          && line <= lines.size()
          && ODD_SEPARATOR.matcher(lines.get((int) line - 2)).lookingAt()) {
        line--;
      }
      message = explain(problem, line <= lines.size() ? lines.get((int) line - 1) : "");
    } else if (e.getCause() instanceof ReaderException bad) {
      line = (text.substring(0, text.indexOf(bad.getCodePoint())) + ".").lines().count();
      message = "the character U+%04X is not allowed. Remove it.".formatted(bad.getCodePoint());
    } else if (e instanceof JsonProcessingException json && json.getLocation() != null) {
      line = json.getLocation().getLineNr();
      message = "not valid YAML: a key must be plain text. Quote a value that starts with { or [.";
    }
    return new WorkbenchException(file + ":" + (line + offset) + ": " + message, e);
  }

  private static String explain(String problem, String line) {
    if (problem.contains("TAB") || line.matches(" *\t.*")) {
      return "a tab is used for spacing, which YAML does not allow. Use spaces.";
    }
    if (ODD_SEPARATOR.matcher(line).lookingAt()) {
      return "a full-width colon or a no-break space follows the key. Use an ASCII colon and a plain space.";
    }
    if (line.startsWith("```")) {
      return "a Markdown code fence is not YAML. Remove the ``` lines.";
    }
    String remedy;
    if (problem.contains("mapping values are not allowed")) {
      remedy = "Quote a value that contains ': ', and check the indentation.";
    } else if (problem.contains("end of stream")) {
      remedy = "Close the quote that opens on this line.";
    } else if (problem.contains("escape")) {
      remedy = "A backslash is special in \"double quotes\". Use 'single quotes'.";
    } else if (problem.contains("expected ':'")) {
      remedy = "Write 'key: value', with an ASCII colon and a space.";
    } else if (line.contains("${")) {
      remedy = "Inside [ ] or { }, put a reference in quotes: \"${name}\".";
    } else {
      remedy = "Check the indentation, and quote values that start with a symbol.";
    }
    return "not valid YAML: " + problem + ". " + remedy;
  }
}
