package io.agentworkbench.cli.internal.markdown;

import io.agentworkbench.cli.internal.Setup;
import io.agentworkbench.templates.skills.SearchPath;
import java.nio.file.Path;
import java.util.Optional;

/** Where the command looks for Markdown files: in the workspace, and then in the user's home. */
public final class SearchPaths {
  private SearchPaths() {}

  public static SearchPath of(Setup setup) {
    SearchPath project = SearchPath.empty().withProject(setup.dir());
    return home(setup).map(project::withHome).orElse(project);
  }

  /** The same, and then the folder that holds the folder of a file, as a plugin does. */
  static SearchPath beside(Path file, Setup setup) {
    return of(setup).withPlugin("kit", file.toAbsolutePath().resolveSibling("..").normalize());
  }

  static Optional<Path> home(Setup setup) {
    return setup.shell().variable("HOME").filter(home -> !home.isBlank()).map(Path::of);
  }
}
