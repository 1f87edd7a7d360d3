package io.agentworkbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Ref;
import io.agentworkbench.templates.config.ProjectConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckoutCommandsTest {
  @TempDir Path temp;

  @Test
  void aWaitingRunsChangeCanBeSeenTriedAndTakenUnverified() throws IOException {
    CliFixture cli = new CliFixture(temp).gitRepository();
    cli.write(".gitignore", "built\n");
    cli.write(ProjectConfig.PATH, "setup: echo ready > built\n");
    Path notes = cli.write("notes", "mine\n");
    cli.agents().onAny().writing("notes", "theirs\n").answer("done");
    cli.define(
        Samples.text(
            "edit",
            (flow, goal) -> {
              Ref<String> done = flow.agent("work").prompt("Work.");
              flow.approval("go");
              return done;
            }));
    cli.run("run", "edit", "--goal", "x", "--isolated", "--in-place").exits(2);

    CliFixture.Result waiting =
        cli.run(
                "run",
                "edit",
                "--goal",
                "x",
                "--runtime",
                "fake",
                "--run-id",
                "r",
                "--isolated",
                "--json")
            .exits(4);

    Path checkout = Path.of(waiting.json().path("checkout").asText());
    assertThat(waiting.err()).contains(checkout.toString(), "diff r", "apply r");
    assertThat(checkout.resolve("built")).hasContent("ready");
    assertThat(cli.run("diff", "r").exits(0).out()).endsWith("-mine\n+theirs\n");
    assertThat(cli.run("apply", "r").exits(3).err()).contains("- mine");
    cli.run("cancel", "r");
    assertThat(cli.run("prune", "--older-than", "0s").exits(0).out()).contains("0 runs");
    assertThat(notes).hasContent("mine");

    Files.writeString(notes, "edited\n");
    assertThat(cli.run("apply", "r", "--force").exits(3).err())
        .contains("conflicts", checkout.toString());
    cli.run("apply", "r", "--force").exits(3);
    assertThat(notes).hasContent("edited");
    assertThat(checkout.resolve("notes")).content().contains("<<<<<<<");
    Files.writeString(checkout.resolve("notes"), "theirs\n");

    assertThat(cli.run("apply", "r", "--force").exits(0).out()).contains("notes", "unverified");
    assertThat(notes).hasContent("theirs");
    cli.run("delete", "r").exits(0);
    assertThat(checkout).doesNotExist();
  }
}
