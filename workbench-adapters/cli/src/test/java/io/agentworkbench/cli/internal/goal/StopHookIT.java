package io.agentworkbench.cli.internal.goal;

import static io.agentworkbench.cli.internal.goal.StopHookTest.review;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.cli.UserSession;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The installed hook in the real Claude Code, which is the reviewer too, with a scripted model. */
class StopHookIT {
  private static final String TASK = "Please greet the visitors";
  private static final String REVIEW = "Review a change that someone else made";
  private static final String SENT_BACK = "the goal is not reached yet";

  private CliFixture cli;
  private LiveAgents agents;

  @BeforeEach
  void install(@TempDir Path temp) throws IOException {
    cli = new CliFixture(temp);
    agents = LiveAgents.start(temp.resolve("agents"));
    // The hook runs inside the fixture's sandbox, where the pinned program needs no wrapper.
    Path tools = LiveAgents.tools();
    agents.variable("PATH", tools + "/node_modules/.bin:" + tools + "/node/bin:/usr/bin:/bin");
    agents.variable("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
    cli.write("src/app.txt", "old\n");
    cli.run("install", "claude-code", "--stop-hook").exits(0);
    cli.gitRepository();
  }

  @AfterEach
  void stop() {
    agents.close();
  }

  private String session() throws IOException, InterruptedException {
    return UserSession.run(
        agents,
        cli,
        TASK,
        "claude",
        "-p",
        "--output-format=stream-json",
        "--verbose",
        "--permission-mode=acceptEdits",
        "--allowedTools=Bash");
  }

  private long requests(String text) throws IOException {
    return agents.requests().stream().filter(request -> request.text().contains(text)).count();
  }

  private JsonNode reviews() {
    return cli.run("goal", "status", "--json").exits(0).json().path("reviews");
  }

  @Test
  void withoutAGoalOrWithoutChangesItLetsTheAgentStop() throws Exception {
    agents.on(TASK, Turn.run("echo hi >src/app.txt"), Turn.say("Done."));
    assertThat(session()).doesNotContain("Goal:", "hook error");
    assertThat(cli.dir().resolve("src/app.txt")).hasContent("hi");

    cli.run("goal", "set", "Greet warmly").exits(0);
    assertThat(session()).doesNotContain("Goal:", "hook error");

    assertThat(requests(REVIEW)).isZero();
    assertThat(reviews()).isEmpty();
  }

  @Test
  void findingsInACommittedChangeSendTheAgentBackUntilItIsClean() throws Exception {
    cli.run("goal", "set", "Greet warmly").exits(0);
    agents.on(
        TASK,
        Turn.run(
            "echo hi >src/app.txt && git -c user.name=T -c user.email=t@example.com commit -qam Hi && git status --short | wc -l | sed s/^/dirty=/"),
        Turn.say("Done."));
    agents.on(SENT_BACK, Turn.run("echo welcome >src/app.txt"), Turn.say("Mended."));
    agents.on(REVIEW, Turn.answer(review("Too curt")));
    agents.on("+welcome", Turn.answer(review()));

    String output = session();

    assertThat(output).contains("dirty=0", "Mended.", "Goal: reviewed and clean");
    assertThat(agents.requests())
        .anyMatch(request -> request.text().contains(TASK) && request.text().contains("Too curt"));
    assertThat(reviews().findValuesAsText("status")).containsExactly("FINDINGS", "CLEAN");
  }

  @Test
  void theAgentsShellHasTheMarkByWhichTheGoalIsKeptFromIt() throws Exception {
    agents.on(TASK, Turn.run("test -t 0 || echo mark=$CLAUDECODE"), Turn.say("Done."));
    assertThat(session()).contains("mark=1");
  }

  @Test
  void anUnavailableReviewerLetsTheStopThroughWithItsReason() throws Exception {
    cli.run("goal", "set", "Greet warmly").exits(0);
    agents.on(TASK, Turn.run("echo hi >src/app.txt"), Turn.say("Done."));
    agents.on(REVIEW, Turn.status(401));

    assertThat(session()).contains("Goal: not reviewed");

    assertThat(requests(REVIEW)).isPositive();
    assertThat(requests(SENT_BACK)).isZero();
    assertThat(reviews().findValuesAsText("status")).containsExactly("NOT_REVIEWED");
    assertThat(reviews().at("/0/result/detail").asText()).contains("401");
  }
}
