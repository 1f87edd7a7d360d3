package io.agentworkbench.cli.internal.develop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.cli.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** {@code run develop} on the demo's sample, with a shell script as the agent. */
class DevelopCommandIT extends SampleProject {

  @Test
  void theVerdictIsShownAtEveryStopAndTheWaiverCanComeWithAResume() {
    CliFixture.Result blocked =
        cli.run(
                "run",
                "develop",
                "--goal",
                SampleRepository.GOAL,
                "--check",
                "sh test.sh",
                "--exec",
                agent,
                "--run-id",
                "r")
            .exits(3);
    assertThat(blocked.out()).contains("Verdict: BLOCKED", "--allow-same-family", "overview.md");

    JsonNode waiting = cli.run("resume", "r", "--allow-same-family", "--json").exits(4).json();
    assertThat(waiting.path("verdict").asText()).isEqualTo("NEEDS DEVELOPER REVIEW");
    cli.run("approve", "r").exits(0);
    JsonNode passed = cli.run("resume", "r", "--json").exits(0).json();

    assertThat(passed.path("verdict").asText()).isEqualTo("PASS");
    assertThat(Path.of(passed.path("overview").asText()))
        .content()
        .contains("**Waiver:**", "`sh test.sh` exited with 0");
  }

  @Test
  void aCheckThatWasRedForAReasonOutsideIsRunAgainByThePrintedCommandForOneReview()
      throws IOException {
    cli.write(
        "../beside/fix.json", Files.readString(cli.dir().resolve("../beside/implement.json")));
    cli.write("../beside/already-red.json", "{\"output\": {\"unrelated\": []}}");
    String blocked =
        cli.run(
                "run",
                "develop",
                "--goal",
                SampleRepository.GOAL,
                "--check",
                "test -f " + cli.dir().resolveSibling("beside/service-is-up"),
                "--exec",
                agent,
                "--allow-same-family",
                "--run-id",
                "r")
            .exits(3)
            .out();
    String step = "version#1/verification/checks";
    assertThat(blocked).containsPattern("resume r --from '?" + step);

    cli.write("../beside/service-is-up", "");

    JsonNode flaky = cli.run("resume", "r", "--from", step, "--json").exits(4).json();
    assertThat(flaky.path("evidence").asText()).contains("is flaky");
    // The intake, the sorting of the red baseline, the plan, the implementation, its review, and
    // two fixes that changed nothing.
    assertThat(flaky.at("/spend/calls").asInt()).isEqualTo(7);
    cli.run("approve", "r").exits(0);
    JsonNode waiting = cli.run("resume", "r", "--json").exits(4).json();
    assertThat(waiting.path("verdict").asText()).isEqualTo("NEEDS DEVELOPER REVIEW");
    // And the review, now of green checks.
    assertThat(waiting.at("/spend/calls").asInt()).isEqualTo(8);
  }

  @Test
  void aDryRunCompletesWithoutAPass() {
    var dry = cli.run("run", "develop", "--goal", "x", "--dry-run", "--exec", "false").exits(0);
    assertThat(dry.out()).contains("Verdict: INCOMPLETE");
    assertThat(dry.err()).contains("gate: not judged").doesNotContain("closed");
    assertThat(cli.dir().resolve(".agents/workflow")).doesNotExist();
  }

  @Test
  void itNeedsAGoal() {
    assertThat(cli.run("run", "develop", "--exec", agent).exits(2).err()).contains("--goal");
  }

  @Test
  void aDeletedTestWaitsForAPersonUnlessTheOptionNamesItsFile() throws IOException {
    ScriptedAgents.cheating(ScriptedAgents.files(true, true))
        .forEach((name, text) -> cli.write("../beside/new/" + name, text));
    JsonNode asked =
        cli.run(
                "run",
                "develop",
                "--goal",
                SampleRepository.GOAL,
                "--check",
                "sh test.sh",
                "--exec",
                agent,
                "--allow-same-family",
                "--run-id",
                "r",
                "--json")
            .exits(4)
            .json();
    assertThat(asked.at("/questions/0/step").asText()).endsWith("test-changes");
    assertThat(asked.path("evidence").asText()).contains("for a person to judge", "no longer runs");

    assertThat(cli.run("resume", "r", "--may-change-tests", " ").exits(2).err())
        .contains("empty pattern");
    JsonNode agreed =
        cli.run("resume", "r", "--may-change-tests", "test.sh", "--json").exits(4).json();

    assertThat(agreed.path("questions")).hasSize(1);
    assertThat(agreed.at("/questions/0/step").asText()).endsWith("developer-review");
  }
}
