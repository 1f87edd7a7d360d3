package io.agentworkbench.cli.internal.chat;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.terminal.Shell;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The user's own {@code chat.yaml}. A project's configuration has no say, as an agent or a stranger
 * can write that.
 */
record ChatSettings(List<String> users, Optional<URI> server, List<Project> projects) {
  /** The workflow is empty where intents pick one. */
  record Project(String name, Path dir, Optional<String> workflow) {}

  static Path file(Shell shell) {
    return shell
        .variable("XDG_CONFIG_HOME")
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElseGet(() -> shell.home().resolve(".config"))
        .resolve("workbench/chat.yaml");
  }

  static ChatSettings read(Path file, Path home) {
    YamlNode root = Yaml.read(file).allowKeys("telegram", "projects");
    YamlNode telegram = root.get("telegram").allowKeys("users", "server");
    List<String> users = telegram.get("users").texts();
    if (!users.stream().allMatch(user -> user.matches("[1-9]\\d*"))) {
      telegram
          .get("users")
          .problem("write numeric ids, since a user name can pass to someone else.");
    }
    Optional<URI> server = telegram.get("server").lookUp(ChatSettings::address);
    List<Project> projects = new ArrayList<>();
    root.require("projects")
        .entries()
        .forEach(
            (name, node) -> {
              node.allowKeys("dir", "workflow");
              node.require("dir")
                  .lookUp(dir -> folder(dir, file, home))
                  .ifPresent(
                      dir -> projects.add(new Project(name, dir, node.get("workflow").text())));
            });
    root.throwIfProblems();
    return new ChatSettings(users, server, projects);
  }

  private static URI address(String text) {
    try {
      return URI.create(text);
    } catch (IllegalArgumentException e) {
      throw new WorkbenchException("write a URL, such as http://localhost:8081.", e);
    }
  }

  private static Path folder(String text, Path file, Path home) {
    Path dir = text.startsWith("~/") ? home.resolve(text.substring(2)) : Path.of(text);
    if (!dir.isAbsolute() || !Files.isDirectory(dir)) {
      throw new WorkbenchException(
          "'" + text + "' is not a folder. Write its path from / or from ~/.");
    }
    if (ConfinedPaths.contains(dir, file)) {
      throw new WorkbenchException(
          "this file is inside that project, whose agents could let a stranger in. Keep it elsewhere.");
    }
    return dir.normalize();
  }
}
