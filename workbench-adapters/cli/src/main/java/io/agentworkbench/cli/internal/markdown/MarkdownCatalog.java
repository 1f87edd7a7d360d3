package io.agentworkbench.cli.internal.markdown;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.templates.markdown.MarkdownWorkflow;
import io.agentworkbench.templates.skills.Skills;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The Markdown workflows and slash commands of the workspace, by name. */
@AutoService(Catalog.class)
public final class MarkdownCatalog implements Catalog {
  @Override
  public Map<String, String> list(Setup setup) {
    Map<String, String> descriptions = new TreeMap<>();
    MarkdownWorkflow.find(setup.dir())
        .forEach(
            (name, file) -> {
              if (name.matches("(?i)(.*:)?readme")) {
                return;
              }
              try {
                descriptions.put(
                    name, MarkdownWorkflow.load(file, Skills.none()).workflow().description());
              } catch (WorkbenchException e) {
                // Running it by name says what is wrong.
              }
            });
    return descriptions;
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    return Optional.ofNullable(MarkdownWorkflow.find(setup.dir()).get(name))
        .map(file -> LoadedWorkflow.of(file, setup));
  }

  /** A project's own {@code bug-fix} comes before the ready-made one. */
  @Override
  public int priority() {
    return 5;
  }
}
