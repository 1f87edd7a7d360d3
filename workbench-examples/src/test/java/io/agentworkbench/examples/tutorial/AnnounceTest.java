package io.agentworkbench.examples.tutorial;

import io.agentworkbench.Done;
import io.agentworkbench.examples.tutorial.Announce.Notice;
import io.agentworkbench.examples.tutorial.Announce.Request;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.TestRun;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnnounceTest {
  static final String LINK = "https://example.com/2";
  static final Notice GOOD = new Notice("Version 2", "Read more at " + LINK);
  static final Notice UNLINKED = new Notice("Version 2", "Read more.");

  static Scenario<Request, Done> allGoesWell() {
    var scenario = Scenario.of(Announce.WORKFLOW, new Request("News", LINK, List.of("de", "nl")));
    scenario.agent("*").answer(GOOD);
    scenario.critic("draft").accept();
    scenario.person("editor").taking(Duration.ofDays(3)).approve();
    scenario.task("publish").succeed();
    return scenario;
  }

  @Test
  void aRejectedDraftGoesBackWithTheReason() {
    var scenario = allGoesWell();
    scenario.critic("draft").reject("Nobody said that it is free.").accept();

    scenario.run().assertSucceeded().assertPrompt("draft", "Nobody said that it is free.");
  }

  @Test
  void aLostLinkNeverReachesTheEditor() {
    var scenario = allGoesWell();
    scenario.agent("languages[nl]/translate").answer(UNLINKED);

    scenario.run().assertGateClosed("quality").assertRan("editor", 0).assertRan("publish", 0);
  }

  @Test
  void noMixOfAnswersPublishesANoticeWithoutTheLink() {
    var scenario = allGoesWell();
    scenario.agent("translate").answer(GOOD).or().answer(UNLINKED).or().fail("Out of turns");

    scenario
        .explore()
        .assertSometimes("completes", TestRun::completed)
        .assertNever(
            "completes without the link",
            run -> run.completed() && run.answers("translate", Notice.class).contains(UNLINKED));
  }

  @Test
  void aCrashAtAnyPointChangesNothing() {
    allGoesWell().assertSurvivesCrashes();
  }
}
