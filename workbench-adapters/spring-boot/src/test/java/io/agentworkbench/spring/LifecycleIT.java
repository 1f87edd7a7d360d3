package io.agentworkbench.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.Action;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.postgres.live.PostgresServer;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.RunClock;
import io.agentworkbench.testing.FakeClock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.CommandLineRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.GenericApplicationContext;

class LifecycleIT {
  @TempDir Path state;
  private final String database = PostgresServer.shared().newDatabase();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final FakeClock clock = new FakeClock();

  private ConfigurableApplicationContext start(
      Workflow<?, ?> workflow, Consumer<GenericApplicationContext> more) {
    return Applications.start(
        more.andThen(
            beans -> {
              beans.getBeanFactory().registerSingleton("workflow", workflow);
              beans.registerBean(RunClock.class, () -> clock);
              beans.registerBean(
                  HikariDataSource.class,
                  () -> {
                    var pool = new HikariDataSource();
                    pool.setJdbcUrl(database);
                    pool.setAutoCommit(false);
                    return pool;
                  });
            }),
        "workbench.state=" + state);
  }

  private Action<String, String> noting(String name, CountDownLatch begun, CountDownLatch mayEnd) {
    return Action.of(
        name,
        String.class,
        String.class,
        (input, call) -> {
          begun.countDown();
          mayEnd.await();
          log.add(name);
          return name;
        });
  }

  @Test
  void aCallInFlightIsRecordedBeforeThePoolClosesAndTheNextStartGoesOn() throws Exception {
    CountDownLatch begun = new CountDownLatch(1);
    CountDownLatch mayEnd = new CountDownLatch(1);
    Workflow<String, String> workflow =
        Workflow.define(
            "two",
            String.class,
            String.class,
            (flow, input) ->
                flow.task(
                    "send",
                    noting("send", begun, mayEnd),
                    flow.task("pay", noting("pay", begun, mayEnd), input)));
    var first = start(workflow, beans -> {});
    String id = first.getBean(Workbench.class).start(workflow, "").runId();
    SmartLifecycle lifecycle = first.getBean("workbenchLifecycle", SmartLifecycle.class);
    begun.await();

    Thread closing = Thread.ofPlatform().start(first::close);
    while (lifecycle.isRunning() || closing.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }
    mayEnd.countDown();
    closing.join();
    assertThat(log).containsExactly("pay");

    try (var second =
        start(
            workflow,
            beans ->
                beans.registerBean(CommandLineRunner.class, () -> arguments -> log.add("ready")))) {
      assertThat(second.getBean(Workbench.class).await(id).succeeded()).isTrue();
    }
    assertThat(log).containsExactly("pay", "ready", "send");
  }

  @Test
  void aSleepThatHasEndedWaitsForTheApplication() {
    Workflow<String, String> workflow =
        Workflow.define(
            "nap",
            String.class,
            String.class,
            (flow, input) -> {
              flow.sleep("nap", Duration.ofDays(1));
              return input;
            });
    String id;
    try (var first = start(workflow, beans -> {})) {
      id = first.getBean(Workbench.class).run(workflow, "").runId();
    }

    try (var second =
        start(
            workflow,
            beans ->
                beans.registerBean(
                    CommandLineRunner.class,
                    () ->
                        arguments -> {
                          clock.advance(Duration.ofDays(2));
                          log.add(beans.getBean(Workbench.class).await(id).status().name());
                        }))) {
      assertThat(log).containsExactly(RunStatus.WAITING.name());
      assertThat(second.getBean(Workbench.class).await(id).succeeded()).isTrue();
    }
  }
}
