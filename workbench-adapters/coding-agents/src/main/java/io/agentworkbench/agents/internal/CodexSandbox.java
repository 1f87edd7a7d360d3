package io.agentworkbench.agents.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.spi.AgentRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Codex's sandbox refuses. Most of that makes no event, and shows only in its log of the
 * session.
 */
final class CodexSandbox {
  private static final String FOLDERS = "\\.(?:agents|codex)";

  /** As Linux and macOS word it, and Codex's own editor. */
  private static final Pattern DENIAL =
      Pattern.compile(
          "(?im)^.*(Read-only file system|Operation not permitted|patch rejected: writing).*$");

  private static final Pattern PROTECTED =
      Pattern.compile("[^\\s'\"‘`:]*" + FOLDERS + "(?![\\w.-])[^\\s'\"’`:]*");
  private static final Pattern PATCHED =
      Pattern.compile("(?m)^\\*\\*\\* (?:\\w+ File|Move to): (.*)$");

  final ProtectedPaths paths;
  private final Path workspace;
  private final Optional<Path> home;
  private Optional<String> model = Optional.empty();

  CodexSandbox(AgentRequest request, Optional<Path> home) {
    paths = new ProtectedPaths(request);
    workspace = request.workspace();
    this.home = home;
  }

  /** Whether the sandbox keeps an agent from these paths by itself. */
  static boolean protects(String pattern) {
    return pattern.matches("(?s)(\\./|/)?" + FOLDERS + "(/.*)?");
  }

  /**
   * The options for the protected folders that the role opens. It can open only whole folders, and
   * only those that exist.
   */
  List<String> open() throws IOException {
    List<String> options = new ArrayList<>();
    for (String pattern : paths.opened()) {
      Optional<String> folder =
          Optional.of(pattern)
              .filter(any -> protects(pattern) && pattern.matches("[^*?]*/\\*\\*"))
              .flatMap(any -> paths.inside(pattern.replaceAll("^/|/\\*\\*$", "")));
      if (folder.isPresent()) {
        options.add("--add-dir=" + Files.createDirectories(workspace.resolve(folder.get())));
      }
    }
    return options;
  }

  /** The calls of this thread that the sandbox refused, a line each. */
  List<String> refusals(String thread, Consumer<String> activity) {
    List<String> refused = new ArrayList<>();
    Map<String, String> calls = new HashMap<>();
    try {
      Optional<Path> log = log(thread);
      if (log.isPresent()) {
        try (Stream<String> lines = Files.lines(log.get())) {
          lines
              .flatMap(line -> ProgramJson.parse(line).stream())
              .forEach(entry -> read(entry, calls, refused));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      activity.accept(
          "What its sandbox refused is unknown, as its log cannot be read: " + e.getMessage());
    }
    return refused;
  }

  /** The model of the last turn in the log that {@link #refusals} has read. */
  Optional<String> model() {
    return model;
  }

  private void read(JsonNode entry, Map<String, String> calls, List<String> refused) {
    JsonNode item = entry.path("payload");
    if (entry.path("type").asText().equals("turn_context")) {
      model = ProgramJson.text(item.path("model"));
    }
    String type = item.path("type").asText();
    if (type.endsWith("_call")) {
      calls.put(
          item.path("call_id").asText(),
          ProgramJson.parse(item.path("arguments").asText())
              .flatMap(arguments -> ProgramJson.text(arguments.path("cmd")))
              .orElse(item.path("input").asText(item.path("name").asText())));
    } else if (type.endsWith("_call_output")) {
      String call = calls.getOrDefault(item.path("call_id").asText(), "");
      String output =
          item.path("output").isTextual()
              ? item.path("output").asText()
              : String.join("\n", item.path("output").findValuesAsText("text"));
      List<String> denials = DENIAL.matcher(output).results().map(MatchResult::group).toList();
      // A command that succeeded only printed such words.
      if (!denials.isEmpty() && !output.contains("Process exited with code 0")) {
        refused.add(
            "sandbox "
                + Faults.ending(call.lines().findFirst().orElse(""))
                + " ("
                + Faults.ending(denials.getFirst())
                + ")");
        Stream.concat(denials.stream(), PATCHED.matcher(call).results().map(file -> file.group(1)))
            .flatMap(text -> PROTECTED.matcher(text).results())
            .map(MatchResult::group)
            .forEach(paths::refused);
      }
    }
  }

  /** Logs are kept in folders by year, month and day. */
  private Optional<Path> log(String thread) throws IOException {
    LocalDate today = LocalDate.now(ZoneOffset.UTC);
    for (int back = -1; back < 7 && home.isPresent(); back++) {
      Path day =
          home.get()
              .resolve("sessions")
              .resolve(today.minusDays(back).toString().replace('-', '/'));
      if (Files.isDirectory(day)) {
        try (Stream<Path> logs = Files.list(day)) {
          Optional<Path> log =
              logs.filter(file -> file.toString().endsWith("-" + thread + ".jsonl")).findFirst();
          if (log.isPresent()) {
            return log;
          }
        }
      }
    }
    return Optional.empty();
  }
}
