package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SteerCommandTest {
  private static final String NOTE = "Use <b>tabs</b> \033[2J 制表符";

  @TempDir Path temp;
  private CliFixture cli;

  @BeforeEach
  void define() {
    cli =
        new CliFixture(temp)
            .define(
                Workflow.define(
                    "change",
                    String.class,
                    String.class,
                    (flow, goal) -> {
                      Ref<String> work = flow.agent("work").prompt("Work.");
                      flow.approval("go");
                      return work;
                    }));
    cli.agents().onPrompt("tabs").answer("Tabs.");
  }

  @Test
  void aNoteReachesTheAgentOfAnotherCommandAndIsShownAsText() throws Exception {
    CountDownLatch atWork = new CountDownLatch(1);
    cli.agents()
        .onAny()
        .answerWith(
            request -> {
              atWork.countDown();
              return new LinkedBlockingQueue<String>().take();
            });
    var run = cli.start("run", "change", "--goal", "x", "--runtime", "fake", "--run-id", "r");
    atWork.await();

    assertThat(cli.run("steer", "r", NOTE).exits(0).out()).startsWith("Note 1 is recorded.");

    assertThat(run.get().exits(4).err())
        .contains("Note 1 from tester: Use <b>tabs</b>")
        .containsSubsequence("Approval", "steering notes:\n  | - Use <b>tabs</b>")
        .doesNotContain("\033");
    assertThat(cli.run("show", "r").out())
        .contains("1 from tester, seen by work:")
        .doesNotContain("\033");
    assertThat(cli.run("show", "r", "--json").json().at("/notes/0/text").asText()).isEqualTo(NOTE);
    Path page = temp.resolve("r.html");
    cli.run("report", "r", "--out", page.toString()).exits(0);
    assertThat(page)
        .content()
        .contains("id=\"notes\"", "Use &lt;b&gt;tabs")
        .doesNotContain("<b>tabs");
  }

  @Test
  void aNoteThatNoAgentSawIsNoSuccessAndTheAdviceMendsThat() {
    cli.agents().onAny().answer("Spaces.");
    cli.run("run", "change", "--goal", "x", "--runtime", "fake", "--run-id", "r").exits(4);

    assertThat(cli.run("resume", "r", "--note", NOTE).exits(4).err())
        .contains("No agent has answered with note 1 yet");
    cli.run("approve", "r").exits(0);
    assertThat(cli.run("resume", "r").exits(5).err())
        .contains("with failures", "no agent saw note 1", "--from STEP");
    assertThat(cli.run("steer", "r", "More.").exits(2).err())
        .contains("has completed", "resume r --note TEXT");

    assertThat(cli.typing("a").run("resume", "r", "--from", "work").exits(0).out())
        .isEqualTo("Tabs.\n");
  }
}
