package io.agentworkbench.templates.config.internal;

import io.agentworkbench.templates.config.ProjectConfig;
import io.agentworkbench.templates.internal.yaml.Yaml;
import io.agentworkbench.templates.internal.yaml.YamlNode;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the builders need to take a project's settings. */
public final class Sections {
  private Sections() {}

  /** A section of the project's configuration, which need not exist. */
  public static YamlNode read(Path root, String name) {
    Path file = root.resolve(ProjectConfig.PATH);
    return (Files.exists(file) ? Yaml.read(file) : Yaml.parse("", ProjectConfig.PATH)).get(name);
  }
}
