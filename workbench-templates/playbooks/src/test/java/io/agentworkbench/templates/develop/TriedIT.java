package io.agentworkbench.templates.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.templates.playbooks.Shop;
import io.agentworkbench.testing.FakeAgentRuntime;
import org.junit.jupiter.api.Test;

/** A criterion about a page's behaviour, with real Chromium. */
class TriedIT extends SceneTest {
  @Test
  void itIsNotVerifiedUntilThereIsAServerAndThenGoesThroughTheFixRounds() throws Exception {
    var agents = new FakeAgentRuntime();
    agents.on(request -> request.step().endsWith("/try")).answerWith(Shop.honest("AC2", "Apples"));
    scene.write("src/server.js", Shop.SERVER);
    scene
        .runtime(agents)
        .says(
            "intake",
            "criteriaToTry: [3]",
            "{criteriaToTry: [2], impact: " + Scene.impact(1, 2) + "}")
        .does("implement", in -> in.write("src/index.html", Shop.page("+")))
        .does("fix", in -> in.write("src/index.html", Shop.page("*")))
        .run();

    assertThat(scene.is(Verdict.INCOMPLETE).stop())
        .contains("nobody has tried AC2", "'acceptance'");

    scene.develop.product(Shop.WEB);
    scene.resume();

    assertThat(scene.is(Verdict.NEEDS_DEVELOPER_REVIEW).requests("fix"))
        .singleElement()
        .satisfies(fix -> assertThat(fix.prompt()).contains("failed when tried", "It is 5."));
    scene.approve();
    assertThat(scene.is(Verdict.PASS).document("overview.md")).contains("AC2 passed when tried");
    assertThat(scene.requests("implement")).hasSize(1);
    assertThat(scene.requests("try")).hasSize(10);
  }
}
