package io.agentworkbench.examples;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.agentworkbench.engine.Backend;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String PROJECT = "workbench-templates/project";
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import (?:static )?([a-z0-9_.]+)\\.[A-Z]");

  @Test
  void theInterpreterTouchesNoThreadLockClockRandomSourceOrFile() {
    String engine = "io.agentworkbench.engine.internal.";
    JavaClasses pure =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(engine + "interpreter", engine + "ledger", engine + "schema");
    noClasses()
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.lang\\.(Thread.*|Process.*|System|Runtime)|java\\.util\\.(Random|Timer|random\\..*)|java\\.security\\.SecureRandom|java\\.time\\.(Clock|InstantSource)"
                + "|java\\.io\\.(File.*|RandomAccessFile)|java\\.nio\\.(file\\.Files|channels\\..*)|java\\.net\\.(?!URLDecoder$|URI$).*"
                + "|java\\.util\\.concurrent\\.(?!atomic\\.|ConcurrentHashMap).*|.*\\.spi\\.(RunClock|RunStore|Journal|AgentRuntime)")
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage(
            engine + "local",
            engine + "perform",
            engine + "process",
            engine + "store",
            engine + "workspace")
        .orShould()
        .callMethodWhere(
            DescribedPredicate.describe(
                "reads the clock, draws lots or waits",
                call ->
                    call.getTargetOwner().getPackageName().startsWith("java.")
                        && Set.of(
                                "now", "random", "randomUUID", "wait", "parallel", "parallelStream")
                            .contains(call.getName())))
        .check(pure);
  }

  @Test
  void temporalReachesTheEngineThroughTheBackendInterfaceAlone() throws IOException {
    Set<String> used = new TreeSet<>();
    for (Path file : Project.files(".java")) {
      if (file.startsWith(Project.ROOT.resolve("workbench-adapters/temporal/src/main"))) {
        Pattern.compile("io\\.agentworkbench\\.((?:engine|internal)[a-z.]*[A-Z]\\w*)")
            .matcher(Files.readString(file))
            .results()
            .forEach(found -> used.add(found.group(1)));
      }
    }
    // The others are what any host uses.
    assertThat(used)
        .contains("engine.Backend")
        .allMatch(
            type ->
                type.matches(
                    "engine\\.(Backend|Workbench(Builder|Client)?|Run(Handle|Options|Stores)|ResumeOptions)"));
    assertThat(Backend.class.getMethods())
        .filteredOn(method -> Modifier.isAbstract(method.getModifiers()))
        .hasSizeLessThanOrEqualTo(10);
  }

  @Test
  void modulesUseOnlyWhatTheyMay() throws IOException {
    Map<String, Set<String>> imports = new TreeMap<>();
    Map<String, String> owners = new HashMap<>();
    for (Path file : Project.files(".java")) {
      String[] parts =
          Project.ROOT.relativize(file.getParent()).toString().split("/src/main/java/", 2);
      if (parts.length == 2) {
        String earlier = owners.put(parts[1].replace('/', '.'), parts[0]);
        assertThat(earlier).as("no package is split between modules").isIn(null, parts[0]);
        assertThat(file.resolveSibling("package-info.java")).content().contains("@NullMarked");
        IMPORT
            .matcher(Files.readString(file))
            .results()
            .forEach(
                found ->
                    imports
                        .computeIfAbsent(parts[0], module -> new TreeSet<>())
                        .add(found.group(1)));
      }
    }
    assertThat(imports).containsKeys("workbench-api", "workbench-engine", PROJECT);
    imports.forEach(
        (module, packages) ->
            assertThat(packages)
                .as(module)
                .allMatch(used -> allowed(module, used, owners.get(used))));
  }

  private static boolean allowed(String module, String used, String owner) {
    String group = module.startsWith("workbench-templates/") ? "workbench-templates" : module;
    if (owner == null) {
      if (used.matches("(java\\.awt|javax\\.imageio).*")) {
        return module.equals("workbench-adapters/browser");
      }
      return used.matches("(javax?|org\\.jspecify|com\\.fasterxml\\.jackson|org\\.immutables)\\..*")
          || switch (group) {
            case "workbench-api" -> false;
            case "workbench-engine" ->
                used.matches(
                    "(com\\.google\\.common|org\\.slf4j|com\\.networknt|com\\.github\\.(victools|difflib)).*");
            case "workbench-templates" ->
                used.matches(
                    "(com\\.google\\.common|org\\.commonmark|org\\.yaml|com\\.samskivert).*");
            default -> true;
          };
    }
    // Only the engine reads the graph. A cluster reaches the engine through Backend.
    boolean insider =
        module.equals(owner)
            || used.matches("io\\.agentworkbench\\.internal\\.(files|json|text)")
            // The command, which ships with its engine, runs git as the engine does.
            || (module.endsWith("/cli")
                && used.matches(".*engine\\.internal\\.(workspace|branches)"))
            || (owner.equals(PROJECT) && module.matches("workbench-templates/.*|.*/(browser|cli)"))
            // The served pages are the report, grown.
            || (module.endsWith("/server") && owner.endsWith("/report"))
            || module.equals("workbench-engine");
    return (insider || !used.contains(".internal"))
        && switch (group) {
          case "workbench-templates" ->
              owner.equals(module) || owner.equals(PROJECT) || owner.equals("workbench-api");
          case "workbench-api", "workbench-engine" ->
              owner.equals(module) || owner.equals("workbench-api");
          case "workbench-adapters/telegram" ->
              !owner.matches("workbench-adapters/(?!server|telegram).*");
          case "workbench-adapters/spring-boot" ->
              owner.matches(".*(-api|-engine|/spring-boot|/postgres|/langchain4j)");
          case "workbench-adapters/cli", "workbench-examples", "workbench-examples/support" -> true;
          default -> owner.equals(module) || !owner.startsWith("workbench-adapters");
        };
  }

  @Test
  void everyProcessStartsThroughTheLauncher() throws IOException {
    Pattern start =
        Pattern.compile(
            "(?s)ProcessBuilder.*(\\.|::)start(\\(\\)|[,)]|Pipeline)|getRuntime\\(\\)\\s*\\.exec\\(|Detached(\\.|::)start");
    List<String> starters = new ArrayList<>();
    for (Path file : Project.files(".java")) {
      if (file.toString().contains("/src/main/") && start.matcher(Files.readString(file)).find()) {
        starters.add(file.getFileName().toString());
      }
    }
    assertThat(starters)
        .as("use CallContext.launch, or else Launcher.here")
        .containsExactlyInAnyOrder("Launcher.java", "Detached.java");
  }
}
