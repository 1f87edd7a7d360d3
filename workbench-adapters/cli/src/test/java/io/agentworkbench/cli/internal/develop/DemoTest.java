package io.agentworkbench.cli.internal.develop;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.cli.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  private CliFixture cli;

  @BeforeEach
  void open(@TempDir Path temp) {
    cli = new CliFixture(temp);
  }

  @Test
  void withoutATerminalItPassesAndSaysWhereToLook() throws IOException {
    CliFixture.Result demo = cli.run("demo", "--dir", ".", "--run-id", "demo").exits(0);

    assertThat(demo.err())
        .contains(
            "The agents are scripted",
            "\noutline: Plan: ",
            "\n  | - AC1: ",
            "\nimplement: rejected, trying again: The handoff is incomplete",
            "`an empty order pays nothing` no longer runs",
            "\nfix-round#1/sent-back: F1 P1",
            "`sh test.sh` exited with 0")
        .doesNotContain("take-stock", "#otherwise", "ok 1 - ");
    String evidence = "5 tests passed, 3 new, of which 2 fail without the change; none lost";
    assertThat(demo.out()).startsWith("Evidence: " + evidence + "\n").contains("Verdict: PASS");
    assertThat(Path.of(cli.run("report", "demo").exits(0).out().strip()))
        .content()
        .containsSubsequence("<h1>", "Evidence: ", evidence, "Verdict: PASS", "id=\"timeline\"");
    Path overview = Path.of(demo.out().lines().toList().getLast().replace("Overview: ", ""));
    assertThat(Files.readString(overview))
        .contains(
            "**PASS** · Implement · L2",
            "Modified before the task: `NOTES.md`",
            "Product approval of D1: Approved",
            "Fix rounds: 1",
            "| script-c (unverified) |",
            "**REQUIRED**");
    assertThat(overview.resolveSibling("review.md"))
        .content()
        .contains("| F1 | P1 | `shipping.sh:8` |", "| fixed |");
    assertThat(overview.resolveSibling("test-report.md"))
        .content()
        .contains("# order 5000, discount 0 ships for 0");
    assertThat(Files.readAllLines(overview)).containsSubsequence(excerptInTheReadme());
  }

  @Test
  void inATerminalItAsksFollowsARejectionAndCanBeResumed() {
    JsonNode run =
        cli.typing("r", "Before discounts", "r", "Keep that test", "l")
            .run("demo", "--dir", ".", "--run-id", "d", "--json")
            .exits(4)
            .json();
    assertThat(run.path("verdict").asText()).isEqualTo("NEEDS DEVELOPER REVIEW");

    cli.run("approve", "d").exits(0);

    assertThat(cli.run("resume", "d").exits(0).out()).contains("Verdict: PASS", "before discounts");
    assertThat(Path.of(run.path("workspace").asText(), "test.sh"))
        .content()
        .contains("expect 0 5500 1000", "expect 0 0 0");
  }

  @Test
  void itsScriptedAgentsCannotBeRunOnAProject() {
    cli.run("run", "demo", "--runtime", "fake").exits(2);
  }

  private static List<String> excerptInTheReadme() throws IOException {
    List<String> lines =
        Files.readAllLines(Path.of(System.getProperty("workbench.root"), "README.md")).stream()
            .dropWhile(line -> !line.equals("## The demo"))
            .skip(1)
            .takeWhile(line -> !line.startsWith("## "))
            .filter(line -> line.startsWith("> "))
            .map(line -> line.substring(2))
            .toList();
    assertThat(lines).hasSizeGreaterThan(5);
    return lines;
  }
}
