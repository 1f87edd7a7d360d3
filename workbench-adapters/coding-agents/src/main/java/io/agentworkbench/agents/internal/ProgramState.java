package io.agentworkbench.agents.internal;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import io.agentworkbench.spi.Bounds.Access;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder in which a program keeps its log-in and sessions, and so must write in a sandbox. What
 * it would run or obey in a later session, outside the sandbox, stays read-only.
 */
enum ProgramState {
  CLAUDE(
      "CLAUDE_CONFIG_DIR",
      ".claude",
      Map.of("settings.json", "{}\n", "CLAUDE.md", ""),
      "agents/ commands/ skills/ plugins/ settings.local.json .claude.json hooks rules output-styles local scripts"),
  CODEX(
      "CODEX_HOME",
      ".codex",
      Map.of("config.toml", "", "AGENTS.md", ""),
      "rules/ AGENTS.override.md hooks.json .env prompts skills plugins packages"),
  PI(
      "PI_CODING_AGENT_DIR",
      ".pi/agent",
      Map.of("settings.json", "{}\n"),
      "extensions/ skills/ AGENTS.md SYSTEM.md APPEND_SYSTEM.md models.json mcp.json prompts git npm"),
  GEMINI(
      "",
      ".gemini",
      Map.of("settings.json", "{}\n"),
      "extensions/ commands/ GEMINI.md .env policies skills trustedFolders.json");

  /** Sessions that run outside the sandbox read these into their shells. */
  private static final Pattern OF_ONE_SESSION =
      Pattern.compile("shell[-_]snapshots|session-env|ide");

  private static final Pattern SCRIPT = Pattern.compile(".*\\.(sh|py|[cm]?js|ts)");

  private final String variable;
  private final String folder;
  private final ImmutableMap<String, String> emptyFiles;
  private final ImmutableList<String> settings;

  /**
   * Only what exists can be read-only, so the empty files and the folders with a slash are made.
   */
  ProgramState(String variable, String folder, Map<String, String> emptyFiles, String settings) {
    this.variable = variable;
    this.folder = folder;
    this.emptyFiles = ImmutableMap.copyOf(emptyFiles);
    this.settings = ImmutableList.copyOf(Splitter.on(' ').split(settings));
  }

  /** That of the program which a command line seems to start, such as "npx @google/gemini-cli". */
  static Optional<ProgramState> guess(List<String> command) {
    return Stream.of(values())
        .filter(
            state ->
                command.stream()
                    .anyMatch(word -> word.matches("(?is)(.*/)?" + state + "([-@][^/]*)?")))
        .findFirst();
  }

  /** Where the variable says, or else under HOME. */
  Optional<Path> folder(Map<String, String> variables) {
    return Optional.ofNullable(variables.get(variable))
        .map(Path::of)
        .or(() -> Optional.ofNullable(variables.get("HOME")).map(home -> Path.of(home, folder)));
  }

  Map<Path, Access> needs(Map<String, String> variables) throws IOException {
    Map<Path, Access> needs = new HashMap<>();
    Optional<Path> found = folder(variables);
    if (found.isEmpty()) {
      return needs;
    }
    Path state = Files.createDirectories(found.get().toAbsolutePath());
    needs.put(state, Access.WRITE);
    for (Map.Entry<String, String> file : emptyFiles.entrySet()) {
      try {
        Files.writeString(
            state.resolve(file.getKey()), file.getValue(), StandardOpenOption.CREATE_NEW);
      } catch (FileAlreadyExistsException usual) {
        // The user's own stays.
      }
    }
    settings.stream()
        .filter(name -> name.endsWith("/"))
        .forEach(name -> state.resolve(name).toFile().mkdir());
    for (Path entry : MoreFiles.listFiles(state)) {
      String name = entry.getFileName().toString();
      if (OF_ONE_SESSION.matcher(name).matches()) {
        needs.put(entry, Access.TEMPORARY);
      } else if (emptyFiles.containsKey(name)
          || settings.contains(name)
          || settings.contains(name + "/")
          || SCRIPT.matcher(name).matches()) {
        needs.put(entry, Access.READ);
      }
    }
    return needs;
  }
}
