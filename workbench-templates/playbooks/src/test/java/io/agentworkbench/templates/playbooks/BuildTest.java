package io.agentworkbench.templates.playbooks;

import static org.assertj.core.api.Assertions.assertThat;

import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class BuildTest extends BuildFixture {
  @Test
  void tasksGoInOrderAndOverlapAndAFailureHoldsBackOnlyItsDependants() throws Exception {
    CyclicBarrier together = new CyclicBarrier(2);
    site.on(
        of("[12]", "develop"),
        request -> {
          try {
            together.await(30, TimeUnit.SECONDS);
          } catch (java.util.concurrent.BrokenBarrierException | TimeoutException e) {
            throw new IOException("The independent tasks did not overlap", e);
          }
          return write(request, "new");
        });
    String p0 = "complete: true, findings: [" + Site.finding("P0", "It loses data") + "]";
    String p1 = "complete: true, findings: [" + Site.finding("P1", "It is slow") + "]";
    site.on(
        of("1", "review"),
        request -> Site.review(request, request.prompt().contains("+mended") ? p1 : p0));
    site.on(of("2", "review"), request -> Site.review(request, p0));
    String list =
        "\uFEFF"
            + (task(3, "1") + task(1, "none") + task(2, "none") + task(4, "2") + task(5, "4"))
                .replace("\n", "\r\n");

    RunResult<BuildResult> run = build(list);

    assertThat(statuses(run))
        .containsExactly("3 DONE", "1 DONE", "2 FAILED", "4 NOT_STARTED", "5 NOT_STARTED");
    assertThat(run.output().groups()).containsExactly(List.of("1", "2"), List.of("3"));
    assertThat(site.prompts("fix")).hasSize(2).allMatch(prompt -> prompt.contains("It loses data"));
    assertThat(site.prompts("review"))
        .isNotEmpty()
        .allSatisfy(
            prompt ->
                assertThat(prompt)
                    .contains("only a P0 or an incomplete task sends the work back")
                    .doesNotContain("must act on"));
    assertThat(site.read("tasks.md"))
        .isEqualTo(list.replace("[ ] 1.", "[x] 1.").replace("[ ] 3.", "[x] 3."));
    assertThat(run.output().changedFiles()).containsExactly("src/1.txt", "src/3.txt", "tasks.md");
    assertThat(run.output().openIssues()).containsExactly("1: P1 src/a.txt:1: It is slow");
    assertThat(run.succeeded()).isFalse();
    assertThat(run.failures()).hasSize(3);
    assertThat(run.output().failures())
        .hasSize(3)
        .first()
        .asString()
        .contains("after its one fix", "It loses data");

    site.on("develop", request -> write(request, "second"));
    site.on("review", request -> Site.review(request, "complete: true"));
    RunResult<BuildResult> second = site.run(build, BuildRequest.openTasks());

    assertThat(statuses(second)).containsExactly("2 DONE", "4 DONE", "5 DONE");
    assertThat(second.succeeded()).isTrue();
    assertThat(site.read("src/1.txt")).isEqualTo("mended\n");
  }

  @Test
  void aCycleIsRefusedBeforeAnyAgentIsCalled() throws Exception {
    RunResult<BuildResult> run = build(task(1, "2"), task(2, "1"));

    assertThat(run.status()).isEqualTo(RunStatus.FAILED);
    assertThat(run.failures().getFirst().message()).contains("tasks.md", "1 -> 2 -> 1");
    assertThat(site.agents.requests()).isEmpty();
  }

  @Test
  void inItsCheckoutItDeliversTheTasksThatAreDoneBesideTheOwnersEdits() throws Exception {
    site.options = RunOptions.defaults();
    site.on(
        of("2", "review"),
        request -> {
          site.write("ideas.txt", "mine\n");
          return Site.review(request, "complete: false");
        });

    RunResult<BuildResult> run = build(task(1, "none"), task(2, "1"));

    assertThat(statuses(run)).containsExactly("1 DONE", "2 FAILED");
    assertThat(ticked()).containsExactly("1");
    assertThat(run.gates()).anyMatch(gate -> gate.step().endsWith("/merged") && gate.open());
    assertThat(site.root.resolve("src").toFile().list())
        .containsExactlyInAnyOrder("app.txt", "1.txt");
  }
}
