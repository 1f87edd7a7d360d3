package io.agentworkbench.cli.internal.everyday;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.templates.config.ProjectConfig;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EverydayCommandTest {
  private CliFixture cli;

  @BeforeEach
  void checkOut(@TempDir Path temp) {
    cli = new CliFixture(temp);
    cli.write("app.txt", "old\n");
    cli.write("test.sh", "true\n");
    cli.write(ProjectConfig.PATH, "checks: [sh test.sh]\neveryday: {notesFolder: notes}\n");
    cli.gitRepository();
  }

  @ParameterizedTest
  @ValueSource(strings = {"feature-development", "bug-fix", "plan-and-research", "session-archive"})
  void isListedAndCanBeWalkedThroughWithoutWriting(String name) {
    assertThat(cli.run("run").exits(0).out()).containsPattern("(?m)^" + name + " +\\w+");
    assertThat(cli.run("run", name, "--goal", "Greet", "--dry-run").exits(0).out())
        .contains("verifies nothing");
    assertThat(cli.dir().resolve("notes")).doesNotExist();
  }

  @Test
  void aBugIsFixedByAnyProgramAndTheNextPlaybookReadsOfIt() {
    String agent =
        cli.program(
            "agent",
            """
            request=$(cat)
            case $(printf %s "$request" | grep -o '"step": *"[^"]*"' | head -1) in
            *diagnose*) echo '{"output": {"title": "Greet", "symptom": "Old", "expected": "Hello", "cause": "Stale",
              "reproduction": "cat", "fix": "Reword", "testFiles": ["test.sh"], "shownByFailingCheck": false}}' ;;
            *write-test*) echo 'grep -q hello app.txt' >test.sh; echo '{"text": "Red."}' ;;
            *review*) echo '{"output": {"summary": "Fine.", "filesReviewed": ["app.txt", "test.sh"], "findings": []}}' ;;
            *fix*) echo hello >app.txt; echo '{"text": "Green."}' ;;
            *take-stock*) printf %s "$request" | grep -q 'Fixed: Greet' && echo '{"output": {"summary": "Greeted.", "boxes": [],
              "findings": [], "newBugs": [], "otherWork": [], "risks": ["Tone"], "nextStage": "Ship", "commitMessage": "Greet"}}' ;;
            esac
            """);

    assertThat(cli.run("run", "bug-fix", "--goal", "It says old", "--exec", agent).exits(0).out())
        .contains("failed first and passes now", "app.txt");
    assertThat(cli.run("run", "session-archive", "--exec", agent).exits(0).out())
        .contains("Next: Ship", "Nothing was committed.");
  }

  @Test
  void aStageIsSkippedOnlyOnAPersonsReason() {
    assertThat(cli.run("run", "feature-development", "--dry-run").exits(2).err())
        .contains("--goal");
    assertThat(skipDesign("false").exits(2).err()).contains("your reason in words");
    skipDesign("\"One line\"").exits(0);
    cli.variable(CallContext.CALL_VARIABLE, "a-call");
    String waiver = "{\"goal\": \"Greet\", \"skipDesign\": \"One line\"}";
    assertThat(
            cli.run("run", "feature-development", "--runtime", "fake", "--input", waiver)
                .exits(2)
                .err())
        .contains("Only a person");
  }

  private CliFixture.Result skipDesign(String json) {
    return cli.run(
        "run",
        "feature-development",
        "--goal",
        "x",
        "--dry-run",
        "--input",
        "{\"skipDesign\": " + json + "}");
  }
}
