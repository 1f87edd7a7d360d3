package io.agentworkbench.cli.internal.spec;

import com.google.auto.service.AutoService;
import io.agentworkbench.WorkbenchException;
import io.agentworkbench.cli.internal.Catalog;
import io.agentworkbench.cli.internal.Launchable;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.markdown.SearchPaths;
import io.agentworkbench.cli.internal.terminal.Text;
import io.agentworkbench.templates.playbooks.Build;
import io.agentworkbench.templates.playbooks.BuildRequest;
import io.agentworkbench.templates.playbooks.Init;
import io.agentworkbench.templates.playbooks.Spec;
import io.agentworkbench.templates.playbooks.Swarm;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds {@code init}, {@code spec}, {@code build} and {@code swarm}. */
@AutoService(Catalog.class)
public final class SpecCatalog implements Catalog {
  @Override
  public Map<String, String> list(Setup setup) {
    return Map.of(
        Init.NAME,
        Init.DESCRIPTION,
        Spec.NAME,
        Spec.DESCRIPTION,
        Build.NAME,
        Build.DESCRIPTION,
        Swarm.NAME,
        Swarm.DESCRIPTION);
  }

  @Override
  public Optional<Launchable> find(String name, Setup setup) {
    return switch (name) {
      case Init.NAME -> Optional.of(init(setup));
      case Spec.NAME -> Optional.of(spec(setup));
      case Build.NAME -> Optional.of(new BuildLaunch(setup));
      case Swarm.NAME -> Optional.of(swarm(setup));
      default -> Optional.empty();
    };
  }

  static String[] checks(Setup setup) {
    return setup.checks().toArray(String[]::new);
  }

  private static Launchable init(Setup setup) {
    Init.Builder init = Init.builder().project(setup.dir()).checks(checks(setup));
    String rules = setup.options(SpecOptions::new).rules;
    if (rules != null) {
      init.format(
          switch (rules.toLowerCase(Locale.ROOT)) {
            case "agents" -> Init.Format.AGENTS;
            case "claude" -> Init.Format.CLAUDE;
            default ->
                throw new WorkbenchException(
                    "--rules is 'agents' or 'claude', not '" + rules + "'.");
          });
    }
    return new GoalLaunch<>(
        init.build(),
        false,
        result ->
            new Summary()
                .line(
                    result.created().isEmpty()
                        ? "No rule file was added."
                        : "Created" + Text.list(result.created()))
                .list("Left as they were", result.kept())
                .list("Not written", result.skipped()));
  }

  private static Launchable spec(Setup setup) {
    Spec.Mode mode = setup.options(SpecOptions::new).light ? Spec.Mode.LIGHT : Spec.Mode.STRICT;
    return new GoalLaunch<>(
        Spec.builder().project(setup.dir()).skillPath(SearchPaths.of(setup)).mode(mode).build(),
        !Files.exists(setup.dir().resolve("PLAN.md")),
        result ->
            new Summary()
                .line(
                    result.written().isEmpty()
                        ? "Every document is up to date."
                        : "Wrote" + Text.list(result.written()))
                .list(
                    "To build",
                    result.features().stream()
                        .map(it -> BuildLaunch.command(setup, BuildRequest.of(it.folder())))
                        .toList()));
  }

  private static Launchable swarm(Setup setup) {
    return new GoalLaunch<>(
        Swarm.builder()
            .project(setup.dir())
            .skillPath(SearchPaths.of(setup))
            .mayChangeTests(setup.mayChangeTests())
            .checks(checks(setup))
            .build(),
        true,
        result ->
            new Summary()
                .line(result.summary())
                .changed(
                    result.changedFiles().entrySet().stream()
                        .map(it -> it.getKey() + ": " + String.join(", ", it.getValue()))
                        .toList())
                .list("Conflicts", result.conflicts())
                .list("Open issues", result.openIssues()));
  }
}
