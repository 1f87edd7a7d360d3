package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Reply;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What agents are sent. */
class PromptsIT extends SceneTest {
  private static final String SHORT =
      "walkthrough: {callChain: a, abstractions: '', tradeOffs: '', whereToExtend: '', whereToDebug: ''}";

  @Test
  void withoutSessionsNoRequestHoldsABlockTwice() {
    String found = "findings: [" + Scene.P1 + "]";
    scene.runtime(
        new FakeAgentRuntime(
            "fake",
            EnumSet.complementOf(
                EnumSet.of(Capability.SKILLS, Capability.SESSIONS, Capability.SCHEMA))));
    scene.says("review", found, found, "{}").run();
    scene.amend("Shout it");

    scene.is(Verdict.PASS);
    for (AgentRequest request :
        List.of(scene.requests("fix").getLast(), scene.requests("implement").getLast())) {
      assertThat(request.prompt())
          .containsOnlyOnce("### Acceptance Criteria")
          .containsOnlyOnce("## How this workflow works")
          .containsOnlyOnce("## Your handoff")
          .containsOnlyOnce("satisfies this JSON Schema")
          .containsOnlyOnce("There are only two such rounds");
    }
  }

  @Test
  void thePlannerAndTheImplementerReadACheckAsPlainText() throws IOException {
    scene.write(
        "check.sh",
        "printf '\\033[31mwant \"hi\"\\033[0m\\n\\tat app:1\\n'; grep -q 'hello 1' src/app.txt");
    scene.develop.checks("sh check.sh");

    scene.run();

    for (String step : List.of("already-red", "plan", "review", "fix")) {
      assertThat(scene.requests(step).getFirst().prompt())
          .as(step)
          .contains("`sh check.sh` exited with 1\nwant \"hi\"\n\tat app:1\n");
    }
  }

  @Test
  void noPathIsBothAllowedAndForbidden() {
    scene.says("intake", "allowedPaths: [src, ./notes.txt, .agents/workbench.yaml]").run();
    scene.reply(Reply.requestChanges("dana", "Try without"));

    assertThat(scene.is(Verdict.PASS).requests("plan").getFirst().prompt())
        .contains("that writes: src\n", "only on their word: notes.txt")
        .doesNotContain("not to be changed: notes.txt");
    assertThat(scene.requests("implement").getFirst().prompt())
        .contains("that writes: src\n", "[\"src\",\"!", "\"!notes.txt\"")
        .doesNotContain("./notes.txt", "\".agents/workbench.yaml");
  }

  @Test
  void aSmallChangeNeedsOnlyItsCallChain() {
    scene.says("implement", SHORT).run();

    assertThat(scene.is(Verdict.PASS).requests("implement")).hasSize(1);
    assertThat(scene.document("handoff.md"))
        .contains("### Call chain")
        .doesNotContain("### Trade-offs");
  }

  @Test
  void aChangeThatTurnsOutLargeNeedsTheWholeWalkthroughBeforeItsReview() {
    scene
        .does("implement", in -> in.sh("seq 200 >src/app.txt"))
        .says("implement", SHORT, SHORT, "{}")
        .run();

    assertThat(scene.is(Verdict.PASS).steps())
        .endsWith("implement", "implement", "implement", "review");
    assertThat(scene.requests("implement").get(1).prompt())
        .contains("not small", "walkthrough.tradeOffs");
  }
}
