package io.agentworkbench.cli.internal;

import static java.util.stream.Collectors.joining;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.run.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds what a user means by a name or a path. */
public final class Workflows {
  /**
   * A workflow and the way back to it.
   *
   * @param reference the name or absolute path that {@link #find} gives it for at a resume
   */
  public record Found(String reference, Launchable launchable) {}

  private Workflows() {}

  /** The descriptions by name. */
  public static Map<String, String> list(Setup setup) {
    Map<String, String> all = new TreeMap<>();
    catalogs().forEach(catalog -> catalog.list(setup).forEach(all::putIfAbsent));
    return all;
  }

  /** A bare word is a name first, so that a folder called "build" does not hide that workflow. */
  public static Found find(String nameOrFile, Setup setup) {
    return named(nameOrFile, setup)
        .map(launchable -> new Found(nameOrFile, guarded(launchable, Optional.empty(), setup)))
        .orElseGet(
            () -> {
              Path file = file(nameOrFile, setup);
              Launchable loaded = kindOf(file).load(file, setup);
              return new Found(file.toString(), guarded(loaded, Optional.of(file), setup));
            });
  }

  /** The workflow with which a stored run goes on. */
  public static Found of(RunResult<?> run, Setup resuming) {
    if (isElsewhere(run, resuming)) {
      throw new WorkbenchException(
          "Run %s was started by an application, and only that has its workflow '%s'. Resume it there."
              .formatted(run.runId(), run.workflow()));
    }
    return find(resuming.reference().orElse(run.workflow()), resuming);
  }

  /** Whether an application started the run, with a workflow that this command does not have. */
  public static boolean isElsewhere(RunResult<?> run, Setup setup) {
    Setup own = setup.resuming(run);
    return own.reference().isEmpty() && !list(own).containsKey(run.workflow());
  }

  private static Launchable guarded(Launchable loaded, Optional<Path> file, Setup setup) {
    Launchable guarded = loaded;
    for (LaunchGuard guard : Services.all(LaunchGuard.class)) {
      guarded = guard.guard(guarded, file, setup);
    }
    return guarded;
  }

  /** What {@code validate} says about it. A problem of any kind is part of the result. */
  public static Validation validate(String nameOrFile, Setup setup) {
    try {
      return named(nameOrFile, setup)
          .map(Launchable::validation)
          .orElseGet(
              () -> {
                Path file = file(nameOrFile, setup);
                return kindOf(file).validate(file, setup);
              });
    } catch (WorkbenchException e) {
      return Validation.of(e);
    }
  }

  private static Optional<Launchable> named(String name, Setup setup) {
    if (looksLikePath(name) && existing(name, setup).isPresent()) {
      return Optional.empty();
    }
    return among(any -> true, name, setup);
  }

  /** The workflow of this name in the first of the wanted catalogs that has one. */
  public static Optional<Launchable> among(Predicate<Catalog> wanted, String name, Setup setup) {
    return catalogs().stream()
        .filter(wanted)
        .flatMap(catalog -> catalog.find(name, setup).stream())
        .findFirst();
  }

  private static Path file(String typed, Setup setup) {
    return existing(typed, setup)
        .orElseThrow(
            () ->
                new WorkbenchException(
                    looksLikePath(typed)
                        ? "There is no file " + setup.shell().resolve(typed) + "."
                        : "There is no workflow or file '%s'. The workflows are: %s."
                            .formatted(typed, String.join(", ", list(setup).keySet()))));
  }

  private static Optional<Path> existing(String typed, Setup setup) {
    return Stream.of(setup.shell().resolve(typed), setup.dir().resolve(typed).normalize())
        .filter(file -> !typed.isEmpty() && Files.exists(file))
        .findFirst();
  }

  private static boolean looksLikePath(String typed) {
    return typed.contains("/") || typed.contains(".");
  }

  private static FileKind kindOf(Path file) {
    List<FileKind> kinds = Services.all(FileKind.class);
    return kinds.stream()
        .filter(kind -> kind.accepts(file))
        .max(Comparator.comparingInt(FileKind::priority))
        .orElseThrow(
            () ->
                new WorkbenchException(
                    "%s is not a workflow of a known kind: %s."
                        .formatted(
                            file, kinds.stream().map(FileKind::name).collect(joining(", ")))));
  }

  private static List<Catalog> catalogs() {
    return Services.all(Catalog.class).stream()
        .sorted(Comparator.comparingInt(Catalog::priority).reversed())
        .toList();
  }
}
