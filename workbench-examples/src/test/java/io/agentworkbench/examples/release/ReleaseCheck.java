package io.agentworkbench.examples.release;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.common.io.MoreFiles;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds today's libraries, all together, to the last release's manual. Whatever breaks must be in
 * an upgrade step of the changelog, in a sentence such as "Breaks `Flow.loop` and
 * `docs/yaml.md:12`."
 */
public final class ReleaseCheck {
  static final String EXAMPLES = "workbench-examples";
  private static final Pattern UPGRADING = Pattern.compile("(?ms)^### Upgrading$(.*?)(?=^##|\\z)");
  private static final Pattern BREAKS =
      Pattern.compile("\\. Breaks ((?:`[^`]+`(?:, | and )?)+)\\.");

  private ReleaseCheck() {}

  /** Takes the folders of the release and of today's checkout, both built. */
  public static void main(String[] arguments) throws Exception {
    Checkout release = new Checkout(Path.of(arguments[0]));
    Checkout today = new Checkout(Path.of(arguments[1]));
    String version =
        Checkout.read(today.root().resolve(".ci/released")).replaceFirst("(?s)\\s.*", "");

    DocumentedApi api = documented(release, version);
    ApiProbes probes = new ApiProbes(api);
    documented(today, "today");
    List<Path> classPath =
        libraries(today).stream()
            .flatMap(
                jar ->
                    Stream.of("class-path", "provided-class-path")
                        .flatMap(list -> Checkout.classPath(jar, list).stream()))
            .distinct()
            .toList();
    Map<String, String> breaks =
        new TreeMap<>(probes.breaks(classPath, release.root().resolve("target/probes")));
    DocExamples examples = new DocExamples(release, api, today);
    breaks.putAll(examples.breaks());

    List<String> problems =
        problems(breaks, Checkout.read(today.root().resolve("CHANGELOG.md")), version);
    problems.forEach(System.out::println);
    System.out.printf(
        "Tried %d uses of the API and %d examples of %s. Broken: %s.%n",
        probes.size(),
        examples.size(),
        version,
        breaks.isEmpty() ? "none" : String.join(", ", breaks.keySet()));
    System.exit(problems.isEmpty() ? 0 : 1);
  }

  /** Where the upgrade steps since that version and the real breaks disagree, either way. */
  static List<String> problems(Map<String, String> breaks, String changelog, String version) {
    String since = changelog.replaceFirst("(?ms)^## " + Pattern.quote(version) + "\\s.*", "");
    Set<String> named =
        UPGRADING
            .matcher(since)
            .results()
            .flatMap(steps -> BREAKS.matcher(steps.group(1).replaceAll("\\s+", " ")).results())
            .flatMap(sentence -> Pattern.compile("`([^`]+)`").matcher(sentence.group(1)).results())
            .map(name -> name.group(1))
            .collect(Collectors.toSet());
    return Stream.concat(
            Sets.difference(breaks.keySet(), named).stream()
                .map(
                    name ->
                        "%s\nMend that, or end its upgrade step in CHANGELOG.md with: Breaks `%s`.\n"
                            .formatted(Ascii.truncate(breaks.get(name), 2_000, "..."), name)),
            Sets.difference(named, breaks.keySet()).stream()
                .map(
                    name ->
                        "CHANGELOG.md says that `%s` breaks, but it does not, or %s did not document it.\n"
                            .formatted(name, version)))
        .toList();
  }

  private static DocumentedApi documented(Checkout project, String version) throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (Path entry :
        libraries(project).stream()
            .flatMap(jar -> Checkout.classPath(jar, "test-class-path").stream())
            .distinct()
            .toList()) {
      classPath.add(entry.toUri().toURL());
    }
    Set<Class<?>> exported =
        DocumentedApi.exported(
            libraries(project),
            new URLClassLoader(
                classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()));
    List<String> closed =
        project.files(".java").stream()
            .filter(file -> Checkout.read(file).contains("Only Workbench implements"))
            .map(
                file ->
                    file.toString()
                        .replaceFirst(".*/src/main/java/(.*)\\.java", "$1")
                        .replace('/', '.'))
            .toList();
    DocumentedApi api =
        new DocumentedApi(
            project.docs().stream().map(Checkout::read).collect(Collectors.joining("\n")),
            exported,
            type -> !closed.contains(type.getNestHost().getName()));
    Path unshown = project.root().resolve("target/unshown-types");
    MoreFiles.createParentDirectories(unshown);
    Files.write(unshown, api.unshown());
    System.out.printf(
        "%s: %d public types, of which the docs show %d. The rest are in %s.%n",
        version, exported.size(), api.types().size(), unshown);
    return api;
  }

  private static Collection<Path> libraries(Checkout project) {
    return Maps.filterKeys(project.jars(), ReleaseCheck::isLibrary).values();
  }

  static boolean isLibrary(String artifact) {
    return !artifact.startsWith("workbench-example");
  }
}
