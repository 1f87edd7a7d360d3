package io.agentworkbench.engine.behaviour;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Action;
import io.agentworkbench.CommandResult;
import io.agentworkbench.Critic;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.agent.Role;
import io.agentworkbench.agent.Route;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Capability;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real commands print, and where it goes. */
public class CommandTest extends Behaviour {
  private static final String TOKEN = "tok-4f9a1c77b2";

  @TempDir Path workspace;

  @Test
  void longOutputIsWholeAsAValueAndShortenedForThoseWhoReadIt() {
    fake.onAny().answer("seen");
    RunResult<JsonNode> waiting =
        run(
            flow -> {
              Ref<CommandResult> scan =
                  flow.check(
                      "scan",
                      "sh",
                      "-c",
                      "echo careful >&2; seq 1500000; echo BROKEN; seq 1500000");
              flow.gate("whole")
                  .require(
                      "found",
                      scan,
                      result ->
                          result.stdout().contains("BROKEN")
                              && result.output().contains("BROKEN")
                              && result.stdout().length() > 21_000_000
                              && result.stderr().equals("careful\n"));
              flow.agent("result").prompt("Explain.").with("scan", scan.map(List::of));
              flow.agent("stream").prompt("Explain.").with("log", scan.map(CommandResult::stdout));
              flow.agent("sentence").prompt(scan.map(result -> "Explain " + result.output()));
              flow.approval("ship").showing("scan", scan);
              return Ref.of(true);
            });
    assertThat(waiting.status()).as("%s", failures(waiting)).isEqualTo(RunStatus.WAITING);
    assertThat(
            Stream.concat(
                    fake.requests().stream().map(AgentRequest::prompt),
                    Stream.of(
                        waiting.questions().getFirst().shown().toString(),
                        waiting.gates().toString()))
                .map(text -> text.length() < 400_000 && text.contains("characters left out")))
        .containsExactly(true, true, true, true, true);
  }

  @Test
  void aLongValueThatNoCommandPrintedStaysWhole() {
    String book = "A page.\n".repeat(50_000);
    fake.onAny().answerWith(request -> "" + request.prompt().contains(book));
    assertThat(
            run(flow -> {
                  flow.command("noise", "seq", "100000");
                  return flow.agent("read").prompt("Read.").with("book", Ref.of(book));
                })
                .output())
        .isEqualTo(json("true"));
  }

  @Test
  void endlessOutputFailsTheStep() {
    RunResult<JsonNode> result =
        run(flow -> flow.check("flood", "cat", "/dev/zero").map(CommandResult::succeeded));
    assertThat(failures(result)).containsExactly("flood COMMAND");
    assertThat(result.failures().getFirst().message()).contains("more than 64 MiB");
  }

  @Test
  void secretsReachNeitherTheJournalNorAPrompt() throws IOException {
    Files.createDirectories(workspace.resolve("apps/web"));
    Files.writeString(
        workspace.resolve("apps/web/.env.local"), "SERVICE=" + TOKEN + "\nPORT=3000\nDEBUG=true\n");
    Files.writeString(
        workspace.resolve("print"),
        """
        . apps/web/.env.local
        printf %s "${SERVICE%????????}"; echo between >&2; sleep 0.05; echo "${SERVICE#??????} on $PORT is $DEBUG"
        printf '%0995d%s%09000d\\n' 0 "$SERVICE" 0 >&2
        """);
    builder.workspace(workspace);
    fake.onAny().answer("done");
    Action<String, String> action =
        Action.of(
            "act",
            String.class,
            String.class,
            (in, context) -> context.execute(List.of("sh", "print")).stdout());
    RunResult<JsonNode> result =
        run(
            flow -> {
              Ref<CommandResult> printed = flow.command("command", "sh", "print");
              flow.command(
                  "makes", "sh", "-c", "echo NEW_KEY=tok-4$((1000*1000)) > .env; cat .env");
              Ref<String> executed = flow.task("task", action, Ref.of(""));
              flow.attempt(
                  "try",
                  f ->
                      f.agent("write")
                          .prompt("Write.")
                          .with("printed", printed)
                          .critic(Critic.command("sh", "-c", "sh print; exit 1")));
              return executed;
            });
    assertThat(result.output()).isEqualTo(json("[SERVICE] on 3000 is true\n"));
    assertThat(fake.requests().getLast().prompt()).contains("[SERVICE]").doesNotContain("tok-4");
    assertThat(backend.events(result.runId()).toString().replace("tok-4$((", ""))
        .contains("NEW_KEY=[NEW_KEY]")
        .doesNotContain("tok-4");
  }

  @Test
  void anAgentThatQuotesASecretInItsAnswerDoesNotLeakIt() throws IOException {
    record Found(List<String> lines) {}
    Files.writeString(workspace.resolve(".env"), "SERVICE=" + TOKEN + "\n");
    builder.workspace(workspace);
    AgentRuntime reader =
        new AgentRuntime() {
          @Override
          public String name() {
            return "reader";
          }

          @Override
          public Set<Capability> capabilities() {
            return EnumSet.allOf(Capability.class);
          }

          @Override
          public AgentResult call(AgentRequest request, AgentContext context) {
            try {
              Process cat =
                  context.launch(new ProcessBuilder("cat", ".env").directory(workspace.toFile()));
              Found found = new Found(cat.inputReader(StandardCharsets.UTF_8).lines().toList());
              return AgentResult.builder()
                  .text(found.toString())
                  .output(Shape.toJson(found))
                  .build();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    builder.runtime(reader);
    RunResult<JsonNode> result =
        run(
            flow ->
                flow.agent("look", Found.class)
                    .role(Role.named("looker").addRoutes(Route.to("reader")).build())
                    .prompt("Look."));
    assertThat(result.output().at("/lines/0").asText()).isEqualTo("SERVICE=[SERVICE]");
    assertThat(backend.events(result.runId()).toString()).doesNotContain("tok-4");
  }

  @Test
  void whatAnActionLaunchesWithASecretCannotReportIt() {
    Action<String, String> action =
        Action.of(
            "act",
            String.class,
            String.class,
            (in, context) -> {
              ProcessBuilder process = new ProcessBuilder("true");
              process.environment().put("DEPLOY_TOKEN", TOKEN);
              context.launch(process).waitFor();
              context.activity("using " + TOKEN);
              context.stderr("bad " + TOKEN.substring(0, 7));
              context.stderr(TOKEN.substring(7));
              throw new IOException("refused " + TOKEN);
            });
    RunResult<JsonNode> result = run(flow -> flow.task("task", action, Ref.of("")));
    assertThat(backend.events(result.runId()).toString())
        .contains("using [DEPLOY_TOKEN]", "bad [DEPLOY_TOKEN]", "refused [DEPLOY_TOKEN]")
        .doesNotContain("tok-4");
  }

  @Test
  void checksAndNothingElseRunWithCiSet() {
    List<String> print = List.of("sh", "-c", "printf %s \"$CI\"");
    // The build's own CI variable must not decide the test.
    builder.commands(
        (arguments, folder, context) -> {
          ProcessBuilder process = new ProcessBuilder(arguments);
          process.environment().put("CI", "no");
          Process started = context.launch(process);
          String output = new String(started.getInputStream().readAllBytes(), UTF_8);
          return new CommandResult(arguments, started.waitFor(), output);
        });
    fake.onAny().answer("done");
    Action<String, String> action =
        Action.of(
            "act",
            String.class,
            String.class,
            (in, context) -> context.execute(print).stdout() + "," + context.check(print).stdout());
    assertThat(
            run(flow -> {
                  flow.agent("write")
                      .prompt("Write.")
                      .critic(Critic.command("sh", "-c", "test $CI = true"));
                  return flow.check("check", Ref.of(print))
                      .zip(
                          flow.command("command", Ref.of(print)),
                          (check, command) -> check.stdout() + " " + command.stdout())
                      .zip(flow.task("task", action, Ref.of("")), (all, task) -> all + " " + task)
                      .zip(
                          flow.task("examines", action, Ref.of("")).check(),
                          (all, task) -> all + " " + task);
                })
                .output())
        .isEqualTo(json("true no no,true true,true"));
  }
}
