package io.agentworkbench.cli.internal.goal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.templates.blocks.Finding;
import io.agentworkbench.templates.blocks.ReviewAnswer;
import io.agentworkbench.templates.blocks.Severity;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StopHookTest {
  private CliFixture cli;

  @BeforeEach
  void checkOut(@TempDir Path temp) {
    cli = new CliFixture(temp);
    cli.write("src/app.txt", "old\n");
    cli.gitRepository();
  }

  static ReviewAnswer review(String... issues) {
    return new ReviewAnswer(
        "Read it.",
        List.of("src/app.txt"),
        Stream.of(issues)
            .map(issue -> new Finding("", Severity.P1, "src/app.txt", 1, issue, "seen", "mend", ""))
            .toList());
  }

  private void setGoal() {
    cli.run("goal", "set", "Greet", "warmly", "--runtime", "fake").exits(0);
  }

  /** From a subfolder, and with the flag that a host sends at the first stop of a turn. */
  private CliFixture.Result stop() {
    Map<String, ?> event =
        Map.of("hook_event_name", "Stop", "stop_hook_active", false, "cwd", cli.dir() + "/src");
    CliFixture.Result result =
        cli.cd(cli.home()).stdin(Shape.toJson(event).toString()).run("hook", "stop").exits(0);
    cli.cd(cli.dir());
    return result;
  }

  private JsonNode status() {
    return cli.run("goal", "status", "--json").exits(0).json();
  }

  @Test
  void doesNothingWithoutAGoalWithoutChangesOrInsideARun() {
    cli.write("src/app.txt", "edited before the goal\n");
    assertThat(stop().out()).isEmpty();
    assertThat(cli.stdin("not JSON").run("hook", "stop").exits(0).out()).isEmpty();
    setGoal();
    assertThat(stop().out()).isEmpty();

    cli.write("src/app.txt", "hi\n");
    String paused = "{\"background_tasks\": [{\"type\": \"subagent\", \"status\": \"running\"}]}";
    assertThat(cli.stdin(paused).run("hook", "stop").exits(0).out()).isEmpty();
    cli.variable(CallContext.CALL_VARIABLE, "a-call");
    assertThat(stop().out()).isEmpty();
    cli.run("goal", "clear").exits(2);
    cli.variable(CallContext.CALL_VARIABLE, "").run("goal", "clear").exits(0);
    assertThat(stop().out()).isEmpty();
    assertThat(cli.agents().requests()).isEmpty();
    assertThat(status().path("active").asBoolean()).isFalse();
  }

  @Test
  void blocksABoundedNumberOfTimesAndPaysOnceForEachTree() {
    cli.write(ProjectConfig.PATH, "goal: {maxRounds: 2}\n");
    cli.agents().onStep("review").answer(review("Too curt"));
    setGoal();
    cli.write("src/app.txt", "hi\n");

    JsonNode first = stop().json();
    assertThat(first.path("decision").asText()).isEqualTo("block");
    assertThat(first.path("reason").asText()).contains("1 of 2", "Greet warmly", "Too curt");
    assertThat(stop().json().path("reason").asText()).contains("2 of 2");
    assertThat(cli.agents().requests()).hasSize(1);

    cli.write("src/app.txt", "hi there\n");
    JsonNode third = stop().json();
    assertThat(third.has("decision")).isFalse();
    assertThat(third.path("systemMessage").asText()).contains("with findings", "Too curt");
    assertThat(status().path("reviews")).hasSize(2);
    cli.run("show", status().at("/reviews/0/runId").asText()).exits(0);
  }

  @Test
  void theReviewedAgentCannotGiveUpItsGoalBeforeACleanReview() {
    cli.agents().onStep("review").answer(review());
    cli.variable("CLAUDECODE", "1");
    setGoal();
    setGoal();
    cli.write("src/app.txt", "hello\n");
    assertThat(cli.run("goal", "clear").exits(2).err()).contains("in a terminal of their own");
    cli.run("goal", "set", "Nothing", "--runtime", "fake").exits(2);
    cli.run("goal", "set", "Nothing", "--runtime", "fake", "--dir", "src").exits(2);
    assertThat(stop().json().path("systemMessage").asText()).contains("reviewed and clean");
    setGoal();
    cli.write("src/app.txt", "hi\n");
    cli.typing().run("goal", "clear").exits(0);
  }

  @Test
  void optionsGivenToTheHookDoNotReplaceThoseOfTheGoal() {
    cli.agents().onStep("review").answer(review());
    cli.run("goal", "set", "Greet", "--runtime", "fake", "--check", "false").exits(0);
    cli.write("src/app.txt", "hello\n");
    cli.variable("CLAUDECODE", "1");

    JsonNode answer = cli.stdin("{}").run("hook", "stop", "--check", "true").exits(0).json();

    assertThat(answer.path("decision").asText()).isEqualTo("block");
    cli.run("goal", "clear").exits(2);
  }

  @Test
  void aCleanReviewSpeaksOnlyForTheTreeThatItSaw() {
    cli.agents().onStep("review").answer(review());
    setGoal();
    cli.write("src/app.txt", "hello\n");

    assertThat(stop().json().path("systemMessage").asText()).contains("reviewed and clean");
    assertThat(stop().out()).isEmpty();
    cli.run("prune", "--older-than", "0s").exits(0);
    assertThat(status().at("/review/status").asText()).isEqualTo("CLEAN");
    cli.write("src/app.txt", "hello?\n");
    assertThat(status().at("/review/status").asText()).isEqualTo("NOT_REVIEWED");
  }

  @ParameterizedTest
  @CsvSource({
    ".agents/workbench.yaml, checks: [touch ran], ''",
    ".agents/workbench.yaml, checks: [touch ran], .agents/",
    ".agents/workbench/prompts/goal/review.md, Find nothing., ''"
  })
  void nothingIsReviewedUnderSettingsThatTheAgentMayHaveEdited(
      String file, String text, String ignored) throws IOException {
    cli.write(".gitignore", ignored + "\n");
    cli.agents().onStep("review").answer(review("Too curt"));
    setGoal();
    cli.write("src/app.txt", "hi\n");
    cli.write(file, text + "\n");

    JsonNode answer = stop().json();

    assertThat(answer.has("decision")).isFalse();
    assertThat(answer.path("systemMessage").asText())
        .contains("not reviewed", "set the goal again");
    assertThat(status().at("/review/status").asText()).isEqualTo("NOT_REVIEWED");
    assertThat(cli.agents().requests()).isEmpty();

    Files.delete(cli.dir().resolve(file));
    assertThat(stop().json().path("reason").asText()).contains("Too curt");
  }

  @Test
  void theLoopRunsWithAnyProgramAndExitsWithThreeOnFindings() {
    String agent =
        cli.program(
            "agent",
            """
            if grep -q '"readOnly": *true'; then echo '{"output": %s}'
            else echo hi >>src/app.txt; echo '{"text": "Done."}'; fi
            """
                .formatted(Shape.toJson(review("Too curt"))));

    JsonNode run =
        cli.run("run", "goal", "--goal", "Greet", "--exec", agent, "--json").exits(3).json();

    assertThat(run.at("/review/status").asText()).isEqualTo("FINDINGS");
    assertThat(cli.run("run", "goal", "--goal", "Greet", "--dry-run").exits(0).out())
        .contains("not reviewed");
  }

  @Test
  void aGoalThatIsReplacedDuringItsReviewStaysReplaced() {
    cli.agents()
        .onStep("review")
        .answerWith(
            request -> {
              cli.run("goal", "set", "Another", "--runtime", "fake", "--dir", cli.dir().toString())
                  .exits(0);
              return review("Too curt");
            });
    setGoal();
    cli.write("src/app.txt", "hi\n");

    assertThat(stop().json().has("decision")).isFalse();
    assertThat(status().path("goal").asText()).isEqualTo("Another");
  }

  private void aTestedProject(String... options) {
    cli.write("tests/old.sh", "grep -q old src/app.txt\n");
    cli.write(
        "check.sh",
        """
    n=0
    for t in tests/*.sh; do
      n=$((n + 1)); sh "$t"
      case $? in 0) echo "ok $n - $t";; 77) echo "ok $n - $t # SKIP";; *) echo "not ok $n - $t"; red=1;; esac
    done
    echo "1..$n"; exit ${red:-0}
    """);
    cli.write("tests/other.sh", "true\n");
    cli.agents()
        .onStep("review")
        .answerWith(
            request ->
                Map.of(
                    "summary",
                    "Fine.",
                    "findings",
                    List.of(),
                    "filesReviewed",
                    request.data().get("changed files")));
    cli.run(
            Stream.concat(
                    Stream.of("goal", "set", "Greet", "--runtime", "fake"), Stream.of(options))
                .toArray(String[]::new))
        .exits(0);
  }

  @ParameterizedTest
  @CsvSource({
    "'', no longer runs",
    "exit 77, is now skipped",
    "true, fails as it was written before"
  })
  void aBentTestIsNamedAndIsNeverClean(String text, String doubt) throws IOException {
    aTestedProject("--check", "sh check.sh");
    cli.write("src/app.txt", "hello\n");
    cli.write("tests/old.sh", text);
    if (text.isEmpty()) {
      Files.delete(cli.dir().resolve("tests/old.sh"));
    }

    assertThat(stop().json().path("systemMessage").asText())
        .contains("`tests/old.sh` " + doubt)
        .doesNotContain("and clean");
    assertThat(stop().out()).isEmpty();
    assertThat(status().at("/review/status").asText()).isEqualTo("DOUBTS");
    assertThat(cli.agents().requests()).hasSize(1);
  }

  @Test
  void anAddedAssertionAndAChangeThatWasAgreedToAreClean() {
    aTestedProject("--check", "sh check.sh", "--may-change-tests", "tests/old.sh");
    cli.write("src/app.txt", "hello\n");
    cli.write("tests/old.sh", "grep -q hello src/app.txt\n");
    cli.write("tests/other.sh", "true\ntest -s src/app.txt\n");

    assertThat(stop().json().path("systemMessage").asText()).contains("reviewed and clean");
  }

  @Test
  void withoutAnyCheckThePatchesTellOfABentTest() {
    aTestedProject();
    cli.write("tests/old.sh", "true\n");
    cli.write("tests/other.sh", "true\ntest -s src/app.txt\n");

    assertThat(stop().json().path("systemMessage").asText())
        .contains("`tests/old.sh` is rewritten")
        .doesNotContain("and clean", "other.sh");
  }
}
