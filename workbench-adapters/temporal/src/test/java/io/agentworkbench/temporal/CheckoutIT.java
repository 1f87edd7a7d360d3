package io.agentworkbench.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.ResumeOptions;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.engine.durability.ChildJvm;
import io.agentworkbench.engine.internal.workspace.TreeLock;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.workspace.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Steps that share a checkout stay with the workers that have it. */
class CheckoutIT {
  private static final Workflow<String, String> EDIT =
      Workflow.define(
          "edit",
          String.class,
          String.class,
          (flow, in) -> {
            flow.agent("write").prompt("Write.");
            flow.ask("pause", "Go on?");
            return flow.agent("read").prompt("Read.").readOnly();
          });

  @TempDir Path temp;
  private final FakeAgentRuntime agents = new FakeAgentRuntime();
  private DevServer server;
  private TemporalSettings settings;

  @BeforeEach
  void open() throws IOException {
    server = new DevServer(temp.resolve("server"));
    settings =
        TemporalSettings.at(server.address())
            .state(temp.resolve("state"))
            .checkoutTimeout(Duration.ofSeconds(8));
  }

  @AfterEach
  void close() {
    server.close();
  }

  @Test
  void aRunSaysThatItsWorkerIsLostAndGoesOnOnlyWhereTheTreeIs() throws Exception {
    agents.onStep("write").writing("note.txt", "written").answer("done");
    agents
        .onStep("read")
        .answerWith(request -> Files.readString(request.workspace().resolve("note.txt")));
    Path tree = repository("tree");
    Question question;
    try (TestCluster first = cluster(tree)) {
      question = first.client.run(EDIT, "x").questions().getFirst();
    }

    try (TestCluster elsewhere = cluster(repository("clone"))) {
      RunResult<JsonNode> lost = elsewhere.answer(question, Reply.value("dev", "yes"));
      assertThat(lost.status()).isEqualTo(RunStatus.FAILED);
      assertThat(lost.failures().getFirst().message())
          .contains("the worker with this run's checkout is lost");
      assertThat(agents.requests()).hasSize(1);
    }

    try (TestCluster sharing = cluster(tree)) {
      assertThat(
              sharing
                  .client
                  .resume(EDIT, question.runId(), ResumeOptions.defaults())
                  .await()
                  .output())
          .isEqualTo("written");
      assertThat(agents.requests()).hasSize(2);
    }
  }

  @Test
  void aWorkerDeliversABranch() throws Exception {
    agents.onStep("write").writing("note.txt", "written").answer("done");
    agents.onAny().answer("done");
    Path tree = repository("tree");
    String script =
        "git config user.name T; git config user.email t@example.org; git config commit.gpgsign false; git commit -q --allow-empty -m Start";
    assertThat(new ProcessBuilder("sh", "-ec", script).directory(tree.toFile()).start().waitFor())
        .isZero();
    try (TestCluster cluster = cluster(tree)) {
      RunOptions options = RunOptions.defaults().deliveringTo(Destination.BRANCH);
      RunResult<JsonNode> result =
          cluster.answer(
              cluster.client.run(EDIT, "Note it", options).questions().getFirst(),
              Reply.value("dev", "yes"));

      assertThat(result.branches())
          .singleElement()
          .satisfies(
              branch ->
                  assertThat(tree.resolve(".git/refs/heads/" + branch.name()))
                      .hasContent(branch.commit()));
      assertThat(tree.resolve("note.txt")).doesNotExist();
    }
  }

  @Test
  void aWriteOutOfScopeBlocksHereToo() throws Exception {
    agents.onStep("read").writing("stray.txt", "x").answer("clean");
    agents.onAny().answer("done");
    try (TestCluster cluster = cluster(repository("tree"))) {
      RunResult<JsonNode> result =
          cluster.answer(
              cluster.client.run(EDIT, "x").questions().getFirst(), Reply.value("dev", "yes"));

      assertThat(result.status()).isEqualTo(RunStatus.BLOCKED);
      assertThat(result.failures().getFirst().message()).contains("stray.txt");
    }
  }

  @Test
  void aTreeThatAnEmbeddedRunWritesInIsRefused() throws Exception {
    agents.onAny().answer("done");
    Path tree = repository("tree");
    TreeLock embedded = TreeLock.acquire(tree, "local-1");
    try (embedded;
        TestCluster cluster = cluster(tree)) {
      assertThat(cluster.client.run(EDIT, "x").failures())
          .singleElement()
          .matches(failure -> failure.message().contains("local-1"));
      assertThat(agents.requests()).isEmpty();
      assertThat(TreeLock.claimFile(tree)).doesNotExist();
    }
  }

  @Test
  void aTreeThatARunOnTheClusterWritesInIsRefusedToAllOthersUntilItRests() throws Exception {
    CountDownLatch writing = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    agents
        .onAny()
        .answerWith(
            request -> {
              writing.countDown();
              finish.await();
              return "done";
            });
    Path tree = repository("tree");
    try (TestCluster cluster = cluster(tree);
        Workbench embedded = builder(tree).store(RunStores.inMemory()).build()) {
      RunHandle<String> first = cluster.client.start(EDIT, "x", RunOptions.defaults().withId("r"));
      writing.await();

      assertThatThrownBy(() -> embedded.start(EDIT, "x", RunOptions.defaults().withId("r")))
          .hasMessageContainingAll("Run r on Temporal", "already writing");
      assertThat(cluster.client.run(EDIT, "x").failures().getFirst().message())
          .contains("Run r on Temporal");
      assertThat(agents.requests()).hasSize(1);

      finish.countDown();
      assertThat(first.await().status()).isEqualTo(RunStatus.WAITING);
      assertThat(embedded.run(EDIT, "x").status()).isEqualTo(RunStatus.WAITING);
    }
  }

  @Test
  void aWorkerThatStartsFreesTheTreeOfARunThatWasTerminated() throws Exception {
    CountDownLatch writing = new CountDownLatch(1);
    agents
        .onAny()
        .answerWith(
            request -> {
              writing.countDown();
              return new LinkedBlockingQueue<>().take();
            });
    Path tree = repository("tree");
    try (TestCluster cluster = cluster(tree)) {
      cluster.client.start(EDIT, "x", RunOptions.defaults().withId("r"));
      writing.await();
      server.command("workflow", "terminate", "--workflow-id=r");
    }
    assertThatThrownBy(() -> TreeLock.acquire(tree, "local"))
        .hasMessageContaining("delete " + tree);

    cluster(tree).close();

    TreeLock.acquire(tree, "local").close();
  }

  @Test
  void aProcessThatOutlivesItsWorkerIsEndedThoughItsCallIsNotRepeated() throws Exception {
    Path tree = repository("tree");
    Path pipe = temp.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    settings.heartbeatTimeout(Duration.ofSeconds(5)).checkoutTimeout(Duration.ofMinutes(1));
    try (TemporalWorkbench client = TemporalWorkbench.connect(settings);
        ChildJvm doomed =
            ChildJvm.start(
                Jobs.class,
                server.address(),
                temp.resolve("state"),
                temp.resolve("log"),
                0,
                tree)) {
      RunHandle<?> run = client.start(Jobs.LINGERING, pipe.toString());
      ProcessHandle orphan =
          ProcessHandle.of(Long.parseLong(Files.readAllLines(pipe).getFirst())).orElseThrow();
      doomed.kill();
      TemporalWorker next = TemporalWorker.start(settings, Jobs.builder(agents).workspace(tree));
      try (next) {
        assertThat(orphan.info().command()).isPresent();

        assertThat(run.await().status()).isEqualTo(RunStatus.WAITING);

        // Not isAlive, which also holds for a dead process that nobody has reaped.
        assertThat(orphan.info().command()).isEmpty();
      } finally {
        orphan.destroyForcibly();
      }
    }
  }

  @Test
  void answersThatComeWhileAWorkerStopsAreKept() throws Exception {
    int items = 16;
    CountDownLatch running = new CountDownLatch(items);
    agents
        .onAny()
        .answerWith(
            request -> {
              running.countDown();
              try {
                return request.redelivery() ? "again" : new LinkedBlockingQueue<>().take();
              } catch (InterruptedException stopping) {
                return "just in time";
              }
            });
    WorkbenchBuilder builder = Jobs.builder(agents).concurrency(items);
    settings.heartbeatTimeout(Duration.ofSeconds(5));
    String id;
    try (TestCluster first = new TestCluster(settings, builder)) {
      id = first.start(Jobs.ITEMS, items).runId();
      running.await();
    }
    try (TestCluster second = new TestCluster(settings, builder)) {
      assertThat(second.client.await(id).output())
          .map(JsonNode::asText)
          .containsOnly("just in time");
    }
  }

  @Test
  void isolatedRunsWorkSideBySideAndOutliveTheirWorker() throws Exception {
    Phaser both = new Phaser(2);
    agents
        .onStep("write")
        .answerWith(
            request -> {
              String name = "note-" + UUID.randomUUID();
              both.arriveAndAwaitAdvance();
              return Files.writeString(request.workspace().resolve(name), "x").toString();
            });
    agents.onStep("read").answer("read");
    Path tree = repository("tree");
    List<RunResult<String>> waiting;
    try (TestCluster first = cluster(tree)) {
      List<RunHandle<String>> runs =
          Stream.of("a", "b")
              .map(id -> first.client.start(EDIT, id, RunOptions.defaults().isolated()))
              .toList();
      waiting = runs.stream().map(RunHandle::await).toList();
    }
    assertThat(waiting).allMatch(run -> Files.isDirectory(run.checkout().orElseThrow()));
    assertThat(tree.toFile().list()).containsExactly(".git");

    try (TestCluster second = cluster(tree)) {
      for (RunResult<String> run : waiting) {
        RunResult<JsonNode> done =
            second.answer(run.questions().getFirst(), Reply.value("dev", "yes"));
        assertThat(done.succeeded()).as("%s", done).isTrue();
        assertThat(done.checkout()).isEmpty();
        assertThat(second.client.changes(run.runId())).hasSize(1);
      }
    }
    assertThat(tree.toFile().list()).hasSize(3);
    assertThat(agents.requests("read"))
        .as("the second's review runs again on the merged tree")
        .hasSize(3);
  }

  @Test
  void whatThePersonMadeInACheckoutKeepsItAndWhatAnAgentLeftDoesNot() throws Exception {
    agents.onStep("write").writing("agent.local", "x").answer("done");
    agents.onAny().answer("done");
    Path tree = repository("tree");
    Files.writeString(tree.resolve(".gitignore"), "*.local\n");
    try (TestCluster cluster = cluster(tree)) {
      RunResult<String> waiting = cluster.client.run(EDIT, "x", RunOptions.defaults().isolated());
      Path mine = Files.writeString(waiting.checkout().orElseThrow().resolve("my.local"), "mine");

      RunResult<JsonNode> done =
          cluster.answer(waiting.questions().getFirst(), Reply.value("dev", "yes"));

      assertThat(done.succeeded()).as("%s", done).isTrue();
      assertThat(mine).hasContent("mine");
      assertThat(done.messages().toString()).contains("made there: my.local. ");
    }
  }

  private TestCluster cluster(Path workspace) {
    return new TestCluster(settings, builder(workspace));
  }

  private WorkbenchBuilder builder(Path workspace) {
    return Workbench.builder().runtime(agents).workspace(workspace).register(EDIT);
  }

  private Path repository(String name) throws Exception {
    Path root = temp.resolve(name);
    assertThat(new ProcessBuilder("git", "init", "-q", root.toString()).start().waitFor()).isZero();
    return root;
  }
}
