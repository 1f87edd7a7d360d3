package io.agentworkbench.postgres;

import static io.agentworkbench.postgres.Databases.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.SpendCap;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.WorkbenchBuilder;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.FakeAgentRuntime;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What operators do to a store: deploy, move, prune and cap. */
class OperationsIT {
  private static final Workflow<String, String> ECHO =
      Workflow.define("echo", String.class, String.class, (flow, input) -> input);
  private static final Workflow<String, String> ASK =
      Workflow.define(
          "ask", String.class, String.class, (flow, input) -> flow.agent("ask").prompt("Go."));
  private static final Workflow<String, String> SIGN = signed(false);

  @TempDir Path folder;
  private final String schema = Databases.newSchema();
  private final FakeAgentRuntime agents = new FakeAgentRuntime();

  @BeforeEach
  void eachCallCostsADollar() {
    agents.onAny().answer("Done.").using(Usage.tokens(1, 1).withCost(BigDecimal.ONE));
  }

  private static Workflow<String, String> signed(boolean drafted) {
    return Workflow.define(
        drafted ? "draft" : "sign",
        String.class,
        String.class,
        (flow, input) -> {
          if (drafted) {
            flow.agent("draft").prompt("Go.");
          }
          flow.approval("manager");
          return input;
        });
  }

  private PostgresRunStore store(String host) {
    return Databases.store(schema, folder.resolve(host)).build();
  }

  private WorkbenchBuilder on(RunStore store) {
    return Workbench.builder().store(store).runtime(agents);
  }

  private static RunOptions id(String id) {
    return RunOptions.defaults().withId(id);
  }

  @Test
  void movedRunsAreDueOnlyIfTheyHaveNotEndedAndStayWithTheirAgentsSession() throws Exception {
    PostgresRunStore home = store("home");
    try (Workbench files = on(RunStores.journal(folder.resolve("home"))).build();
        Workbench database = on(home).build();
        Workbench other = on(store("other")).register(SIGN).build()) {
      files.run(ASK, "", id("over"));
      files.run(signed(true), "", id("session"));
      files.run(SIGN, "", id("free"));
      files.answer("free", "q1", Reply.approve("ann"));

      assertThat(files.moveRuns(database).left()).isEmpty();

      assertThat(home.wakeTimes(Instant.MAX)).doesNotContainKey("over");
      assertThatThrownBy(() -> other.resume(signed(true), "session"))
          .hasMessageContaining("its agent's session");
      await(() -> other.result("free").succeeded());
      assertThat(other.prune(Duration.ZERO)).contains("over");
    }
  }

  @Test
  void aReplyToANewerVersionWaitsForAnInstanceWithTheRunsOwn() throws Exception {
    try (Workbench old = on(store("old")).build()) {
      old.run(SIGN, "it", id("run"));
    }
    try (Workbench newer = on(store("newer")).register(SIGN.withVersion("2")).build()) {
      newer.answer("run", "q1", Reply.approve("ann"));
      assertThat(newer.result("run").status()).isEqualTo(RunStatus.WAITING);
      assertThat(newer.findQuestions(RunQuery.all()).items()).isEmpty();

      try (Workbench both = on(store("both")).register(SIGN).build()) {
        await(() -> both.result("run").succeeded());
      }
    }
  }

  @Test
  void twoInstancesPruneTogether() {
    try (Workbench one = on(store("one")).build();
        Workbench two = on(store("two")).build()) {
      for (int i = 0; i < 10; i++) {
        one.run(ECHO, "");
      }
      CompletableFuture<?> beside = CompletableFuture.runAsync(() -> two.prune(Duration.ZERO));
      one.prune(Duration.ZERO);
      beside.join();

      assertThat(one.runIds()).isEmpty();
    }
  }

  @Test
  void oddLabelsAndALargeValueAreFoundSummedAndMovedUnchanged() {
    String large = "日本\\uD800\0".repeat(200_000);
    List<String> tenants =
        List.of("", "a,b\"}'--", "\0\uD800", "$schema ?", "NULL", "é".repeat(5000));
    try (Workbench database = on(store("one")).build();
        Workbench files = on(RunStores.journal(folder.resolve("files"))).build()) {
      database.run(ECHO, large, id("large"));
      for (int i = 0; i < tenants.size(); i++) {
        database.run(ASK, "", id("r" + i).withLabel("tenant", tenants.get(i)));
      }
      for (Workbench holder : List.of(database, files)) {
        if (holder == files) {
          assertThat(database.moveRuns(files).left()).isEmpty();
        }
        assertThat(holder.result("large").output().asText().equals(large)).isTrue();
        assertThat(holder.spend("tenant")).containsOnlyKeys(tenants);
        for (int i = 0; i < tenants.size(); i++) {
          assertThat(holder.findRuns(RunQuery.all().withLabel("tenant", tenants.get(i))).items())
              .extracting(RunSummary::runId)
              .containsExactly("r" + i);
        }
      }
    }
  }

  @Test
  void anOutageWhileACapIsCheckedFailsNoRun() {
    store("one");
    AtomicLong downUntil = new AtomicLong();
    SpendCap cap =
        SpendCap.usd(
            "tenant",
            tenant -> {
              downUntil.compareAndSet(0, System.currentTimeMillis() + 2500);
              return Optional.of(BigDecimal.TEN);
            });
    try (HikariDataSource pool = Databases.pool(Databases.url(), 1)) {
      DataSource failing =
          Reflection.newProxy(
              DataSource.class,
              (proxy, method, arguments) -> {
                if (System.currentTimeMillis() < downUntil.get()) {
                  throw new SQLException("The database is down", "08001");
                }
                return pool.getConnection();
              });
      PostgresRunStore store =
          PostgresRunStore.builder(failing)
              .schema(schema)
              .folder(folder)
              .lease(Duration.ofSeconds(1))
              .build();
      try (Workbench engine = on(store).spendCap(cap).build()) {
        assertThat(engine.run(ASK, "", id("run").withLabel("tenant", "acme")).failures()).isEmpty();
        assertThat(engine.spend("tenant").get("acme").costUsd()).isEqualByComparingTo("1");
      }
    }
  }
}
