package io.agentworkbench.templates.blocks.internal.runners;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import io.agentworkbench.CommandResult;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.templates.blocks.TestCase;
import io.agentworkbench.workspace.Workspace;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Watches one run of one check for the tests in it. Runners are asked for reports through
 * variables, which reach them through any script, and which add to what the user has set.
 */
public final class TestWatch {
  private static final String WRAPPER =
      """
      quoted=$(printf %s "$0" | sed 's/["\\\\]/\\\\&/g')
      # A report that the user has asked for is found where it is, and ours would replace it.
      if ! { echo "$PYTEST_ADDOPTS $1"; cat pytest.ini .pytest.ini pytest.toml pyproject.toml setup.cfg tox.ini; } 2>/dev/null | grep -Eq 'junit-?xml'; then
        export PYTEST_ADDOPTS="$PYTEST_ADDOPTS --junitxml=\\"$quoted/pytest\\$WORKBENCH_PYTHON.xml\\""
      fi
      unset PYTEST_CURRENT_TEST
      export PYTHONPATH="$0${PYTHONPATH:+:$PYTHONPATH}"
      export NODE_OPTIONS="$NODE_OPTIONS --require \\"$quoted/report.cjs\\""
      for module in go.mod go.work */go.mod; do
        if [ -f "$module" ]; then export GOFLAGS="$(go env GOFLAGS 2>/dev/null) -test.v=true"; break; fi
      done
      exec sh -c "$1"
      """;

  private static final long LARGEST_REPORT = 64 << 20;

  private final Path root;
  private final Path folder;
  private final Map<Path, FileTime> before;

  private TestWatch(Path root, Path folder) throws IOException {
    this.root = root;
    this.folder = folder;
    before = xmlFiles();
  }

  /** Before the check runs, in a copy that is thrown away afterwards. */
  public static TestWatch in(Path root) throws IOException {
    // Where no linter, formatter or "git clean" among the checks comes across our files.
    Path hidden = root.resolve(".git");
    if (!Files.isDirectory(hidden, LinkOption.NOFOLLOW_LINKS)) {
      hidden = Files.createDirectories(root.resolve(Workspace.DOCUMENTS));
    }
    Path folder = Files.createTempDirectory(hidden, "reports");
    Files.writeString(folder.resolve(".gitignore"), "*\n");
    for (String name : List.of("report.cjs", "sitecustomize.py")) {
      Files.write(
          folder.resolve(name),
          Resources.toByteArray(Resources.getResource(TestWatch.class, name)));
    }
    return new TestWatch(root, folder);
  }

  public List<String> command(String line) {
    return List.of("sh", "-c", WRAPPER, folder.toString(), line);
  }

  /** The tests, or nothing if no runner that is known here has reported. */
  public Optional<List<TestCase>> read(CommandResult result) throws IOException {
    List<Optional<List<TestCase>>> reports = new ArrayList<>();
    for (Map.Entry<Path, FileTime> file : xmlFiles().entrySet()) {
      if (!file.getValue().equals(before.get(file.getKey()))) {
        reports.add(JUnitXml.read(file.getKey()));
      }
    }
    // A runner that writes JUnit XML beside its usual report would be counted twice.
    boolean xmlOfOthers = reports.stream().anyMatch(Optional::isPresent);
    List<Optional<List<TestCase>>> others =
        new ArrayList<>(PrintedTests.read(result.output().replaceAll("\\e\\[[0-9;]*[A-Za-z]", "")));
    for (Path file : Files.isDirectory(folder) ? MoreFiles.listFiles(folder) : List.<Path>of()) {
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && Files.size(file) <= LARGEST_REPORT) {
        if (file.toString().endsWith(".json")) {
          others.add(JestJson.read(file));
        } else if (file.toString().endsWith(".xml") && !file.toString().endsWith(".nested.xml")) {
          reports.add(JUnitXml.read(file));
        } else if (file.toString().endsWith(".tap")) {
          others.add(Optional.of(Tap.tests(new String(Files.readAllBytes(file), UTF_8))));
        }
      }
    }
    if (!xmlOfOthers || Files.exists(root.resolve("pom.xml"))) {
      reports.addAll(others);
    }
    if (reports.stream().allMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    String prefix = root.toRealPath() + "/";
    return Optional.of(
        reports.stream()
            .flatMap(Optional::stream)
            .flatMap(List::stream)
            .map(
                test ->
                    new TestCase(
                        test.name().replace(prefix, "").replace(root + "/", ""), test.status()))
            // Node reports a file that has no test, or that exits before its first, as one that
            // passed.
            .filter(
                test ->
                    test.status() == TestCase.Status.FAILED
                        || !test.name().matches("\\S+\\.[cm]?[jt]s")
                        || ConfinedPaths.existing(root, test.name()).isEmpty())
            .sorted(Comparator.comparing(TestCase::name))
            .toList());
  }

  private Map<Path, FileTime> xmlFiles() throws IOException {
    Map<Path, FileTime> found = new TreeMap<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path entry, BasicFileAttributes attributes) {
            return entry.endsWith(".git")
                    || entry.equals(folder)
                    || entry.endsWith("node_modules")
                    || entry.endsWith("site-packages")
                    || entry.endsWith("test-classes")
                    || entry.endsWith("resources/test")
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path entry, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()
                && entry.toString().endsWith(".xml")
                && attributes.size() <= LARGEST_REPORT) {
              found.put(entry, attributes.lastModifiedTime());
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path entry, IOException unreadable) {
            return FileVisitResult.CONTINUE;
          }
        });
    return found;
  }
}
