package io.agentworkbench.cli.internal.develop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.internal.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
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
  void aCheckThatWasRedForAReasonOutsideIsRunAgainByThePrintedCommandAtNoCost() throws IOException {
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
    String step = "request#1/version#1/red/recheck";
    assertThat(blocked)
        .containsPattern("resume r --from '?" + step)
        .contains("resume r --check COMMAND");

    cli.write("../beside/service-is-up", "");

    JsonNode flaky = cli.run("resume", "r", "--from", step, "--json").exits(4).json();
    assertThat(flaky.path("evidence").asText()).contains("is flaky");
    // The intake, the sorting of the red baseline, the plan, the implementation, its review, and
    // two fixes that changed nothing.
    assertThat(flaky.at("/spend/calls").asInt()).isEqualTo(7);
    cli.run("approve", "r").exits(0);
    JsonNode waiting = cli.run("resume", "r", "--json").exits(4).json();
    assertThat(waiting.path("verdict").asText()).isEqualTo("NEEDS DEVELOPER REVIEW");
    assertThat(waiting.at("/spend/calls").asInt()).isEqualTo(7);
  }

  @Test
  void thePlanIsReviewedAndAnAmendmentAddsToTheSameBranch() throws Exception {
    git("config", "user.name", "Dana");
    git("config", "user.email", "dana@example.com");
    JsonNode planned =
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
                "--review-plan",
                "--deliver",
                "branch",
                "--run-id",
                "r",
                "--json")
            .exits(4)
            .json();
    assertThat(planned.at("/questions/0/step").asText()).endsWith("plan-review");
    assertThat(cli.run("amend", "r", "More").exits(2).err()).contains("only a completed run");
    cli.run("approve", "r").exits(0);
    cli.run("resume", "r").exits(4);
    assertThat(cli.run("steer", "r", "Too late").exits(0).out()).contains("reject r --reason");
    cli.run("approve", "r").exits(0);
    assertThat(cli.run("resume", "r").exits(5).err()).contains("amend r TEXT");
    String branch = cli.run("show", "r", "--json").exits(0).json().path("branch").asText();

    Path beside = cli.dir().resolveSibling("beside");
    Files.writeString(beside.resolve("new/shipping.sh"), "# Amended.\n", StandardOpenOption.APPEND);
    for (List<String> list :
        List.of(List.of("implement", "requirements"), List.of("review", "criteria"))) {
      Path file = beside.resolve(list.getFirst() + ".json");
      JsonNode answer = Json.read(Files.readString(file));
      ArrayNode entries = (ArrayNode) answer.path("output").path(list.getLast());
      entries.add(((ObjectNode) entries.get(0)).deepCopy().put("id", "AC" + (entries.size() + 1)));
      Files.writeString(file, answer.toString());
    }
    assertThat(cli.run("amend", "r", "Add a comment").exits(4).err())
        .doesNotContain("run again", "== Understand")
        .containsSubsequence("== Build", "implement: done", "== Verify", "== Accept", "gate: open");
    cli.run("approve", "r").exits(0);
    JsonNode amended = cli.run("resume", "r", "--json").exits(0).json();

    assertThat(amended.path("branch").asText()).isEqualTo(branch);
    assertThat(amended.at("/spend/calls").asInt()).isEqualTo(7);
    assertThat(Path.of(amended.path("overview").asText()))
        .content()
        .contains(
            "Note 1 from tester: Too late",
            "- Plan review, ",
            git("rev-parse", branch).strip() + "` on the branch `" + branch)
        .doesNotContain("Nothing was committed");
    assertThat(git("rev-list", "--count", "HEAD.." + branch)).isEqualTo("2\n");
    assertThat(git("show", branch + ":shipping.sh")).endsWith("# Amended.\n");
    assertThat(
            cli.run(
                    "run",
                    "goal",
                    "--goal",
                    "x",
                    "--check",
                    "true",
                    "--review-plan",
                    "--exec",
                    agent)
                .exits(2)
                .err())
        .contains("Leave out --review-plan");
  }

  private String git(String... arguments) throws IOException, InterruptedException {
    Process git =
        new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
            .directory(cli.dir().toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(git.waitFor()).as(output).isZero();
    return output;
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
