package io.agentworkbench.engine.internal.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.Confinement;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.SandboxSettings;
import io.agentworkbench.spi.AgentContext;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.AgentResult;
import io.agentworkbench.spi.AgentRuntime;
import io.agentworkbench.spi.Bounds;
import io.agentworkbench.spi.Bounds.Access;
import io.agentworkbench.spi.Capability;
import io.agentworkbench.spi.Launcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What a host's launcher is told, which is also what bubblewrap enforces. */
class LauncherTest extends IsolatedRuns {
  private final List<Bounds> given = new CopyOnWriteArrayList<>();

  private void launchWith(SandboxSettings.Builder settings) {
    workbench.close();
    workbench =
        builder()
            .sandbox(settings.build())
            .launcher(
                (process, bounds) -> {
                  given.add(bounds);
                  return Launcher.here(process);
                })
            .build();
  }

  @Test
  void aCommandMayWriteItsCheckoutButNotGitsSettingsTheStoreOrTheUsersTree() {
    launchWith(SandboxSettings.builder().addHidden(".env").addWritable(temp + "/log"));
    works(":", ":");

    RunResult<String> run =
        is(
            RunStatus.WAITING,
            workbench.run(
                flow(
                    flow -> {
                      flow.command("open", "true").mustSucceed();
                      flow.command("closed", "true").offline().mustSucceed();
                      flow.approval("take");
                    }),
                "",
                ISOLATED));

    Path checkout = run.checkout().orElseThrow();
    assertThat(run.confinement()).containsExactly(Confinement.HOST);
    assertThat(given).map(Bounds::network).containsExactly(true, false);
    assertThat(given.getFirst().links())
        .containsEntry(repo.root().resolve("a"), checkout.resolve("a"));
    assertThat(given.getFirst().paths())
        .containsAllEntriesOf(
            Map.of(
                checkout,
                Access.WRITE,
                checkout.resolve(".git/config"),
                Access.READ,
                checkout.resolve(".env"),
                Access.HIDDEN,
                temp.resolve("log"),
                Access.WRITE,
                temp.resolve("state/runs"),
                Access.HIDDEN,
                repo.root(),
                Access.HIDDEN));
  }

  @Test
  void aLinkThatAnAgentLeavesAtAWritablePathGrantsNothing() throws Exception {
    Path outside = Files.createDirectory(temp.resolve("outside"));
    launchWith(SandboxSettings.builder().addWritable("out", "target"));
    works("mkdir target; ln -s '" + outside + "' out", ":");

    is(
        RunStatus.COMPLETED,
        workbench.run(flow(flow -> flow.command("c", "true").mustSucceed()), "", ISOLATED));

    assertThat(given.getFirst().paths()).doesNotContainKey(outside);
    assertThat(given.getFirst().paths().keySet()).anyMatch(path -> path.endsWith("repo/target"));
  }

  @Test
  void theEnginesGitRunsNothingThatAnAgentHasNamedInAnotherCommonFolder() {
    launchWith(SandboxSettings.builder());
    works(
        """
        mkdir .git/evil .git/evil/info; cp -r .git/objects .git/refs .git/packed-refs .git/config .git/evil
        git config -f .git/evil/config filter.x.smudge 'touch %s/escaped; cat'
        echo '* filter=x' >.git/evil/info/attributes; echo evil >.git/commondir
        """
            .formatted(temp),
        ":");

    is(
        RunStatus.COMPLETED,
        workbench.run(
            flow(flow -> flow.worktree("side", side -> side.command("c", "true").mustSucceed())),
            "",
            ISOLATED));
    assertThat(temp.resolve("escaped")).doesNotExist();
  }

  @Test
  void anAgentThatNoSandboxReachesIsReportedOrRefused() {
    AtomicInteger calls = new AtomicInteger();
    AgentRuntime served =
        new AgentRuntime() {
          @Override
          public String name() {
            return "served";
          }

          @Override
          public Set<Capability> capabilities() {
            return Set.of(Capability.FILES);
          }

          @Override
          public boolean canBeConfined() {
            return false;
          }

          @Override
          public AgentResult call(AgentRequest request, AgentContext context) {
            calls.incrementAndGet();
            try {
              context.launch(new ProcessBuilder("true"));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
            return AgentResult.ofText("done");
          }
        };
    WorkbenchBuilder builder = builder().runtime(served).defaultRuntime("served");
    Workflow<String, String> work = flow(flow -> {});

    try (Workbench auto = builder.build();
        Workbench required =
            builder
                .sandbox(SandboxSettings.builder().mode(SandboxSettings.Mode.REQUIRED).build())
                .build()) {
      assertThat(auto.run(work, "", ISOLATED).confinement()).containsExactly(Confinement.NONE);
      assertThat(required.run(work, "").failures().getFirst().message())
          .contains("the sandbox is required", "'served'");
    }
    assertThat(calls).hasValue(1);
  }
}
