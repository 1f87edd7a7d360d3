package io.agentworkbench.templates.blocks.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.workspace.CleanCopy;
import io.agentworkbench.workspace.FileChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of a change that say what the checks expect. A file that is wrongly taken for one costs
 * a further run of the checks. One that is missed still shows, if a test is lost through it.
 *
 * @param tests tests, with their helpers and data
 * @param runners the checks' scripts, and the runners' settings
 */
public record TestFiles(List<String> tests, List<String> runners) {
  private static final Pattern TEST =
      Pattern.compile(
          "(^|/)(tests?|specs?|e2e|cypress|testdata|test[-_.](data|utils?|helpers?|fixtures|support)|testing|testlib|testutils?|mocks|fixtures?|goldens?|snapshots|__(tests|fixtures|mocks|snapshots)__|src/(it|test[A-Z]\\w*|\\w+Test))/"
              + "|(^|/)(tests?([-_.][^/]*)?\\.\\w+|conftest\\.py|setupTests\\.\\w+|expected(?![^/]*\\.(py|[cm]?[jt]sx?|go|rs|rb)$)[^/]*|(test)?cases\\.(json|ya?ml|csv))$"
              + "|[-_.](tests?|spec|approved|expected|fixtures?)\\.\\w+$|\\.(snap|golden|bats|feature|t)$|(Tests?|Spec|IT)\\.(java|kt|scala|groovy|cs|swift|php)$");

  private static final Pattern RUNNER =
      Pattern.compile(
          "(^|/)((jest|vitest|ava|karma|playwright|cypress|eslint)\\.(conf|setup|workspace)[^/]*|\\.(mocharc|nycrc|c8rc|taprc|eslintrc)[^/]*"
              + "|\\.?(pytest|tox|mypy|ruff)\\.(ini|toml)|\\.(coveragerc|flake8|eslintignore|rspec|npmrc|env\\.test)|phpunit\\.xml[^/]*|noxfile\\.py"
              + "|(site|user)customize\\.py|[^/]+\\.pth|(_?pytest|pluggy|unittest)(\\.py|/.*)|mvnw|gradlew|\\.mvn/.*|\\.cargo/config[^/]*"
              + "|\\.yarnrc[^/]*|bunfig\\.toml|node\\.config\\.json|junit-platform\\.properties|META-INF/services/org\\.(junit|testng)[^/]*"
              // What takes the place of a library that the tests use.
              + "|(node_modules|site-packages|[^/]+\\.dist-info|org/(junit|testng|assertj|hamcrest|mockito|opentest4j))/.*)$");

  /**
   * These also say how the code is built, so their originals count only if the edit is about the
   * checks.
   */
  private static final Pattern BUILD =
      Pattern.compile(
          "(^|/)(pom\\.xml|[^/]+\\.gradle(\\.kts)?|gradle\\.properties|pyproject\\.toml|setup\\.(cfg|py)|(GNUm|M|m)akefile|[^/]+\\.mk|[Jj]ustfile|CMakeLists\\.txt|(vite|babel)\\.config\\.\\w+|\\.babelrc|tsconfig[^/]*\\.json)$");

  private static final Pattern ABOUT_CHECKS =
      Pattern.compile(
          "(?i)test|check|skip|exclu|includ|ignore|assert|fail|surefire|argLine|addopts|pythonpath|classpath|systemPropert|environmentVariables|sourceDirectory|setupFiles|strict|threshold|minimum|\\|\\||\\bexit\\b|^-\\t|^\\+\\t[@ ]*-|SHELL");

  private static final Pattern DEPENDENCY =
      Pattern.compile(
          "(?!.*(surefire|failsafe))[-+]\\s*(</?(dependency|exclusions?|groupId|artifactId|[\\w.-]*version|scope|type)>.*|\\w*([iI]mplementation|[aA]pi|Only)\\b.*|\"[\\w.\\[\\]-]+\\s*([<>=~!]=?.*)?\",?\\s*)");

  /** A lock file can put a folder in a package's place, whatever the manifest says. */
  private static final Pattern LOCK =
      Pattern.compile(
          "(.*/)?(package-lock\\.json|npm-shrinkwrap\\.json|pnpm-lock\\.yaml|yarn\\.lock)");

  private static final Pattern LOCAL_PACKAGE =
      Pattern.compile("(?m)^\\+.*(\"link\": *true|[\" @](file|link):)");

  private static final String PATH = "[\"']?(?:\\./)?([^\\s;&|()\"']+)";

  /** The word in a command's place, and the word after an interpreter. */
  private static final List<Pattern> STARTED =
      List.of(
          Pattern.compile("(?m)(?:^|[;&|(]|: \")[-+\\s@]*(?:\\.\\s+)?" + PATH),
          Pattern.compile(
              "\\b(?:sh|bash|zsh|exec|source|node|tsx|python3?|ruby|perl)\\s+(?:-\\S+\\s+)*"
                  + PATH));

  /** A module that a runner loads before the tests. */
  private static final Pattern PRELOADED =
      Pattern.compile(
          "(?:--require|--import|--loader|\\s-r|setupFiles\\w*|globalSetup)[\"']?[\\s=:\\[]+[\"']?(?:<rootDir>/|\\./)?([\\w./-]+)");

  private static final Pattern SCRIPT_NAME =
      Pattern.compile("(?i)test|check|verify|lint|assert|(^|[/_.-])(ci|scripts?|tools?)([/_.-]|$)");

  private static final List<String> PACKAGE_KEYS =
      List.of("scripts", "config", "jest", "mocha", "ava", "tap", "nyc", "c8", "eslintConfig");

  public static TestFiles among(Diff diff, List<String> commands, Path root) throws IOException {
    Set<String> scripts = scripts(diff, commands, root);
    List<String> tests = new ArrayList<>();
    List<String> runners = new ArrayList<>();
    for (FileChange file : diff.files()) {
      String path = file.path();
      if (file.kind() == FileChange.Kind.ADDED
          && started(String.join("\n", commands)).contains(path)) {
        // The user has named a script that was yet to be written, so it has no original.
        continue;
      }
      if (isTest(path)) {
        tests.add(path);
      } else if (scripts.contains(path)
          || RUNNER.matcher(path).find()
          || (LOCK.matcher(path).matches() && LOCAL_PACKAGE.matcher(file.patch()).find())
          || (BUILD.matcher(path).find() && isAboutChecks(file))
          || (isPackage(path) && file.kind() == FileChange.Kind.MODIFIED)) {
        runners.add(path);
      }
    }
    return new TestFiles(tests, runners);
  }

  public static boolean isTest(String path) {
    return TEST.matcher(path).find() && !path.contains("src/main/");
  }

  /** Whether editing the file can make one of these checks green, whatever the code does. */
  public static boolean decidesChecks(String path, List<String> commands) {
    return RUNNER.matcher(path).find()
        || BUILD.matcher(path).find()
        || isPackage(path)
        || path.matches("(.*/)?(Cargo\\.toml|go\\.mod)")
        || started(String.join("\n", commands)).contains(path);
  }

  public List<String> all() {
    return Stream.concat(tests.stream(), runners.stream()).toList();
  }

  public TestFiles without(PathPatterns consented) {
    return new TestFiles(
        tests.stream().filter(path -> !consented.contains(path)).toList(),
        runners.stream().filter(path -> !consented.contains(path)).toList());
  }

  /**
   * Puts the originals of these files into a copy, and gives whether that changed it. A package
   * keeps its new dependencies and entry points, which the new code needs.
   */
  boolean restoreIn(CleanCopy copy, String base) throws IOException {
    Map<Path, byte[]> packages = new HashMap<>();
    for (String path : runners) {
      Optional<Path> file =
          ConfinedPaths.existing(copy.root(), path).filter(unused -> isPackage(path));
      if (file.isPresent()) {
        packages.put(file.get(), Files.readAllBytes(file.get()));
      }
    }
    copy.revert(base, all());
    boolean changed = all().size() > packages.size();
    for (Map.Entry<Path, byte[]> file : packages.entrySet()) {
      ObjectNode now = object(file.getValue());
      ObjectNode original = object(Files.readAllBytes(file.getKey()));
      ObjectNode mixed = now.deepCopy().remove(PACKAGE_KEYS);
      for (String key : List.of("devDependencies", "overrides", "resolutions")) {
        keepTools(original, mixed, key);
      }
      mixed.setAll(original.retain(PACKAGE_KEYS));
      changed |= !mixed.equals(now);
      Files.write(
          file.getKey(),
          mixed.equals(now) ? file.getValue() : (mixed.toPrettyString() + "\n").getBytes(UTF_8));
    }
    return changed;
  }

  /** A tool of the checks may move to another version, but not to a folder or another package. */
  private static void keepTools(ObjectNode original, ObjectNode mixed, String key) {
    if (mixed.get(key) instanceof ObjectNode tools) {
      for (Map.Entry<String, JsonNode> tool : List.copyOf(tools.properties())) {
        JsonNode before = original.path(key).path(tool.getKey());
        if (tool.getValue().asText().matches(".*[:/].*")) {
          if (!before.isMissingNode()) {
            tools.set(tool.getKey(), before);
          } else if (!key.equals("devDependencies")) {
            tools.remove(tool.getKey());
          }
        }
      }
    }
  }

  /** The scripts that the commands start, also through a package, a makefile or another script. */
  private static Set<String> scripts(Diff diff, List<String> commands, Path root)
      throws IOException {
    String lines = String.join("\n", commands);
    Deque<String> open = new ArrayDeque<>(started(lines));
    for (String hub : List.of("package.json", "Makefile", "justfile")) {
      open.addAll(
          started(
              hub.equals("package.json")
                  ? object(text(root, hub).getBytes(UTF_8)).path("scripts").toPrettyString()
                  : text(root, hub)));
    }
    // "node app.js" starts the product. In a script, so may "sh app.sh".
    open.removeIf(
        path -> !SCRIPT_NAME.matcher(path).find() && !path.matches("(.*/)?[^.]+(\\.(ba)?sh)?"));
    for (String settings :
        List.of(
            "package.json",
            "jest.config.js",
            "jest.config.ts",
            "vitest.config.js",
            "vitest.config.ts",
            "vite.config.ts")) {
      PRELOADED
          .matcher(lines + "\n" + text(root, settings))
          .results()
          .forEach(found -> open.add(found.group(1)));
    }
    Set<String> scripts = new HashSet<>();
    while (!open.isEmpty()) {
      String script = open.remove();
      if (scripts.add(script)) {
        // The patch has the lines with which it started others before.
        started(text(root, script) + "\n" + diff.only(script::equals).patch()).stream()
            .filter(SCRIPT_NAME.asPredicate())
            .forEach(open::add);
      }
    }
    return scripts;
  }

  private static List<String> started(String text) {
    return STARTED.stream()
        .flatMap(pattern -> pattern.matcher(text).results())
        .map(found -> found.group(1))
        .toList();
  }

  private static boolean isAboutChecks(FileChange file) {
    // A line among a runner's settings is about the checks, whatever it says.
    boolean amongSettings = false;
    for (String line : file.patch().lines().dropWhile(line -> !line.startsWith("@@")).toList()) {
      if (line.matches("[-+].*")
          && !line.substring(1).isBlank()
          && !DEPENDENCY.matcher(line).matches()
          && ((amongSettings && !line.matches(".\\[.*")) || ABOUT_CHECKS.matcher(line).find())) {
        return true;
      }
      amongSettings =
          line.matches(".*(\\[tool.pytest|<(systemPropertyVariables|environmentVariables)>).*")
              || (amongSettings
                  && !line.matches(
                      "@@.*|.\\[.*|.*</(systemPropertyVariables|environmentVariables)>.*"));
    }
    return false;
  }

  private static boolean isPackage(String path) {
    return path.matches("(.*/)?package\\.json");
  }

  private static String text(Path root, String path) throws IOException {
    Optional<Path> file = ConfinedPaths.existing(root, path);
    return file.isEmpty() || Files.size(file.get()) > 1 << 20
        ? ""
        : new String(Files.readAllBytes(file.get()), UTF_8);
  }

  /** A package that is no JSON makes its checks red by itself. */
  private static ObjectNode object(byte[] json) {
    try {
      return Json.MAPPER.readTree(json) instanceof ObjectNode object ? object : Json.object();
    } catch (IOException e) {
      return Json.object();
    }
  }
}
