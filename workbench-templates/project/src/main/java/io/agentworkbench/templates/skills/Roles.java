package io.agentworkbench.templates.skills;

import com.google.common.base.Suppliers;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The {@code agents/*.md} files on a {@link SearchPath}. A file that cannot be read is listed in
 * {@link #problems} and does not affect the others. It keeps its name, as a role with a {@linkplain
 * io.agentworkbench.agent.Role#problem problem}, so a step that names it stops the run. Immutable.
 */
public final class Roles {
  private final Catalog<RoleFile> catalog;

  private Roles(SearchPath places) {
    Supplier<Skills> skills = Suppliers.memoize(() -> Skills.load(places));
    catalog =
        new Catalog<>(
            places.folders("agents"),
            Roles::isRole,
            (file, prefix) -> RoleFile.read(file, prefix, skills),
            (file, prefix, problem) -> Optional.of(RoleFile.unreadable(file, prefix, problem)),
            RoleFile::name);
  }

  /** Reads the role files in these places. See {@link #problems} for what was wrong with any. */
  public static Roles load(SearchPath places) {
    return new Roles(places);
  }

  private static boolean isRole(String fileName) {
    return fileName.matches("(?i).*\\.md") && !fileName.matches("(?i)(README|AGENTS|CLAUDE)\\..*");
  }

  /** Every role that was found. */
  public List<RoleFile> all() {
    return catalog.all();
  }

  /** The role of this name. A bare name also finds a plugin's role. */
  public Optional<RoleFile> find(String name) {
    return catalog.find(name);
  }

  /** What is wrong with the files, each as {@code file:line: cause and remedy}. */
  public List<String> problems() {
    return catalog.problems();
  }
}
