package io.agentworkbench.agents.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.spi.AgentException.Kind;
import io.agentworkbench.spi.AgentRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * The paths of the workspace that a program keeps its agent from writing, such as its own settings.
 * Its agent goes on and ends as if all were well, so a call that was refused one is stopped here.
 */
final class ProtectedPaths {
  private final Path workspace;
  private final List<String> opened;
  private final PathPatterns denied;
  private final boolean readOnly;
  private final Set<String> wanted = new TreeSet<>();

  ProtectedPaths(AgentRequest request) {
    ToolRules rules = ToolRules.of(request);
    workspace = ConfinedPaths.real(request.workspace().toAbsolutePath());
    readOnly = request.readOnly();
    denied = PathPatterns.of(ToolRules.paths(rules.denied()));
    // A pattern of wildcards alone was not written with these paths in mind.
    opened =
        readOnly
            ? List.of()
            : ToolRules.paths(rules.granted()).stream()
                .filter(pattern -> !pattern.matches("(?s)[*./]*|(//|~|!).*"))
                .toList();
  }

  /** The patterns by which the role opens such paths. */
  List<String> opened() {
    return opened;
  }

  boolean isOpen(String file) {
    return inside(file).filter(path -> PathPatterns.of(opened).contains(path)).isPresent();
  }

  void refused(String file) {
    inside(file).filter(path -> !readOnly).ifPresent(wanted::add);
  }

  void written(String file) {
    inside(file).ifPresent(wanted::remove);
  }

  /**
   * Stops the run if the agent was refused a path that its role says nothing against.
   *
   * @param pattern gives the narrowest pattern by which the program can open a path
   */
  void requireNoneWanted(Faults faults, Usage usage, UnaryOperator<String> pattern) {
    if (!wanted.isEmpty()) {
      String rules =
          wanted.stream()
              .map(path -> "Edit(" + pattern.apply(path) + ")")
              .distinct()
              .collect(joining(", "));
      throw faults.failure(
          Kind.FATAL,
          "protects %s, which its agent tried to write: add %s to its role's 'tools', or to its 'deniedTools' to go on without, and resume."
              .formatted(String.join(", ", wanted), rules),
          usage);
    }
  }

  /**
   * The path from the workspace, unless it is one that no role can open, or that this one denies.
   */
  Optional<String> inside(String file) {
    Path path = ConfinedPaths.real(workspace.resolve(file));
    return Optional.of(path)
        .filter(any -> path.startsWith(workspace) && !path.equals(workspace))
        .map(any -> workspace.relativize(path).toString())
        .filter(
            relative -> !relative.matches("(?is)(.*/)?\\.git(/.*)?") && !denied.contains(relative));
  }
}
