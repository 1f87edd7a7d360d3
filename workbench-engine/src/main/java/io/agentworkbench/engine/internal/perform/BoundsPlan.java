package io.agentworkbench.engine.internal.perform;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.internal.workspace.Isolation;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.process.Detached;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.spi.Bounds;
import io.agentworkbench.spi.Bounds.Access;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out what one confined process may reach. For the same path, a later entry counts. */
final class BoundsPlan {
  private static final Path RUN = Path.of("/run");

  /** Below a home folder: credentials, and the sockets of servers that would act for a process. */
  private static final List<String> SECRET =
      words(
          """
      .ssh .gnupg .aws .azure .kube .docker .colima .lima .netrc .pypirc .vault-token .password-store
      .git-credentials .config/git/credentials .cache/git/credential .cargo/credentials.toml
      .config/gcloud .config/gh .config/glab-cli .config/op .config/herdr .local/share/keyrings
      .mozilla .config/google-chrome .config/chromium
      .claude/.credentials.json .codex/auth.json .pi/agent/auth.json .gemini/oauth_creds.json
      """);

  /** Build caches below a home folder, each with the program that would have to make it. */
  private static final List<String> CACHES =
      words(
          """
      .cache:sh .m2/repository:mvn .m2/wrapper:mvn .gradle:gradle .ivy2:sbt .sbt/boot:sbt .npm:npm
      .local/share/pnpm/store:pnpm .yarn/berry:yarn .bun/install/cache:bun .cargo/registry:cargo
      .cargo/git:cargo go/pkg:go .nuget/packages:dotnet .pub-cache:dart .hex:mix
      """);

  private static final List<String> CACHE_VARIABLES =
      words(
          "XDG_CACHE_HOME GRADLE_USER_HOME GOCACHE GOMODCACHE npm_config_cache PIP_CACHE_DIR UV_CACHE_DIR");

  private final NavigableMap<Path, Access> paths = new TreeMap<>();
  private final Map<Path, Path> links = new TreeMap<>();
  private final Set<Path> caches = new TreeSet<>();
  private final List<String> command;
  private final Map<String, String> variables;
  private final Path root;
  private final Optional<Isolation> isolation;
  private final Path top;
  private final Path javaHome = Path.of(System.getProperty("user.home"));
  private final Path home;

  /** {@code root} is the real path of the folder that the call works in. */
  BoundsPlan(ProcessBuilder process, Path root, Optional<Isolation> isolation) {
    command = process.command();
    variables = process.environment();
    this.root = root;
    this.isolation = isolation;
    top = isolation.map(Isolation::top).orElse(root);
    home = named("HOME").findFirst().orElse(javaHome);
  }

  void addUsualPlaces() {
    Stream.concat(
            Stream.of(Path.of("/tmp"), Path.of("/var/tmp"), RUN),
            named("TMPDIR", "XDG_RUNTIME_DIR"))
        .filter(Files::isDirectory)
        .forEach(folder -> put(folder, Access.TEMPORARY));
    Optional.of(real(Path.of("/etc/resolv.conf")))
        .filter(file -> file.startsWith(RUN))
        .ifPresent(file -> put(file, Access.READ));

    for (String entry : CACHES) {
      String tool = entry.substring(entry.indexOf(':') + 1);
      // Java's tools go by the account's home folder, and not by the variable.
      Path cache =
          (tool.matches("mvn|gradle|sbt") && javaHome.isAbsolute() ? javaHome : home)
              .resolve(entry.substring(0, entry.indexOf(':')));
      if (!Files.exists(cache)
          && (Detached.find(tool, root).isPresent() || Files.exists(root.resolve(tool + "w")))) {
        cache.toFile().mkdirs();
      }
      put(cache, Access.WRITE);
      caches.add(real(cache));
    }
    for (Path cache : named(CACHE_VARIABLES.toArray(String[]::new)).toList()) {
      makeWritable(cache);
      caches.add(real(cache));
    }
    // A daemon that is listed there runs outside, and would build for this process.
    Path gradle = named("GRADLE_USER_HOME").findFirst().orElse(javaHome.resolve(".gradle"));
    put(gradle.resolve("daemon"), Access.TEMPORARY);
    words("init.d init.gradle init.gradle.kts gradle.properties")
        .forEach(name -> put(gradle.resolve(name), Access.READ));
    Stream.concat(Stream.of(home, javaHome), Stream.ofNullable(System.getenv("HOME")).map(Path::of))
        .distinct()
        .forEach(folder -> SECRET.forEach(name -> put(folder.resolve(name), Access.HIDDEN)));
    Stream.ofNullable(System.getenv("SSH_AUTH_SOCK"))
        .filter(socket -> socket.startsWith("/"))
        .forEach(socket -> put(Path.of(socket), Access.HIDDEN));
  }

  /** What a program needs is not hidden from it, as its own log-in is from the others. */
  void addNeeds(Map<Path, Access> needs) {
    needs.keySet().forEach(need -> paths.keySet().removeIf(path -> path.startsWith(real(need))));
    new TreeMap<>(needs).forEach(this::put);
  }

  /** Only what exists outside the sandbox can be hidden, and what is in an overlay does not. */
  boolean hidesInWorkplace(SandboxSettings settings) {
    return settings.hidden().stream().anyMatch(path -> resolve(path).startsWith(top));
  }

  void addReadable(String name) {
    Path path = root.resolve(name);
    if (!path.startsWith(top)) {
      put(path, Access.READ);
    }
  }

  void addWorkplace(Path runFolder, boolean readOnly) {
    // Both of the engine's stores keep a run's folder at most two levels below "runs".
    Path store =
        Stream.iterate(real(runFolder), Objects::nonNull, Path::getParent)
            .limit(3)
            .filter(folder -> folder.endsWith("runs"))
            .findFirst()
            .orElse(runFolder);
    put(RunStores.defaultFolder().resolve("runs"), Access.HIDDEN);
    put(store, Access.HIDDEN);
    isolation.ifPresent(
        own ->
            Stream.concat(
                    own.projectGit().stream().filter(git -> !git.startsWith(own.project())),
                    Stream.of(own.project()))
                .forEach(folder -> paths.put(folder, Access.HIDDEN)));
    Access access = readOnly ? Access.READ : Access.WRITE;
    paths.put(top, access);
    // Git runs what these name, also for the engine. As a mount, their folder cannot be moved away.
    Path git = isolation.map(Isolation::checkout).orElse(root).resolve(".git");
    put(git, Files.isDirectory(git) ? access : Access.READ);
    Stream.of(top.resolve(".git"))
        .filter(Files::isRegularFile)
        .forEach(file -> put(file, Access.READ));
    Stream.of("config", "hooks").forEach(name -> put(git.resolve(name), Access.READ));
  }

  void addSettings(SandboxSettings settings) {
    for (Path path : Lists.transform(settings.writable(), this::resolve)) {
      makeWritable(path);
      caches.removeIf(cache -> cache.startsWith(real(path)));
    }
    settings.hidden().forEach(path -> put(resolve(path), Access.HIDDEN));
  }

  /** The build caches that it may write only because every process may. */
  List<Path> caches() {
    return caches.stream()
        .filter(
            cache ->
                paths.get(cache) == Access.WRITE
                    && !cache.startsWith(top)
                    && Files.isDirectory(cache))
        .toList();
  }

  Bounds bounds(boolean network) throws IOException {
    reveal(home);
    Splitter.on(':')
        .splitToStream(variables.getOrDefault("PATH", ""))
        .filter(entry -> entry.startsWith("/"))
        .map(Path::of)
        .forEach(this::reveal);
    command.stream()
        .filter(word -> word.matches("/[^\\x00]*") && new File(word).isFile())
        .map(Path::of)
        .forEach(this::reveal);
    if (isolation.isPresent()) {
      // Not one mount over the user's tree, which would leave out the mounts inside the checkout.
      for (Path entry : MoreFiles.listFiles(top)) {
        Path link = isolation.get().project().resolve(entry.getFileName());
        if (paths.keySet().stream().noneMatch(path -> path.startsWith(link))) {
          links.put(link, entry);
        }
      }
    }
    return new Bounds(paths, links, network);
  }

  /**
   * Lets it read a program that lies where it would see nothing: in a temporary folder, or among
   * the user's files that the checkout has no copy of.
   */
  private void reveal(Path program) {
    Path real = real(program);
    for (Path path :
        Files.exists(program) && !program.startsWith(top)
            ? List.of(program.normalize(), real)
            : List.<Path>of()) {
      Path area = cover(path).filter(folder -> !folder.equals(path)).orElse(null);
      if (area == null || links.keySet().stream().anyMatch(path::startsWith)) {
        continue;
      }
      Path entry = area.resolve(area.relativize(path).getName(0));
      if (paths.get(area) == Access.TEMPORARY && area.startsWith(RUN)) {
        // The rest of it holds the sockets of the machine's servers.
        if (path.equals(real)) {
          put(path, Access.READ);
        } else {
          links.put(path, real);
        }
      } else if (paths.get(area) == Access.TEMPORARY
          || (isolation.filter(own -> own.project().equals(area)).isPresent()
              && !Files.exists(top.resolve(entry.getFileName()), LinkOption.NOFOLLOW_LINKS))) {
        paths.putIfAbsent(entry, Access.READ);
      }
    }
  }

  private void makeWritable(Path path) {
    if (!path.startsWith(top)) {
      path.toFile().mkdirs();
    }
    put(path, Access.WRITE);
  }

  /** A link that a confined process could have made grants nothing. */
  private void put(Path path, Access access) {
    if (path.isAbsolute() && Files.exists(path)) {
      Path real = real(path);
      boolean planted =
          Stream.iterate(path.getParent(), Objects::nonNull, Path::getParent)
              .map(BoundsPlan::real)
              .anyMatch(
                  folder ->
                      !real.startsWith(folder)
                          && (folder.equals(top) || paths.get(folder) == Access.WRITE));
      if (!planted || access == Access.HIDDEN) {
        paths.put(real, access);
      }
    }
  }

  /** The deepest entry at or above a path. */
  private Optional<Path> cover(Path path) {
    return paths.headMap(path, true).descendingKeySet().stream()
        .filter(path::startsWith)
        .findFirst();
  }

  /** A path of the user's tree stands for the checkout's. */
  private Path resolve(String setting) {
    Path path =
        (setting.matches("(?s)~(/.*)?")
                ? Path.of(home + setting.substring(1))
                : root.resolve(setting))
            .normalize();
    return isolation
        .map(Isolation::project)
        .filter(project -> !path.startsWith(top) && ConfinedPaths.contains(project, path))
        .map(project -> top.resolve(project.relativize(real(path))))
        .orElse(path);
  }

  private Stream<Path> named(String... names) {
    return Stream.of(names)
        .map(name -> variables.getOrDefault(name, ""))
        .filter(value -> value.startsWith("/"))
        .map(Path::of);
  }

  private static Path real(Path path) {
    return ConfinedPaths.real(path);
  }

  private static List<String> words(String text) {
    return Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(text);
  }
}
