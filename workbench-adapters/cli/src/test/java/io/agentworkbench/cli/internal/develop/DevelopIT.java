package io.agentworkbench.cli.internal.develop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.cli.Main;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code develop} through the makers' own programs and the mock model. Each command is a process of
 * its own, so nothing but the journal connects one to the next.
 */
class DevelopIT {
  private static final String INTAKE = "Turn the user's goal into a brief";
  private static final String PLAN = "Plan the task in the contract";
  private static final String IMPLEMENT = "Implement the task in the contract";
  private static final String FIX = "Your change was checked and reviewed, and has come back";
  private static final String REVIEW = "Review a change that someone else made";
  private static final String LESSONS = "its author proposes the lessons";

  private Path temp;
  private Path repository;
  private LiveAgents agents;
  private JsonNode answers;
  private Path programs = LiveAgents.tools().resolve("node_modules/.bin");

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    temp = folder.toRealPath();
    repository = Files.createDirectory(temp.resolve("shop"));
    agents = LiveAgents.start(temp.resolve("agents"));
    answers = ScriptedAgents.answers(true);
    agents.on(INTAKE, Turn.answer(answers.path("intake")));
    agents.on(PLAN, Turn.answer(answers.path("plan")));
    agents.on(LESSONS, Turn.answer(answers.path("lessons")));
    agents.on(REVIEW, Turn.answer(answers.path("review")));
  }

  @AfterEach
  void stop() {
    agents.close();
  }

  @Test
  void someoneWithOnlyClaudeCodeAndNoConfigurationGetsToAPassAcrossRestarts() throws Exception {
    SampleRepository.create(repository, false);
    Files.delete(repository.resolve(ProjectConfig.PATH));
    agents.on(IMPLEMENT, writing("Read", "file_path", false));
    agents.on(FIX, writing("Read", "file_path", true));
    ObjectNode found = answers.path("review").deepCopy();
    found.putArray("findings").add(answers.path("finding"));
    agents.on(REVIEW, Turn.answer(found), Turn.answer(answers.path("review")));

    JsonNode run =
        workbench(
            4,
            "run",
            "develop",
            "--goal",
            SampleRepository.GOAL,
            "--check",
            "sh test.sh",
            "--run-id",
            "r");
    assertThat(run.path("questions").toString()).contains("same-family-review");
    assertThat(agents.requests()).isEmpty();
    assertThat(approveAndResume(4).path("verdict").asText()).isEqualTo("NEEDS USER DECISION");
    assertThat(approveAndResume(4).path("verdict").asText()).isEqualTo("NEEDS DEVELOPER REVIEW");
    int paidFor = agents.requests().size();
    run = approveAndResume(0);

    assertThat(run.path("verdict").asText()).isEqualTo("PASS");
    assertThat(
            agents.requests().stream()
                .skip(paidFor)
                .map(request -> request.text().contains(LESSONS)))
        .as("only the lessons follow the approval")
        .containsExactly(true);
    assertThat(overview(run)).contains("**PASS** · Implement · L2", "**Waiver:**", "Fix rounds: 1");
    assertThat(repository.resolve("shipping.sh")).content().contains("-ge");
    assertThat(repository.resolve("NOTES.md")).content().contains("Half-written thought");
    assertThat(conversation(FIX))
        .as("the fix continues the session, and may run the checks")
        .contains(IMPLEMENT, "# order 5000, discount 0");
    assertThat(conversation(REVIEW))
        .as("the review has a fresh session")
        .doesNotContain(IMPLEMENT, FIX);
  }

  @Test
  void piImplementsClaudeCodeReviewsAndTheOverviewNamesWhoAnswered() throws Exception {
    SampleRepository.create(repository, false);
    Files.writeString(
        repository.resolve(ProjectConfig.PATH),
        """
        checks: [sh test.sh]
        roles:
          implementer: {runtime: pi, model: mock/deepseek-v4}
          reviewer: {runtime: claude-code, model: claude-sonnet-4-5}
        """);
    agents.on(IMPLEMENT, writing("read", "path", true));

    workbench(4, "run", "develop", "--goal", SampleRepository.GOAL, "--run-id", "r");
    approveAndResume(4);
    JsonNode run = approveAndResume(0);

    assertThat(overview(run))
        .contains(
            "**PASS**",
            "| implementer | pi | deepseek-v4-served | deepseek | 1 |",
            "| reviewer | claude-code | claude-sonnet-4-5-served | claude | 1 |")
        .doesNotContain("Waiver");
    assertThat(conversation(REVIEW)).contains("+FREE_FROM=5000");
  }

  @Test
  void doctorSaysWhoPaysAndLeadsToADemoThatPassesWithClaudeCode() throws Exception {
    agents.on(IMPLEMENT, writing("Read", "file_path", true));
    JsonNode doctor = workbench(0, "doctor");
    assertThat(agents.requests()).isEmpty();
    assertThat(doctor.at("/next/0/paidBy").asText()).isEqualTo("the API key in ANTHROPIC_API_KEY");
    assertThat(doctor.path("findings").toString())
        .contains("Pi uses at its provider 'mock'", "Codex uses at its provider 'mock'");

    JsonNode run = follow(doctor.at("/next/0/command"));

    assertThat(overview(run))
        .contains("**PASS**", "| implementer | claude-code |", "-served", "**Waiver:**")
        .doesNotContain("scripted-");
    assertThat(temp.resolve("err")).content().contains("Real agents play every role");
  }

  @Test
  void doctorLeadsSomeoneWithOnlyPiToAPass() throws Exception {
    programs = Files.createDirectory(temp.resolve("only-pi"));
    Files.createSymbolicLink(
        programs.resolve("pi"), LiveAgents.tools().resolve("node_modules/.bin/pi"));
    agents.on(IMPLEMENT, writing("read", "path", true));

    JsonNode next = workbench(1, "doctor").path("next");

    assertThat(next.at("/0/paidBy").asText()).endsWith("Pi uses at its provider 'mock'");
    assertThat(next.at("/1/command").asText()).contains("--runtime pi --allow-same-family");
    assertThat(overview(follow(next.at("/0/command"))))
        .contains("**PASS**", "| implementer | pi |");
  }

  /** Gives a command that was printed, and keeps the demo's folder within the test's. */
  private JsonNode follow(JsonNode command) throws Exception {
    return workbench(0, (command.asText().replaceFirst("workbench ", "") + " --dir .").split(" "));
  }

  /** Reads and writes each file, runs the check and hands off. */
  private Turn[] writing(String readTool, String pathArgument, boolean fixed) throws IOException {
    List<Turn> turns = new ArrayList<>();
    ScriptedAgents.files(true, fixed)
        .forEach(
            (path, text) -> {
              turns.add(Turn.tool(readTool, Map.of(pathArgument, path)));
              turns.add(Turn.write(path, text));
            });
    turns.add(Turn.run("sh test.sh"));
    turns.add(Turn.answer(answers.path("implement")));
    return turns.toArray(Turn[]::new);
  }

  /** The last conversation with the model that holds the text. */
  private String conversation(String text) throws IOException {
    return agents.requests().stream()
        .map(LiveAgents.Request::text)
        .filter(all -> all.contains(text))
        .toList()
        .getLast();
  }

  private static String overview(JsonNode run) throws IOException {
    return Files.readString(Path.of(run.path("overview").asText()));
  }

  private JsonNode approveAndResume(int exit) throws Exception {
    workbench(0, "approve", "r");
    return workbench(exit, "resume", "r");
  }

  private JsonNode workbench(int exit, String... arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                // The whole command joins the mock's network, which an agent in the sandbox could
                // not.
                agents.inside().toString(),
                "PATH=%s:%s/node/bin:/usr/bin:/bin".formatted(programs, LiveAgents.tools()),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "--state",
                temp.resolve("state").toString(),
                "--json"));
    command.addAll(List.of(arguments));
    ProcessBuilder process = new ProcessBuilder(command).directory(repository.toFile());
    process.environment().clear();
    process.environment().putAll(agents.environment());
    Path out = temp.resolve("out");
    Path err = temp.resolve("err");
    int code = process.redirectOutput(out.toFile()).redirectError(err.toFile()).start().waitFor();
    return new CliFixture.Result(code, Files.readString(out), Files.readString(err))
        .exits(exit)
        .json();
  }
}
