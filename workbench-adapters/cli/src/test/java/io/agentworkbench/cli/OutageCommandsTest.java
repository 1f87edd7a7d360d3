package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Outcome;
import io.agentworkbench.Script;
import io.agentworkbench.Shape;
import io.agentworkbench.Workflow;
import io.agentworkbench.javascript.Scripts;
import io.agentworkbench.spi.AgentException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutageCommandsTest {
  private static final String META =
      "export const meta = {name: 'review', description: 'Reviews'}\n";
  private static final String REVIEW =
      META
          + "return (await parallel(['a', 'b'].map(it => () => agent('Review ' + it)))).filter(Boolean)";

  private final CliFixture cli;

  OutageCommandsTest(@TempDir Path folder) {
    cli = new CliFixture(folder);
  }

  private CliFixture.Result run(String file, String... options) {
    return cli.run(
        Stream.concat(
                Stream.of("run", file, "--run-id", "r", "--runtime", "fake", "--json"),
                Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void aScriptDoesNotSeeAnOutageAsNullAndIsResumedAfterIt() {
    cli.write("a.js", REVIEW);
    cli.agents().onPrompt("Review a").answer("fine");
    cli.agents().onAny().rateLimited(Duration.ofHours(2)).answer("bug");
    CliFixture.Result stopped = run("a.js").exits(1);
    assertThat(Instant.parse(stopped.json().path("resumeAt").asText()))
        .isAfter(Instant.now().plusSeconds(3_600));
    assertThat(stopped.err()).contains("To go on, from ", "--wait-for-limits");
    assertThat(cli.run("resume", "r", "--json").exits(0).json().path("output"))
        .hasToString("[\"fine\",\"bug\"]");
  }

  @Test
  void aScriptThatGotNullForAFailureHasAnExitCodeOfItsOwn() {
    cli.write("a.js", REVIEW);
    cli.agents().onPrompt("Review a").answer("fine");
    cli.agents().onAny().fail("It crashed.").answer("bug");
    JsonNode half = run("a.js").exits(5).json();
    assertThat(half.path("output")).hasToString("[\"fine\"]");
    assertThat(half.path("unhandledFailures").findValuesAsText("message"))
        .containsExactly("It crashed.");
    cli.run("resume", "r").exits(5);
    cli.run("resume", "r", "--retry-failed").exits(0);
  }

  @Test
  void soHasOneWhoseStageThrew() {
    cli.write("a.js", META + "return pipeline([1], it => it.no.such.field)");
    run("a.js").exits(5);
  }

  @Test
  void aFailureThatAnAttemptHandlesLeavesTheExitCodeAtZeroAlsoBelowAScript() {
    cli.define(
        Workflow.define(
            "careful",
            String.class,
            String.class,
            (flow, in) ->
                flow.attempt("try", f -> f.agent("work").prompt("Work."))
                    .map(outcome -> outcome.value().orElse("none"))));
    cli.write("a.js", META + "return workflow('careful', 'x')");
    cli.agents().onAny().fail("It crashed.");
    assertThat(run("a.js").exits(0).json().path("failures")).hasSize(1);
  }

  @Test
  void anAttemptHandlesAScriptThatFailsButNotTheNullsOfOneThatEnds() {
    cli.agents().onAny().fail("It crashed.");
    Map.of("throw new Error('no review')", 0, "return []", 5)
        .forEach(
            (end, exit) -> {
              Script<JsonNode, JsonNode> script =
                  Scripts.builder()
                      .home(cli.home())
                      .build()
                      .parse("a.js", META + "await agent('Review.')\n" + end)
                      .script();
              cli.define(
                  Workflow.define(
                      "around",
                      Shape.json(),
                      Shape.of(Boolean.class),
                      (flow, in) ->
                          flow.attempt("try", f -> f.script("script", script, in))
                              .map(Outcome::succeeded)));
              cli.run("run", "around", "--input", "{}", "--runtime", "fake").exits(exit);
            });
  }

  @Test
  void mayFailLeavesTheExitCodeAtZeroAndCoversNoOutage() {
    cli.write(".agents/workbench.yaml", "limits:\n  maxWait: 0\n");
    cli.write(
        "a.yaml",
        "name: a\nsteps:\n  - agent: Review.\n  - {command: [sh, -c, exit 1], mayFail: true}\n");
    cli.agents().onAny().fail(AgentException.Kind.TRANSIENT, "Overloaded.").answer("fine");
    assertThat(run("a.yaml").exits(1).json().at("/failures/0/kind").asText()).isEqualTo("OUTAGE");
    cli.run("resume", "r").exits(0);
  }

  @Test
  void theOptionWaitsForALimitBeyondTheLongestWaitAndCanBeUndone() {
    cli.write("a.js", META + "return agent('Review.')");
    cli.agents()
        .onAny()
        .rateLimited(Duration.ofMillis(1_001))
        .fail(AgentException.Kind.FATAL, "Bad key.")
        .rateLimited(Duration.ofHours(2));
    assertThat(run("a.js", "--max-wait", "0", "--wait-for-limits").exits(1).out())
        .contains("Bad key.");
    assertThat(cli.run("resume", "r", "--wait-for-limits=false").exits(1).err())
        .contains("To go on, from");
    assertThat(cli.run("resume", "r", "--max-wait", "soon").exits(2).err())
        .contains("--max-wait takes a time");
  }
}
