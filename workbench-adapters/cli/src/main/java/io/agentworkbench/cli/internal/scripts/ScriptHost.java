package io.agentworkbench.cli.internal.scripts;

import com.google.common.base.Suppliers;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Route;
import io.agentworkbench.cli.internal.Engines;
import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.cli.internal.Workflows;
import io.agentworkbench.javascript.Scripts;
import io.agentworkbench.templates.skills.RoleFile;
import io.agentworkbench.templates.skills.Roles;
import io.agentworkbench.templates.skills.SearchPath;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Gives scripts the command's roles, plugins, runtimes and other workflows. */
final class ScriptHost {
  private ScriptHost() {}

  static Scripts scripts(Setup setup) {
    return build(setup, places(setup));
  }

  /**
   * A script in the {@code workflows} of a plugin or another project also gets what is beside it.
   */
  static Scripts scripts(Setup setup, Path file) {
    Path folder = file.toAbsolutePath().normalize().getParent();
    Path kit = folder != null && folder.endsWith("workflows") ? folder.getParent() : null;
    return build(
        setup,
        kit == null
            ? places(setup)
            : places(setup).withPlugin(String.valueOf(kit.getFileName()), kit));
  }

  private static SearchPath places(Setup setup) {
    SearchPath places = SearchPath.empty();
    for (Path folder : Scripts.projectFolders(setup.dir())) {
      places = places.withProject(folder);
    }
    return places.withHome(setup.shell().home());
  }

  private static Scripts build(Setup setup, SearchPath places) {
    Supplier<Roles> roles =
        Suppliers.memoize(
            () -> {
              Roles loaded = Roles.load(places);
              loaded.problems().forEach(setup.shell()::note);
              return loaded;
            });
    Map<String, Route> routes = new ConcurrentHashMap<>();
    Scripts.Builder scripts =
        Scripts.builder()
            .home(setup.shell().home())
            .roles(name -> roles.get().find(name).map(RoleFile::role))
            .providers(name -> routes.computeIfAbsent(name, provider -> route(provider, setup)))
            .workflows(name -> workflow(name, setup));
    places.plugins().forEach(scripts::plugin);
    Optional.ofNullable(setup.options(NewScripts::new).since)
        .ifPresent(scripts::confirmWrittenSince);
    return scripts.build();
  }

  /** A script names the providers of the product that it was written for. */
  private static Route route(String provider, Setup setup) {
    if (Engines.runtimes(setup).containsKey(provider)) {
      return Route.to(provider);
    }
    setup
        .shell()
        .note(
            "No runtime is named '"
                + provider
                + "', so "
                + Engines.defaultRuntime(setup)
                + " answers for that provider.");
    return Route.any();
  }

  private static Optional<Workflow<?, ?>> workflow(String name, Setup setup) {
    return Workflows.among(catalog -> !(catalog instanceof ScriptCatalog), name, setup)
        .map(found -> new NewScripts().guard(found, Optional.empty(), setup).workflow());
  }
}
