package io.agentworkbench.engine.internal.workspace;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes what names one tree by its absolute path name its copy instead. Otherwise a check in the
 * copy would run the original's code.
 *
 * <p>Paths are changed in links, dependencies' scripts, {@code .env} files, commands and variables.
 * An editable Python install is led to the checkout too; one outside the user's tree through {@code
 * PYTHONPATH}, if it is on the {@code PATH} or belongs to pyenv, Poetry, Pipenv or
 * virtualenvwrapper.
 */
public final class Relocation {
  private static final long LARGEST_SCRIPT = 256 << 10;

  /** What Python's installers leave in site-packages for a project that is installed editable. */
  private static final String EDITABLE = ".*\\.(pth|egg-link)|__editable__.*\\.py";

  private static final Pattern HOLDS_PATHS =
      Pattern.compile(EDITABLE + "|direct_url\\.json|pyvenv\\.cfg|\\.env.*|.*\\.env");

  /** Where tools keep Python environments, below the home folder. */
  private static final List<String> ENVIRONMENTS =
      List.of(
          ".pyenv/versions",
          ".virtualenvs",
          ".local/share/virtualenvs",
          ".cache/pypoetry/virtualenvs",
          "Library/Caches/pypoetry/virtualenvs",
          "Library/Python");

  private final Path from;
  private final Path to;
  private final Pattern mention;

  /** Both are real paths. */
  public Relocation(Path from, Path to) {
    this.from = from;
    this.to = to;
    mention =
        Pattern.compile(
            "(?<![\\w.~-])"
                + Pattern.quote(Names.of(from))
                + "(?![\\w.+@-])((?:/[^\\s:;,'\"<>|&)]*)?)");
  }

  /** Where a link's target lies in the copy, if it is absolute and in the tree, by whatever way. */
  Optional<Path> target(Path target) {
    Path prefix = target.getRoot();
    for (int i = 0; prefix != null && i < target.getNameCount(); i++) {
      prefix = prefix.resolve(target.getName(i));
      try {
        if (Files.isSameFile(prefix, from)) {
          int count = target.getNameCount();
          return Optional.of(i + 1 == count ? to : to.resolve(target.subpath(i + 1, count)));
        }
      } catch (IOException dangling) {
        break;
      }
    }
    return Optional.empty();
  }

  void mendLink(Path copy) throws IOException {
    if (Files.isSymbolicLink(copy)) {
      relink(copy, target(Files.readSymbolicLink(copy)));
    }
  }

  /** An ignored file is never delivered, so more of it can be mended. */
  void mendSupply(Path original, Path copy) throws IOException {
    if (Files.isSymbolicLink(copy)) {
      Path target = Files.readSymbolicLink(copy);
      Path meant = original.resolveSibling(target).normalize();
      boolean leaves =
          !target.isAbsolute() && !copy.resolveSibling(target).normalize().startsWith(to);
      relink(copy, leaves ? target(meant).or(() -> Optional.of(meant)) : target(target));
    } else if ((HOLDS_PATHS.matcher(copy.getFileName().toString()).matches()
            || copy.resolveSibling("").endsWith("bin")
            || copy.resolveSibling("").endsWith(".bin"))
        && Files.size(copy) <= LARGEST_SCRIPT) {
      String text = Names.decode(Files.readAllBytes(copy));
      String mended = text.contains("\0") ? text : rewrite(text, moved -> true);
      if (!mended.equals(text)) {
        int permissions = requireNonNull(Stat.of(copy)).permissions();
        Files.delete(copy);
        Stat.setPermissions(Files.write(copy, Names.encode(mended)), permissions);
      }
    }
  }

  private static void relink(Path link, Optional<Path> target) throws IOException {
    if (target.isPresent()) {
      Files.delete(link);
      Files.createSymbolicLink(link, target.get());
    }
  }

  /** The text with each path of the tree replaced by its copy's, where the copy has one. */
  public String inText(String text) {
    return rewrite(text, Disk::exists);
  }

  /** Mends a process's variables, such as the PATH of an activated virtual environment. */
  public void inEnvironment(Map<String, String> variables) throws IOException {
    Set<String> sources = editableSources(variables);
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String mended = inText(variable.getValue());
      if (!mended.equals(variable.getValue()) && !variable.getKey().equals("HOME")) {
        variable.setValue(mended);
      }
    }
    if (!sources.isEmpty()) {
      variables.merge("PYTHONPATH", String.join(":", sources), (old, own) -> old + ":" + own);
    }
  }

  /**
   * The copy's folders that a Python outside the tree would import from the original. They take
   * precedence once they are on the PYTHONPATH.
   */
  private Set<String> editableSources(Map<String, String> variables) throws IOException {
    Set<Path> pythons = new LinkedHashSet<>();
    for (String bin : Splitter.on(':').split(variables.getOrDefault("PATH", ""))) {
      if (bin.startsWith("/") && bin.endsWith("/bin")) {
        pythons.add(Names.resolve(Path.of("/"), bin.substring(1)).resolveSibling(""));
      }
    }
    Path home =
        Names.resolve(Path.of("/"), variables.getOrDefault("HOME", "").replaceFirst("^/+", ""));
    pythons.add(home.resolve(".local"));
    for (String folder : ENVIRONMENTS) {
      pythons.addAll(Disk.list(home.resolve(folder)));
    }
    pythons.removeIf(python -> python.startsWith(from) || python.startsWith(to));
    Set<String> sources = new LinkedHashSet<>();
    for (Path python : pythons) {
      for (Path version : named(python.resolve("lib"), "python.*")) {
        for (Path packages : named(version, "(site|dist)-packages")) {
          for (Path file : named(packages, EDITABLE)) {
            String text = Files.isReadable(file) ? Names.decode(Files.readAllBytes(file)) : "";
            for (Matcher found = mention.matcher(text); found.find(); ) {
              // A finder names each package, and the other files the folder that holds them.
              Path source = moved(found);
              sources.add(
                  Names.of(file.toString().endsWith(".py") ? source.resolveSibling("") : source));
            }
          }
        }
      }
    }
    return sources;
  }

  private static List<Path> named(Path folder, String regex) throws IOException {
    Pattern name = Pattern.compile(regex);
    return Disk.list(folder).stream()
        .filter(entry -> name.matcher(entry.getFileName().toString()).matches())
        .sorted()
        .toList();
  }

  private String rewrite(String text, Predicate<Path> wanted) {
    return mention
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    wanted.test(moved(found)) ? Names.of(to) + found.group(1) : found.group()));
  }

  private Path moved(MatchResult mention) {
    return Names.resolve(to, mention.group(1).replaceFirst("^/+", ""));
  }
}
