package io.agentworkbench.templates.skills;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.templates.internal.markdown.Folders;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** The files of one kind on a search path, by name, with the reasons why others were left out. */
final class Catalog<T> {
  private static final int MAX_DEPTH = 5;

  /** Gives what stands in for a file that cannot be read, if anything does. */
  interface StandIn<T> {
    Optional<T> of(Path file, String prefix, String problem);
  }

  private final Map<String, T> entries = new LinkedHashMap<>();
  private final List<String> problems = new ArrayList<>();

  /**
   * Reads every wanted file below the folders.
   *
   * @param read gives the entry of a file, from the file and the prefix of its name
   */
  Catalog(
      List<SearchPath.Place> folders,
      Predicate<String> wanted,
      BiFunction<Path, String, T> read,
      StandIn<T> standIn,
      Function<T, String> name) {
    for (SearchPath.Place place : folders) {
      Map<String, Path> here = new HashMap<>();
      for (Path file : Folders.files(place.folder(), MAX_DEPTH, true, wanted, problems::add)) {
        try {
          T entry = read.apply(file, place.prefix());
          Path first = here.putIfAbsent(name.apply(entry), file);
          if (first != null) {
            problems.add(
                "%s:1: the name '%s' is taken by %s. Rename one."
                    .formatted(file, name.apply(entry), first));
          }
          entries.putIfAbsent(name.apply(entry), entry);
        } catch (WorkbenchException e) {
          String problem = String.valueOf(e.getMessage());
          problems.add(problem);
          standIn
              .of(file, place.prefix(), problem)
              .ifPresent(entry -> entries.putIfAbsent(name.apply(entry), entry));
        }
      }
    }
  }

  List<T> all() {
    return List.copyOf(entries.values());
  }

  List<String> problems() {
    return List.copyOf(problems);
  }

  /** The entry of that name or, failing that, the one whose name differs by a plugin's prefix. */
  Optional<T> find(String name) {
    return Optional.ofNullable(entries.get(name))
        .or(() -> Optional.ofNullable(entries.get(name.substring(name.indexOf(':') + 1))))
        .or(
            () ->
                entries.entrySet().stream()
                    .filter(entry -> entry.getKey().endsWith(":" + name))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }
}
