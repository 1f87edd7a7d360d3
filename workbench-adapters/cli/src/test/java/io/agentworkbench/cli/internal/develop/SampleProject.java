package io.agentworkbench.cli.internal.develop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.templates.config.ProjectConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The demo's sample, with a shell script as the agent. */
abstract class SampleProject {
  CliFixture cli;
  String agent;

  @BeforeEach
  void open(@TempDir Path temp) throws Exception {
    cli = new CliFixture(temp);
    SampleRepository.create(cli.dir(), false);
    // The agent's answers, and the service that a check asks for, lie beside the project.
    Path beside = Files.createDirectory(cli.dir().resolveSibling("beside"));
    cli.write(ProjectConfig.PATH, "sandbox: {writable: [" + beside + "]}\n");
    JsonNode answers = ScriptedAgents.answers(true);
    ((ObjectNode) answers.path("plan")).putArray("decisions");
    for (String step : List.of("intake", "plan", "implement", "review", "lessons")) {
      cli.write(
          "../beside/" + step + ".json",
          "{\"model\": \"claude-x\", \"output\": " + answers.path(step) + "}");
    }
    ScriptedAgents.files(true, true)
        .forEach((name, text) -> cli.write("../beside/new/" + name, text));
    agent =
        cli.program(
            "agent",
            """
            step=$(grep -o '"step" *: *"[^"]*"' | sed 's/"$//; s/.*[/"]//')
            [ "$step" = implement ] && cp %s/new/* .
            cat "%<s/$step.json"
            """
                .formatted(beside));
  }
}
