package io.agentworkbench.javascript.internal;

import io.agentworkbench.DefinitionException;
import io.agentworkbench.WorkbenchException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks a script with the JavaScript engine's own parser, running none of it. */
public final class Syntax {
  private static final Pattern IMPORT = Pattern.compile("(^|;)\\s*import[\\s{*'\"]");
  private static final Pattern EXPORT = Pattern.compile("(^|;)\\s*export[\\s{*]");
  private static final Pattern UNREPEATABLE =
      Pattern.compile("(?<![\\w$.])(Date\\.now|Math\\.random|new\\s+Date)\\s*\\(\\s*\\)");

  private static final Pattern DECLARED_AS_UNREPEATABLE =
      Pattern.compile(
          "^(?:const|let|var)\\s++[\\w$]++\\s*+=\\s*+(?<call>" + UNREPEATABLE.pattern() + ")",
          Pattern.MULTILINE);

  /** Each mention costs a parse of the whole text. */
  private static final int MAX_MENTIONS = 50;

  private Syntax() {}

  /** Refuses a script that does not parse, or that cannot reach its last line. */
  public static void check(Source source, Settings settings) {
    Optional<ScriptError> thrown;
    try (Sandbox sandbox = new Sandbox(source.file(), settings)) {
      thrown = parse(sandbox, source.body());
      if (thrown.isEmpty()) {
        refuseTopLevelClock(source, sandbox);
        return;
      }
    }
    List<String> lines = source.body().lines().toList();
    int line = Math.max(1, thrown.get().line());
    String message = thrown.get().summary();
    if (line > lines.size()) {
      line = lines.size();
      message += " at the end of the file. A bracket, string or comment may be left open.";
    } else if (IMPORT.matcher(lines.get(line - 1)).find()) {
      message = MetaReader.NO_IMPORTS;
    } else if (EXPORT.matcher(lines.get(line - 1)).find()) {
      message =
          "a script exports only its meta. Write the body at the top level, and return its result.";
    }
    throw Source.refusal(source.file(), line, message);
  }

  /** Nothing can catch this error, and the agents before it would have been paid in vain. */
  private static void refuseTopLevelClock(Source source, Sandbox sandbox) {
    String body = source.body();
    Matcher declaration = DECLARED_AS_UNREPEATABLE.matcher(body);
    for (int i = 0; i < MAX_MENTIONS && declaration.find(); i++) {
      // Only at the top level can the text be cut off after a declaration.
      if (parse(sandbox, body.substring(0, declaration.start()) + "const {} = 0").isEmpty()) {
        throw Source.refusal(
            source.file(),
            Source.lineAt(body, declaration.start("call")),
            unrepeatable(declaration.group("call")));
      }
    }
  }

  private static String unrepeatable(String call) {
    return call
        + " throws in a workflow script, since it would break resume. Pass the value in args.";
  }

  /** The mentions of the clock and of chance that are code, and not inside a string or comment. */
  public static List<DefinitionException.Problem> unrepeatableCalls(
      Source source, Settings settings) {
    String body = source.body();
    if (!UNREPEATABLE.matcher(body).find()) {
      return List.of();
    }
    try (Sandbox sandbox = new Sandbox(source.file(), settings)) {
      return UNREPEATABLE
          .matcher(body)
          .results()
          .limit(MAX_MENTIONS)
          // Stray characters break the parse only where they are code.
          .filter(
              call ->
                  parse(
                          sandbox,
                          body.substring(0, call.start()) + "##" + body.substring(call.start()))
                      .isPresent())
          .map(
              call ->
                  new DefinitionException.Problem(
                      "",
                      source.file() + ":" + Source.lineAt(body, call.start()),
                      unrepeatable(call.group())))
          .toList();
    }
  }

  private static Optional<ScriptError> parse(Sandbox sandbox, String body) {
    try {
      return sandbox.turn(Sandbox.message("check").put("source", body)).stream()
          .findFirst()
          .map(failed -> ScriptError.from(failed.path("error")));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WorkbenchException("Interrupted while reading a script.", e);
    }
  }
}
