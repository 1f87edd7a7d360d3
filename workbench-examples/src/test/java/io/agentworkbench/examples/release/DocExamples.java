package io.agentworkbench.examples.release;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Compiles a release's Java examples against today's jars, and runs the tests that it had for them,
 * unless those are live ones.
 */
final class DocExamples {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```java\\n(.*?)^```");
  private static final Pattern TEST =
      Pattern.compile("(?s)@(?:Test|TestFactory|ParameterizedTest)\\b.*?\\n  [\\w<> ]+ (\\w+)\\(");

  /**
   * A block of Java in the manual.
   *
   * @param name its page and line
   * @param test the file to compile, which is the example's own if no test runs it in this process
   * @param method the test that runs it, or nothing for all in the file
   */
  record Example(String name, Path test, String method) {
    Path module() {
      return moduleOf(test);
    }

    boolean runs() {
      return test.toString().endsWith("Test.java");
    }

    String selector() {
      return test.toString().replaceFirst(".*/src/test/java/(.*)\\.java", "$1").replace('/', '.')
          + "#"
          + method;
    }
  }

  private final Checkout release;
  private final Checkout today;
  private final List<String> undocumented;
  private final Map<Path, String> sources = new TreeMap<>();
  private final List<Example> examples = new ArrayList<>();

  DocExamples(Checkout release, DocumentedApi api, Checkout today) {
    undocumented = api.unshown();
    this.release = release;
    this.today = today;
    release.files(".java").forEach(file -> sources.put(file, Checkout.read(file)));
    Map<Path, String> squeezed = Map.copyOf(Maps.transformValues(sources, DocExamples::squeeze));
    for (Path page : release.docs()) {
      String text = Checkout.read(page);
      for (MatchResult block : BLOCK.matcher(text).results().toList()) {
        String name =
            release.root().relativize(page)
                + ":"
                + (text.substring(0, block.start()).lines().count() + 1);
        String code = squeeze(block.group(1));
        examples.add(
            locate(
                name,
                code,
                sources.keySet().stream()
                    .filter(file -> squeezed.get(file).contains(code))
                    .findFirst()));
      }
    }
  }

  int size() {
    return examples.size();
  }

  private Example locate(String name, String code, Optional<Path> home) {
    // A whole program and a module descriptor are compiled by the tests that run them.
    if (home.isEmpty()) {
      return testNamed(name, "theReadmesFirstJavaBlockRunsOnTheEngineAlone");
    }
    if (home.get().endsWith("module-info.java")) {
      return testNamed(name, "aNamedModuleRunsOnTheModulePath");
    }
    String source = sources.get(home.get());
    if (TEST.matcher(source).find()) {
      // The test that holds it or, for a static method, the first that refers to it.
      String use =
          Pattern.compile("^static[^(]*?>(\\w+)\\(")
              .matcher(code)
              .results()
              .map(header -> "::" + header.group(1))
              .findFirst()
              .orElse(code);
      String method =
          Splitter.on("\n  }\n")
              .splitToStream(source)
              .filter(member -> squeeze(member).contains(use))
              .flatMap(member -> TEST.matcher(member).results())
              .map(test -> test.group(1))
              .findFirst()
              .orElse("");
      return new Example(name, home.get(), method);
    }
    Pattern mention =
        Pattern.compile("\\b" + MoreFiles.getNameWithoutExtension(home.get()) + "[.(]");
    Path tests = Path.of(home.get().getParent().toString().replace("/src/main/", "/src/test/"));
    return new Example(
        name,
        sources.keySet().stream()
            .filter(
                file ->
                    file.getParent().equals(tests)
                        && file.toString().endsWith("Test.java")
                        && mention.matcher(sources.get(file)).find())
            .findFirst()
            .orElse(home.get()),
        "");
  }

  private static Path moduleOf(Path source) {
    return Path.of(source.toString().replaceFirst("/src/(main|test)/java/.*", ""));
  }

  private Example testNamed(String name, String method) {
    Path test =
        sources.keySet().stream()
            .filter(file -> sources.get(file).contains("void " + method + "("))
            .findFirst()
            .orElseThrow(
                () -> new IllegalStateException("The release has no test for " + name + "."));
    return new Example(name, test, method);
  }

  /** Why each broken example is, by its name. */
  Map<String, String> breaks() throws InterruptedException, ExecutionException {
    List<Callable<Map<String, String>>> modules = new ArrayList<>();
    examples.stream()
        .collect(Collectors.groupingBy(Example::module))
        .forEach((module, own) -> modules.add(() -> run(module, own)));
    Map<String, String> breaks = new TreeMap<>();
    try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
      for (Future<Map<String, String>> module : threads.invokeAll(modules)) {
        breaks.putAll(module.get());
      }
    }
    return breaks;
  }

  private Map<String, String> run(Path module, List<Example> own)
      throws IOException, InterruptedException {
    Path work = Files.createTempDirectory(module.resolve("target"), "examples");
    Path classes = work.resolve("classes");
    List<Path> libraries = libraries(module, work.resolve("internals"));
    List<Path> sourcePath =
        release.files("/src/test/java").stream().collect(Collectors.toCollection(ArrayList::new));
    release.files("/src/main/java").stream()
        .filter(folder -> folder.startsWith(release.root().resolve(ReleaseCheck.EXAMPLES)))
        .forEach(sourcePath::add);

    Map<Path, String> uncompiled = new HashMap<>();
    for (Path test : own.stream().map(Example::test).distinct().toList()) {
      Javac.compile(test, libraries, sourcePath, classes).stream()
          .findFirst()
          .ifPresent(error -> uncompiled.put(test, error.toString()));
    }
    String runner = RunTests.class.getName().replace('.', '/') + ".class";
    MoreFiles.createParentDirectories(classes.resolve(runner));
    Files.write(
        classes.resolve(runner), Resources.toByteArray(RunTests.class.getResource("/" + runner)));

    Path results = work.resolve("results");
    Path log = work.resolve("log");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dworkbench.root=" + release.root(),
                "-Dworkbench.state=" + work.resolve("state"),
                "-Djunit.jupiter.execution.timeout.default=3m",
                "-cp",
                Checkout.join(
                    Stream.concat(
                            Stream.of(classes, module.resolve("src/test/resources")),
                            libraries.stream())
                        .toList()),
                RunTests.class.getName(),
                results.toString()));
    own.stream()
        .filter(example -> example.runs() && !uncompiled.containsKey(example.test()))
        .map(Example::selector)
        .distinct()
        .forEach(command::add);
    Process tests =
        new ProcessBuilder(command)
            .directory(module.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    tests.getOutputStream().close();
    if (!tests.waitFor(10, TimeUnit.MINUTES) || tests.exitValue() != 0) {
      tests.destroyForcibly();
      throw new IllegalStateException(
          "The tests of " + module + " could not be run:\n" + Checkout.read(log));
    }
    Properties failures = new Properties();
    failures.load(new StringReader(Checkout.read(results)));

    Map<String, String> breaks = new HashMap<>();
    for (Example example : own) {
      Optional.ofNullable(
              uncompiled.getOrDefault(example.test(), failures.getProperty(example.selector())))
          .ifPresent(why -> breaks.put(example.name(), why));
    }
    return breaks;
  }

  /**
   * Today's versions of the artifacts that the module had, with what they bring, and then its test
   * libraries. Last come the release's internal and undocumented classes, which some of its
   * fixtures borrow.
   */
  private List<Path> libraries(Path module, Path internals) throws IOException {
    Path own =
        release.jars().values().stream()
            .filter(jar -> jar.startsWith(module.resolve("target")))
            .findFirst()
            .orElseThrow();
    List<Path> had = Checkout.classPath(own, "test-class-path");
    Map<String, Path> jars = today.jars();
    List<Path> all = new ArrayList<>();
    for (Path jar : had) {
      Optional<String> artifact = Checkout.artifact(jar).filter(ReleaseCheck::isLibrary);
      if (artifact.isPresent()) {
        artifact.map(jars::get).ifPresent(now -> all.addAll(Checkout.classPath(now, "class-path")));
        unpackInternals(jar, internals);
      }
    }
    Checkout.classPath(jars.get(ReleaseCheck.EXAMPLES), "test-class-path").stream()
        .filter(jar -> jar.getFileName().toString().startsWith("junit-"))
        .forEach(all::add);
    had.stream().filter(jar -> !jar.startsWith(release.root())).forEach(all::add);
    all.add(internals);
    Set<String> seen = new HashSet<>();
    return all.stream()
        .filter(jar -> seen.add(jar.getFileName().toString().replaceFirst("-\\d+\\..*", "")))
        .toList();
  }

  private void unpackInternals(Path jar, Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String outer = entry.getName().replaceFirst("[$.].*", "").replace('/', '.');
        if ((outer.contains(".internal.") || undocumented.contains(outer))
            && !entry.isDirectory()) {
          MoreFiles.createParentDirectories(folder.resolve(entry.getName()));
          Files.copy(zip.getInputStream(entry), folder.resolve(entry.getName()));
        }
      }
    }
  }

  private static String squeeze(String code) {
    return CharMatcher.whitespace().removeFrom(code);
  }
}
