package io.agentworkbench.cli.internal.everyday;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Shape;
import io.agentworkbench.agents.live.LiveAgents;
import io.agentworkbench.agents.live.Turn;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.internal.json.Json;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A feature, test first, through the real Claude Code with a scripted model. */
class EverydayIT {
  @Test
  void aFeatureIsBuiltTestFirst(@TempDir Path temp) throws IOException {
    CliFixture cli = new CliFixture(temp);
    try (LiveAgents agents = LiveAgents.start(temp.resolve("agents"))) {
      Map<String, ?> runtime =
          Map.of("claude-code", Map.of("settings", agents.settings("claude-code")));
      cli.write(
          ProjectConfig.PATH,
          Shape.toJson( // The program joins the mock's network namespace, which no sandbox could
                  // see.
                  Map.of(
                      "sandbox",
                      Map.of("mode", "off"),
                      "runtimes",
                      runtime,
                      "checks",
                      List.of("sh test.sh")))
              .toString());
      cli.write("app.txt", "old\n");
      cli.write("test.sh", "true\n");
      cli.gitRepository();
      agents.on(
          "Plan this feature",
          answer(
              "{'title': 'Greet', 'criteria': ['Hello'], 'testFiles': ['test.sh'], 'findings': [], 'questions': []}"));
      agents.on(
          "Write the test for",
          Turn.run("echo 'grep hello app.txt' >test.sh"),
          Turn.run("sh test.sh"),
          Turn.say("Red."));
      agents.on(
          "Implement the feature",
          Turn.run("echo hello >app.txt"),
          Turn.run("sh test.sh"),
          Turn.say("Green."));
      agents.on(
          "Find out whether that means",
          answer("{'criteria': [{'number': 1, 'result': 'MET', 'evidence': 'test.sh'}]}"));
      agents.on(
          "Review a change that",
          answer("{'summary': 'Fine.', 'filesReviewed': ['app.txt', 'test.sh'], 'findings': []}"));

      cli.run(
              "run",
              "feature-development",
              "--goal",
              "Greet",
              "--input",
              "{\"skipDesign\": \"One word\"}",
              "--run-id",
              "r")
          .exits(0);

      assertThat(cli.dir().resolve("app.txt")).hasContent("hello");
      assertThat(cli.run("show", "r", "--json").json().findValues("refusedTools"))
          .as("the writers may run the checks")
          .hasSize(5)
          .allMatch(JsonNode::isEmpty);
    }
  }

  private static Turn answer(String json) throws IOException {
    return Turn.answer(Json.read(json.replace('\'', '"')));
  }
}
