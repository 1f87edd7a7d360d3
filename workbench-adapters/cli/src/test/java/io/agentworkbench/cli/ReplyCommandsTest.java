package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.agentworkbench.Ref;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.spi.CallContext;
import io.agentworkbench.spi.QuestionHandler;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplyCommandsTest {
  private CliFixture cli;

  @BeforeEach
  void project(@TempDir Path temp) {
    cli = new CliFixture(temp).define(Samples.approval()).define(Samples.ask(String.class));
    cli.write(".agents/workbench.yaml", "runtime: fake");
  }

  @Test
  void inAPipeTheRunRestsAndNamesTheCommandThatAnswers() {
    CliFixture.Result waiting =
        cli.stdin("not a reply\n")
            .run("run", "ask", "--goal", "x", "--run-id", "r", "--json")
            .exits(4);
    assertThat(waiting.err()).contains("主题是什么？", "workbench answer r TEXT --state " + cli.state());
    assertThat(waiting.json().at("/questions/0/text").asText()).isEqualTo("主题是什么？");

    assertThat(cli.run("answer", "r", "42").exits(0).out()).contains("workbench resume r");
    assertThat(cli.run("answer", "r", "43").exits(2).err())
        .contains("already has a reply from tester");

    assertThat(cli.run("resume", "r", "--json").exits(0).json().path("output"))
        .isEqualTo(TextNode.valueOf("42"));
  }

  @Test
  void aTypedReplyIsCheckedAndTheQuestionStaysOpenUntilOneFits() {
    cli.define(Samples.ask(Boolean.class));
    start("ask").exits(4);

    cli.run("answer", "r", "perhaps").exits(2);
    cli.run("answer", "r", "Yes").exits(0);

    assertThat(cli.run("resume", "r").exits(0).out()).isEqualTo("true\n");
  }

  @ParameterizedTest
  @CsvSource({
    "approve r, APPROVED",
    "reject r --reason smaller, CHANGES_WANTED smaller",
    "reject r --clarify --reason why, CLARIFICATION_WANTED why"
  })
  void anApprovalTakesThreeKindsOfReply(String line, String reply) {
    assertThat(start("sign").exits(4).err())
        .contains(line.replaceAll("--reason .*", "--reason TEXT"));

    cli.run(line.split(" ")).exits(0);

    assertThat(cli.run("resume", "r").exits(0).out()).isEqualToIgnoringWhitespace(reply);
  }

  @ParameterizedTest
  @CsvSource({"approve r", "reject r --reason no", "answer r yes"})
  void anAgentOfARunCannotReply(String line) {
    start("sign").exits(4);

    CliFixture.Result refused = cli.variable(CallContext.CALL_VARIABLE, "1").run(line.split(" "));

    assertThat(refused.exits(2).err()).contains("Only a person");
    cli.typing("a").run("resume", "r").exits(2);
    assertThat(cli.run("show", "r", "--json").json().path("questions")).hasSize(1);
  }

  @Test
  void theSuggestedCommandCannotApproveALaterQuestion() {
    cli.define(
        Samples.text(
            "twice",
            (flow, goal) -> {
              flow.approval("draft");
              flow.approval("publish");
              return goal;
            }));
    String[] suggested =
        start("twice")
            .exits(4)
            .err()
            .replaceAll("(?s).*workbench (approve [^\n]*).*", "$1")
            .split(" ");
    cli.run(suggested).exits(0);
    cli.run("resume", "r").exits(4);

    assertThat(cli.run(suggested).exits(2).err()).contains("already has a reply", "publish");
  }

  @Test
  void aReplyThatLooksLikeAnOptionGoesAfterTwoHyphens() {
    start("ask").exits(4);

    assertThat(cli.run("answer", "r", "- cats").exits(2).err()).contains("after --");
    cli.run("answer", "r", "--", "- cats").exits(0);

    assertThat(cli.run("resume", "r").exits(0).out()).isEqualTo("- cats\n");
  }

  @Test
  void wordsDoNotApprove() {
    start("sign").exits(4);

    assertThat(cli.run("answer", "r", "approved").exits(2).err()).contains("approve or reject");
  }

  @Test
  void oneOfSeveralQuestionsMustBePicked() {
    cli.define(
        Samples.text(
            "both",
            (flow, goal) ->
                flow.pipeline(
                        "each",
                        Ref.of(List.of("a", "b")),
                        (item, name) -> item.ask("name", "Name?"))
                    .map(Object::toString)));
    JsonNode questions =
        cli.run("run", "both", "--goal", "x", "--run-id", "r", "--json")
            .exits(4)
            .json()
            .path("questions");

    assertThat(cli.run("answer", "r", "x").exits(2).err())
        .contains("--question", questions.at("/1/id").asText());
    cli.run("answer", "r", "x", "--question", "nope").exits(2);
    cli.run("answer", "r", "same", "--question", questions.at("/1/id").asText()).exits(0);
    cli.run("answer", "r", "same").exits(0);

    assertThat(cli.run("resume", "r").exits(0).out()).isEqualTo("[same, same]\n");
  }

  @Test
  void aTerminalIsAskedInPlaceAndEnterAloneApprovesNothing() {
    cli.typing("", "sure", "r", "更小一点");

    CliFixture.Result result = start("sign").exits(0);

    assertThat(result.err())
        .containsSubsequence("| the goal", "Ship it?", "[a]pprove", "Type a, r, c or l.");
    assertThat(result.out()).isEqualTo("CHANGES_WANTED 更小一点\n");
  }

  @Test
  void aTerminalIsAskedAgainUntilTheReplyFits() {
    cli.define(Samples.ask(Integer.class)).typing("many", "7");

    assertThat(start("ask").exits(0).out()).isEqualTo("7\n");
  }

  @Test
  void theEndOfInputLeavesTheQuestionOpenForTheNextResume() {
    cli.typing();
    start("sign").exits(4);

    assertThat(cli.typing("a").run("resume", "r").exits(0).out()).startsWith("APPROVED");
  }

  @Test
  void aReplyFromElsewhereReachesARunThatIsAskingInPlace() throws Exception {
    CountDownLatch asking = new CountDownLatch(1);
    QuestionHandler nobodyTypes =
        question -> {
          asking.countDown();
          new CountDownLatch(1).await();
          return Optional.empty();
        };
    try (Workbench host =
        Workbench.builder().store(RunStores.journal(cli.state())).questions(nobodyTypes).build()) {
      RunHandle<String> run =
          host.start(Samples.ask(String.class), "x", RunOptions.defaults().withId("r"));
      asking.await();

      assertThat(cli.run("answer", "r", "cats").exits(0).out()).contains("The run goes on.");
      assertThat(run.await().output()).isEqualTo("cats");
    }
  }

  private CliFixture.Result start(String workflow) {
    return cli.run("run", workflow, "--goal", "the goal", "--run-id", "r");
  }
}
