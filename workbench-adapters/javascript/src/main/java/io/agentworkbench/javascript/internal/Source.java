package io.agentworkbench.javascript.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.agentworkbench.DefinitionException;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.javascript.ScriptMeta;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The text of a script.
 *
 * @param file the name that errors cite
 * @param body the text without its {@code export}, with every line where it was
 */
public record Source(String file, Optional<Path> path, ScriptMeta meta, String body) {
  private static final int MAX_BYTES = 4 << 20;

  public static Source read(Path path) {
    String file = path.toString();
    try {
      if (Files.size(path) > MAX_BYTES) {
        throw refusal(file, 1, "the file is larger than 4 MiB. Pass data in args instead.");
      }
      Source source = parse(file, Files.readString(path));
      return new Source(file, Optional.of(path.toAbsolutePath()), source.meta(), source.body());
    } catch (CharacterCodingException e) {
      throw refusal(file, 1, "the file is not UTF-8 text. Save it as UTF-8.");
    } catch (NoSuchFileException e) {
      throw new WorkbenchException("There is no script at " + file + ".", e);
    } catch (IOException e) {
      throw new WorkbenchException("Cannot read " + file + ": " + e, e);
    }
  }

  public static Source parse(String file, String text) {
    MetaReader reader = new MetaReader(file, clean(text));
    ScriptMeta meta = reader.read();
    return new Source(file, Optional.empty(), meta, reader.withoutExport());
  }

  public static Source of(ScriptMeta meta, String body) {
    return new Source(meta.name() + ".js", Optional.empty(), meta, clean(body));
  }

  /** Drops what editors and shells add: a byte order mark, carriage returns and a {@code #!}. */
  private static String clean(String text) {
    return text.replaceFirst("^\uFEFF", "").replaceFirst("^#!", "//").replaceAll("\r\n?", "\n");
  }

  static DefinitionException refusal(String file, int line, String message) {
    return new DefinitionException(
        file, List.of(new DefinitionException.Problem("", file + ":" + line, message)));
  }

  static int lineAt(String text, int offset) {
    return 1 + (int) text.chars().limit(offset).filter(c -> c == '\n').count();
  }

  String digest() {
    return digest(body);
  }

  static String digest(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }
}
