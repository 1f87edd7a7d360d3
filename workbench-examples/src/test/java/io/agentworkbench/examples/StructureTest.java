package io.agentworkbench.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Rules for the main code of every module. They read the sources, since no class path holds all
 * modules, and a module that is added later is then held to them too.
 */
class StructureTest {
  private static final Pattern COMMENT = Pattern.compile("(?ms)^\\s*+/\\*.*?\\*/|^\\s*+//[^\\n]*+");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*+$");
  private static final Pattern OUR_TYPE =
      Pattern.compile("(io\\.agentworkbench(?:\\.[a-z0-9]++)*+)\\.([A-Z][\\w.]*+)");

  /** The DSL and its values name one another, and their packages are fixed by the manual. */
  private static final Pattern API =
      Pattern.compile("io\\.agentworkbench(\\.(agent|run|spi|workspace))?");

  /** The code without its comments, by class. */
  private static final Map<String, String> CODE = new TreeMap<>();

  @BeforeAll
  static void read() throws IOException {
    for (Path file : Project.files(".java")) {
      String[] parts = file.toString().split("/src/main/java/(?=io/)", 2);
      if (parts.length == 2) {
        CODE.put(
            parts[1].replace(".java", "").replace('/', '.'),
            COMMENT.matcher(Files.readString(file)).replaceAll(""));
      }
    }
  }

  @Test
  void noPackagesDependOnOneAnotherButAFacadeAndItsInternals() {
    assertThat(CODE).containsKey("io.agentworkbench.cli.Main");
    assertThat(cycles(CODE)).as("uses between packages that depend on one another").isEmpty();
  }

  @Test
  void aCycleIsFoundAlsoThroughAnotherFacade() {
    String a = "io.agentworkbench.a";
    String b = "io.agentworkbench.b";
    Map<String, String> code =
        new TreeMap<>(
            Map.of(
                a + ".A", a + ".internal.x.X field;",
                a + ".internal.x.X", "import " + a + ".A;\nA field; " + b + ".B other;",
                b + ".B", "import " + a + ".A;\n"));
    assertThat(cycles(code)).isEmpty();

    code.put(b + ".B", "import " + a + ".A;\nA field;");
    assertThat(cycles(code)).contains(b + ".B uses " + a + ".A");

    code.put(b + ".B", "");
    code.put(a + ".internal.y.Y", a + ".internal.x.X field;");
    code.put(a + ".internal.x.X", a + ".internal.y.Y field;");
    assertThat(cycles(code)).hasSize(2);
  }

  @Test
  void onlyOneClassSetsUpJsonMappers() {
    assertThat(
            classesWith(
                "new (\\w+\\.)*(Object|Json|YAML)Mapper\\(|(Object|Json|YAML)Mapper(\\.builder|::new)"))
        .containsExactly("io.agentworkbench.internal.json.Json");
  }

  @Test
  void onlyOneClassReplacesFilesAtomically() {
    assertThat(classesWith("ATOMIC_MOVE"))
        .containsExactly("io.agentworkbench.internal.files.AtomicFiles");
  }

  @Test
  void onlyOneClassTellsWhetherAPathStaysInAFolder() {
    assertThat(
            classesWith(
                "(?:toRealPath\\(\\)|\\breal\\([^;]*?\\))\\s*\\.startsWith\\(|\\.startsWith\\([\\w.()]*toRealPath\\(\\)"))
        .containsExactly("io.agentworkbench.internal.files.ConfinedPaths");
  }

  /** A template cannot reach the engine, so it asks for git as for any program of a step. */
  @Test
  void theEngineHasOneClassThatRunsGitAndSoHaveThePlaybooks() {
    assertThat(classesWith("(of|asList|Builder|add|command)\\(\\s*\"git\"|\"exec git "))
        .satisfiesExactly(
            engine ->
                assertThat(engine).isEqualTo("io.agentworkbench.engine.internal.workspace.Git"),
            playbooks -> assertThat(playbooks).matches("io.agentworkbench.templates.*\\.Git"));
  }

  private static List<String> classesWith(String regex) {
    return List.copyOf(
        Maps.filterValues(CODE, Pattern.compile(regex).asPredicate()::test).keySet());
  }

  /**
   * The uses that are part of a cycle, either among the packages of one facade or between facades,
   * each taken with its internals.
   */
  private static List<String> cycles(Map<String, String> code) {
    Map<String, List<String>> edges = new TreeMap<>();
    MutableGraph<String> graph = GraphBuilder.directed().build();
    code.forEach(
        (user, text) -> {
          for (String used : typesUsed(text)) {
            String from = packageOf(user);
            String to = packageOf(used);
            boolean sameFacade = facade(from).equals(facade(to));
            List<String> edge = sameFacade ? List.of(from, to) : List.of(facade(from), facade(to));
            if (!sameFacade
                || (!from.equals(to) && from.contains(".internal") && to.contains(".internal"))) {
              graph.putEdge(edge.getFirst(), edge.getLast());
              edges.put(user + " uses " + used, edge);
            }
          }
        });
    return List.copyOf(
        Maps.filterValues(
                edges,
                edge -> Graphs.reachableNodes(graph, edge.getLast()).contains(edge.getFirst()))
            .keySet());
  }

  /** An import that only the Javadoc needs is no use. */
  private static List<String> typesUsed(String text) {
    String body = IMPORT.matcher(text).replaceAll("");
    return OUR_TYPE
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .filter(
            name ->
                Pattern.compile("\\b" + name.substring(name.lastIndexOf('.') + 1) + "\\b")
                    .matcher(body)
                    .find())
        .toList();
  }

  private static String packageOf(String type) {
    return type.replaceFirst("\\.([A-Z].*|package-info)", "");
  }

  /** Internals that have no facade above them, as the templates share them, each stand alone. */
  private static String facade(String name) {
    String outer = name.replaceFirst("\\.internal(\\..*)?", "");
    if (API.matcher(outer).matches()) {
      return "io.agentworkbench";
    }
    return outer.equals("io.agentworkbench.templates") ? name : outer;
  }
}
