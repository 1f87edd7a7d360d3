package io.agentworkbench.cli.internal.develop;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.cli.CliFixture;
import io.agentworkbench.templates.config.ProjectConfig;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AcceptanceCommandTest {
  @Test
  void aSavedChecklistIsTakenOnceTheProductCanBeStarted(@TempDir Path temp) {
    CliFixture cli = new CliFixture(temp);
    cli.write("list.json", "{\"items\": [{\"id\": \"1\", \"expected\": \"It greets.\"}]}");
    cli.gitRepository();
    String[] again = {"run", "acceptance", "--input", "@list.json", "--dry-run"};

    assertThat(cli.run(again).exits(2).err()).contains("'server' or 'program'");

    // A dry run looks for the browser and its driver, and starts neither.
    cli.program("chromedriver", "exit 1");
    String browser = cli.program("chromium", "exit 1");
    cli.write(
        ProjectConfig.PATH, "acceptance: {server: ./serve $PORT, browser: " + browser + "}\n");
    assertThat(cli.run(again).exits(0).out()).contains("verifies nothing");
  }
}
