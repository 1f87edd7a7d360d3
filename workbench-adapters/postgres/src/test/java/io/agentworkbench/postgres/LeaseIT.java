package io.agentworkbench.postgres;

import static io.agentworkbench.postgres.Databases.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.Action;
import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.postgres.live.PostgresServer;
import io.agentworkbench.run.ConflictException;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.ArtifactStore;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several instances in one JVM, each with a pool and a disk of its own. */
class LeaseIT {
  private static final Duration SHORT = Duration.ofSeconds(3);
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final RunOptions RUN = RunOptions.defaults().withId("run");

  @TempDir Path folder;
  private final String schema = Databases.newSchema();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final List<String> done = new CopyOnWriteArrayList<>();
  private final CountDownLatch entered = new CountDownLatch(1);
  private final CountDownLatch gate = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);
  private Link link;

  @BeforeEach
  void link() throws IOException {
    link = own(new Link(PostgresServer.shared().port()));
  }

  @AfterEach
  void close() throws Exception {
    link.mend();
    for (AutoCloseable next : opened) {
      next.close();
    }
  }

  private <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  private HikariDataSource direct() {
    return own(Databases.pool(Databases.url(), 2));
  }

  private PostgresRunStore store(String host, DataSource source, Duration lease) {
    return PostgresRunStore.builder(source)
        .schema(schema)
        .folder(folder.resolve(host))
        .lease(lease)
        .build();
  }

  private WorkbenchBuilder on(String host) {
    return Workbench.builder().store(store(host, direct(), LONG));
  }

  private WorkbenchBuilder linked() {
    return Workbench.builder()
        .store(store("linked", own(Databases.pool(link.url(Databases.url()), 2)), SHORT));
  }

  private WorkbenchBuilder beside() {
    return Workbench.builder().store(store("beside", direct(), SHORT));
  }

  /** Its first call, wherever that is, waits at the gate. */
  private Workflow<String, String> order(String host, boolean repeatable) {
    Action<String, String> work =
        Action.of(
            "work",
            String.class,
            String.class,
            (input, call) -> {
              if (entered.getCount() > 0) {
                entered.countDown();
                try {
                  gate.await();
                } finally {
                  stopped.countDown();
                }
              }
              done.add(call.step() + " on " + host);
              return input;
            });
    return Workflow.define(
        "order",
        String.class,
        String.class,
        (flow, input) -> {
          var charge = flow.task("charge", work, input);
          return flow.task("ship", work, repeatable ? charge.repeatable() : charge).repeatable();
        });
  }

  private static Workflow<String, String> approval(Duration deadline) {
    return Workflow.define(
        "approval",
        String.class,
        String.class,
        (flow, input) -> {
          flow.artifact("notes/ü.txt", input);
          flow.approval("manager").timeout(deadline);
          return input;
        });
  }

  private static void awaitStatus(Workbench workbench, RunStatus status)
      throws InterruptedException {
    await(() -> workbench.result("run").status() == status && !workbench.isDriven("run"));
  }

  @Test
  void anInstanceThatIsCutOffStopsItsCallStartsNoOtherAndReportsNoFailure() throws Exception {
    List<RunStatus> heard = new CopyOnWriteArrayList<>();
    Workbench first =
        own(
            linked()
                .listener(
                    event -> {
                      if (event.event() instanceof Event.RunStopped stop) {
                        heard.add(stop.status());
                      }
                    })
                .build());
    RunHandle<String> run = first.start(order("first", true), "it", RUN);
    entered.await();
    link.cut();
    Workbench second = own(beside().register(order("second", true)).build());

    stopped.await();
    awaitStatus(second, RunStatus.COMPLETED);
    List<RunEvent> events = second.events("run", 0);
    link.mend();

    assertThat(run.await().output()).isEqualTo("it");
    assertThat(heard).containsExactly(RunStatus.SUSPENDED);
    assertThat(done).containsExactly("charge on second", "ship on second");
    assertThat(second.events("run", 0)).isEqualTo(events);
  }

  @Test
  void anOutageLongerThanTheLeaseLetsWorkThatCannotBeRepeatedFinish() throws Exception {
    RunHandle<String> run = own(linked().build()).start(order("first", false), "it", RUN);
    entered.await();
    link.cut();
    awaitStatus(own(beside().build()), RunStatus.SUSPENDED);
    gate.countDown();
    stopped.await();
    link.mend();

    assertThat(run.await().status()).isEqualTo(RunStatus.COMPLETED);
    assertThat(done).containsExactly("charge on first", "ship on first");
  }

  @Test
  void aRunWhoseCallWasStoppedByAnOutageGoesOnForWhoeverAwaitsIt() throws Exception {
    RunHandle<String> run = own(linked().build()).start(order("first", true), "it", RUN);
    entered.await();
    link.cut();
    stopped.await();
    link.mend();

    assertThat(run.await().output()).isEqualTo("it");
    assertThat(done).containsExactly("charge on first", "ship on first");
  }

  @Test
  void aCancelWhileTheHolderIsCutOffIsKeptByWhoeverTakesOver() throws Exception {
    RunHandle<String> run = own(linked().build()).start(order("first", true), "it", RUN);
    entered.await();
    link.cut();
    Workbench client = own(beside().build());
    client.cancel("run");
    own(beside().register(order("second", true)).build());

    awaitStatus(client, RunStatus.CANCELLED);
    link.mend();

    assertThat(run.await().status()).isEqualTo(RunStatus.CANCELLED);
    assertThat(done).isEmpty();
  }

  @Test
  void closingDoesNotWaitForADatabaseThatIsGone() throws Exception {
    Workbench first = linked().build();
    RunHandle<String> run = first.start(order("first", false), "it", RUN);
    entered.await();
    link.cut();
    first.close();

    assertThat(run.await().status()).isEqualTo(RunStatus.SUSPENDED);
  }

  @Test
  void aClosedInstanceHandsItsRunsOnAtOnceButOnlyToTheirVersion() throws Exception {
    try (Workbench first = on("first").build()) {
      first.start(order("first", true), "it", RUN);
      entered.await();
    }
    PostgresRunStore store = store("other", direct(), LONG);
    Workflow<String, String> order = order("second", true);
    Workbench newer = own(on("newer").register(order.withVersion("2")).build());

    assertThat(newer.recover()).isEmpty();
    assertThat(newer.result("run").failures()).isEmpty();
    assertThat(store.due(Map.of("order", Set.of("2")), Instant.now())).isEmpty();
    awaitStatus(own(on("second").register(order).build()), RunStatus.COMPLETED);
    assertThat(store.wakeTimes(Instant.MAX)).isEmpty();
  }

  @Test
  void aReplyToAnyInstanceWakesTheRunAndAnyReadsItsArtifacts() throws Exception {
    String text = "\0 日本語 😀";
    try (Workbench first = on("first").build()) {
      first.start(approval(LONG), text, RUN).await();
    }
    own(on("second").register(approval(LONG)).build());
    Workbench client = own(on("client").build());

    assertThat(new String(client.artifact("run", "notes/ü.txt"), UTF_8)).isEqualTo(text);
    client.answer("run", client.questions().getFirst().id(), Reply.approve("ann"));
    awaitStatus(client, RunStatus.COMPLETED);
  }

  @Test
  void aDeadlineThatWasSetOnAnInstanceThatIsGoneFires() throws Exception {
    Workflow<String, String> approval = approval(Duration.ofSeconds(1));
    try (Workbench first = on("first").build()) {
      first.start(approval, "it", RUN).await();
    }
    Workbench second = own(on("second").register(approval).build());

    await(
        () ->
            second.events("run", 0).stream()
                .anyMatch(event -> event.event() instanceof Event.QuestionClosed));
  }

  @Test
  void aTasksResultIsInTheDatabaseBeforeTheNextCallOrAReportActsOnIt() {
    PostgresRunStore other = store("second", direct(), LONG);
    LongSupplier results =
        () ->
            other.read("run", 0).stream()
                .filter(entry -> entry.event() instanceof Event.CallFinished)
                .count();
    Action<Long, Long> count =
        Action.of("count", Long.class, Long.class, (before, call) -> results.getAsLong());
    Workflow<Long, Long> chain =
        Workflow.define(
            "chain",
            Long.class,
            Long.class,
            (flow, none) -> {
              flow.report("report", Ref.of("report.txt"), none, (input, run) -> "report");
              return flow.task("second", count, flow.task("first", count, none));
            });
    ArtifactStore reports =
        Reflection.newProxy(
            ArtifactStore.class,
            (proxy, method, arguments) -> done.add("after " + results.getAsLong()));

    assertThat(own(on("first").artifacts(reports).build()).run(chain, 0L, RUN).output()).isOne();
    assertThat(done).last().isEqualTo("after 2");
  }

  @Test
  void aPostThatTheHolderMissesAsItLetsGoLeavesTheRunDue() {
    PostgresRunStore holder = store("first", direct(), LONG);
    PostgresRunStore sender = store("second", direct(), LONG);
    try (Journal journal = holder.create("run")) {
      journal.sync();
      holder.setWakeTime("run", Optional.empty());
      sender.post("run", "reply", "text");
    }

    assertThat(sender.wakeTimes(Instant.now())).containsOnlyKeys("run");
  }

  @Test
  void aRunWithAWorkspaceAnAgentsSessionOrFilesStaysWithItsHost() throws Exception {
    Workflow<String, String> tied =
        Workflow.define(
            "tied",
            String.class,
            String.class,
            (flow, kind) -> {
              flow.runIf("a", kind.map("session"::equals), then -> then.agent("ask").prompt("Go."));
              flow.runIf(
                  "b", kind.map("files"::equals), then -> then.command("make", "touch", "f"));
              flow.approval("manager");
              return kind;
            });
    FakeAgentRuntime agents = new FakeAgentRuntime();
    agents.onStep("a/ask").answer("Done.");
    Path project = Files.createDirectory(folder.resolve("project"));
    try (Workbench home = on("home").runtime(agents).build()) {
      home.start(tied, "workspace", RUN.withId("workspace").withWorkspace(project)).await();
      home.start(tied, "session", RUN.withId("session")).await();
      home.start(tied, "files", RUN.withId("files")).await();
      home.start(tied, "files", RUN.withId("over")).await();
      home.cancel("over");
    }
    PostgresRunStore store = store("other", direct(), LONG);
    Workbench other = own(Workbench.builder().store(store).runtime(agents).register(tied).build());

    for (String id : List.of("workspace", "session", "files")) {
      other.answer(id, other.result(id).questions().getFirst().id(), Reply.approve("ann"));
      assertThatThrownBy(() -> other.resume(id))
          .isInstanceOf(ConflictException.class)
          .hasMessageContainingAll("stays with", folder.resolve("home").toString());
      assertThatThrownBy(() -> other.delete(id)).isInstanceOf(ConflictException.class);
    }
    assertThat(other.prune(Duration.ZERO)).isEmpty();
    assertThat(store.due(Map.of("tied", Set.of(tied.version())), Instant.now())).isEmpty();

    store.adopt("files");
    await(() -> other.result("files").succeeded());
    own(on("home").runtime(agents).register(tied).build());
    await(() -> other.result("workspace").succeeded() && other.result("session").succeeded());
  }

  @Test
  void aCommitWhoseAnswerIsLostIsNeitherLostNorDoubled() throws Exception {
    store("first", direct(), LONG);
    Set<Object> unanswered = ConcurrentHashMap.newKeySet();
    DataSource forgetful =
        after(
            DataSource.class,
            direct(),
            (arguments, connection) ->
                after(
                    Connection.class,
                    (Connection) connection,
                    (sql, statement) ->
                        statement instanceof PreparedStatement prepared
                                && sql[0].toString().matches("(?s).*(INSERT|UPDATE|DELETE).*")
                            ? after(
                                PreparedStatement.class,
                                prepared,
                                (none, result) -> {
                                  if (result instanceof Boolean && !unanswered.remove(sql[0])) {
                                    unanswered.add(sql[0]);
                                    throw new SQLException("The answer is lost", "08006");
                                  }
                                  return result;
                                })
                            : statement));
    Workbench workbench =
        own(
            Workbench.builder()
                .store(store("first", forgetful, LONG))
                .register(approval(LONG))
                .build());

    workbench.start(approval(LONG), "it", RUN).await();
    workbench.answer("run", workbench.questions().getFirst().id(), Reply.approve("ann"));
    awaitStatus(workbench, RunStatus.COMPLETED);

    assertThat(workbench.events("run", 0))
        .filteredOn(event -> event.event() instanceof Event.QuestionAnswered)
        .hasSize(1);
    workbench.delete("run");
    assertThat(workbench.runIds()).isEmpty();
  }

  private interface After {
    Object apply(Object[] arguments, Object result) throws SQLException;
  }

  private static <T> T after(Class<T> type, T real, After change) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          try {
            return change.apply(arguments, method.invoke(real, arguments));
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
