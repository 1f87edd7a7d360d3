package io.agentworkbench.cli.internal.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.spi.CallContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefinitionCommandsTest {
  private static final String GREET =
      """
      name: greet
      description: Greets someone.
      inputs: {who: string}
      steps:
        - id: hello
          phase: Greet
          agent: Greet ${who}.
      """;

  private CliFixture cli;
  private String agent;

  /** The program writes the brief's closing line only when told to, and plans one agent step. */
  @BeforeEach
  void create(@TempDir Path folder) {
    cli = new CliFixture(folder);
    agent =
        cli.program(
            "agent",
            """
            request=$(cat)
            echo call >> "$0.calls"
            case $request in
              *'Draft a workflow'*) echo '{"output": {"name": "p", "steps": [{"agent": "Say hello."}]}}' ;;
              *'which of the intents'*) echo '{"output": {"intent": "none", "slots": []}}' ;;
              *'A line is missing'*) echo '{"text": "结论：涨潮"}' ;;
              *) echo '{"text": "hello"}' ;;
            esac
            """);
  }

  private CliFixture.Result start(String... words) {
    return cli.run(
        Stream.concat(Stream.of(words), Stream.of("--runtime", "exec", "--exec", agent))
            .toArray(String[]::new));
  }

  private long calls() throws IOException {
    Path calls = Path.of(agent + ".calls");
    return Files.exists(calls) ? Files.readAllLines(calls).size() : 0;
  }

  private String artifact(String run, String path) {
    try (Workbench store = Workbench.builder().store(RunStores.journal(cli.state())).build()) {
      return new String(store.artifact(run, path), UTF_8);
    }
  }

  @Test
  void theBriefNeedsNoSetUp() throws IOException {
    JsonNode waiting = start("say", "写一份简报", "--run-id", "r", "--json").exits(4).json();
    assertThat(waiting.at("/questions/0/text").asText()).isEqualTo("主题是什么？");
    assertThat(calls()).isZero();
    cli.run("answer", "r", "潮汐").exits(0);

    CliFixture.Result done = cli.run("resume", "r").exits(0);

    assertThat(done.out()).isEqualToNormalizingNewlines("简报好了\nbrief.md\n");
    assertThat(done.err()).contains("A line is missing");
    Path folder = Path.of(done.err().replaceFirst("(?s).*Its artifacts are in ([^\r\n]*).*", "$1"));
    assertThat(folder.resolve("brief.md")).content(UTF_8).startsWith("# 潮汐").contains("结论：涨潮");
    assertThat(calls()).isEqualTo(4);
  }

  @Test
  void aMessageThatMatchesNothingGetsAnOrdinaryAnswer() throws IOException {
    assertThat(start("say", "hello", "there", "--rules-only").exits(0).out())
        .contains("Nothing matches", "写一份简报");
    assertThat(calls()).isZero();
    assertThat(start("say", "hello", "--json").exits(0).json().at("/output/intent").isTextual())
        .isFalse();
    assertThat(calls()).isEqualTo(1);
    assertThat(start("say").exits(2).err()).contains("Say what you want");
  }

  @Test
  void aPlanRunsOnlyAfterConfirmationAndCanBeSaved() throws IOException {
    String shown =
        start("plan", "Greet me", "--run-id", "r", "--save", "../saved.yaml").exits(4).out();
    assertThat(cli.dir().resolveSibling("saved.yaml")).hasContent(shown.strip());
    cli.run("resume", "r").exits(4);
    assertThat(calls()).isEqualTo(1);

    cli.run("approve", "r").exits(0);

    assertThat(cli.run("resume", "r").exits(0).out()).isEqualToIgnoringNewLines("hello");
    assertThat(calls()).isEqualTo(2);
    assertThat(start("run", "../saved.yaml").exits(0).out()).isEqualToIgnoringNewLines("hello");
    assertThat(start("plan", "Again", "--save", "../saved.yaml").exits(2).err())
        .contains("already exists");
  }

  @Test
  void aDryRunCannotDraftAPlan() {
    assertThat(start("plan", "Greet me", "--dry-run").exits(2).err()).contains("--save");
  }

  @Test
  void aRejectedPlanRunsNothing() throws IOException {
    start("plan", "Greet me", "--run-id", "r").exits(4);
    cli.run("reject", "r", "--reason", "no").exits(0);
    cli.run("resume", "r").exits(3);
    assertThat(calls()).isEqualTo(1);
  }

  @Test
  void aStepOfARunCannotStartWorkflows() {
    cli.variable(CallContext.CALL_VARIABLE, "a-call");
    assertThat(start("plan", "Greet me").exits(2).err()).contains("Only a person");
    start("say", "写一份简报").exits(2);
  }

  @Test
  void theExampleScriptIsOffAndThenAsksAndWrites() {
    assertThat(start("run", "demo-script", "--run-id", "r").exits(1).err())
        .contains("--allow-scripts");
    CliFixture.Result done = cli.typing("是").run("resume", "r", "--allow-scripts").exits(0);
    assertThat(done.err()).contains("要记下来吗？");
    assertThat(artifact("r", "demo-script.md")).contains("脚本记下");
  }

  @Test
  void withoutATerminalTheScriptIsAnsweredFromAnotherCommand() {
    CompletableFuture<CliFixture.Result> run =
        cli.start("run", "demo-script", "--allow-scripts", "--runtime", "fake", "--run-id", "r");
    while (!run.isDone() && cli.run("answer", "r", "是").exit() != 0) {
      LockSupport.parkNanos(20_000_000);
    }
    assertThat(run.join().exits(0).err()).contains("workbench answer RUN TEXT");
    assertThat(artifact("r", "demo-script.md")).contains("脚本记下");
  }

  @Test
  void aFileIsValidatedDrawnAndRun() {
    cli.write("greet.yml", GREET);
    JsonNode step = cli.run("validate", "greet.yml", "--json").exits(0).json().at("/steps/0");
    assertThat(Stream.of("id", "kind", "phase", "prompt").map(key -> step.path(key).asText()))
        .containsExactly("hello", "agent", "Greet", "Greet [who].");
    assertThat(cli.run("graph", "greet.yml").exits(0).out()).contains("hello");
    assertThat(start("run", "greet.yml", "--goal", "Li").exits(0).out())
        .isEqualToIgnoringNewLines("hello");
    assertThat(start("run", "greet.yml").exits(2).err()).contains("who");
  }

  @Test
  void mistakesGiveFileLineAndRemedy() {
    cli.write("bad.yaml", GREET.replace("phase", "phaze").replace("${who}", "${whom}"));
    assertThat(cli.run("validate", "bad.yaml", "--json").exits(2).json().path("problems"))
        .extracting(JsonNode::asText)
        .satisfiesExactly(
            first -> assertThat(first).contains("bad.yaml:6: ", "Did you mean 'phase'?"),
            second -> assertThat(second).contains("bad.yaml:7: ", "Did you mean 'who'?"));
  }

  @Test
  void validateKnowsHowManyRetriesTheProjectAllows() {
    String retrying = GREET + "    critic: {agent: Be polite.}\n    retries: ";
    cli.write("three.yaml", retrying + 3);
    cli.write("four.yaml", retrying + 4);
    cli.run("validate", "three.yaml").exits(0);
    assertThat(cli.run("validate", "four.yaml").exits(2).out()).contains("four.yaml:9: ", "0 to 3");
    cli.write(".agents/workbench.yaml", "limits: {maxStepRetries: 4}");
    cli.run("validate", "four.yaml").exits(0);
  }

  @Test
  void projectWorkflowsAndPluginsAreFoundByNameAndABrokenOneStopsNoOther() {
    cli.write(
        ".agents/plugins/good/plugin.yaml", "name: good\nworkflows: greet.yaml\nintents: hi.yaml");
    cli.write(".agents/plugins/good/greet.yaml", GREET);
    cli.write(
        ".agents/plugins/good/hi.yaml",
        "name: hi\nexamples: ['hi ${who}']\nslots: {who: {question: Who}}\nworkflow: greet");
    cli.write(".agents/plugins/bad/plugin.yaml", "name: bad\nworkflows: ../good/greet.yaml");
    cli.write(
        ".agents/workflows/twice.yaml", "name: twice\nsteps: [{call: greet, with: {who: Li}}]");
    cli.write(".agents/workflows/broken.yaml", "name: [");

    assertThat(cli.run("run").exits(0).out())
        .contains("Greets someone.", "twice", "broken", "brief");
    assertThat(start("run", "twice").exits(0).err()).contains("Nothing of the plugin 'bad'");
    assertThat(start("say", "Hi Li!").exits(0).out()).isEqualToIgnoringNewLines("hello");
    assertThat(cli.run("validate", ".agents/plugins/good").exits(0).out()).contains("greet", "hi");
    assertThat(cli.run("validate", ".agents/plugins/bad/plugin.yaml").exits(2).out())
        .contains("has 1 problem:", "leaves the folder");
  }

  @Test
  void aNamedPluginIsRememberedAtResume() {
    cli.write("../p/plugin.yaml", "name: p\nworkflows: w.yaml");
    cli.write("../p/w.yaml", "name: quiz\nsteps: [{ask: How many, output: integer}]");
    start("run", "quiz", "--plugin", "../p", "--run-id", "r").exits(4);
    cli.run("answer", "r", "3").exits(0);
    assertThat(cli.run("resume", "r").exits(0).out()).isEqualToIgnoringNewLines("3");
  }
}
