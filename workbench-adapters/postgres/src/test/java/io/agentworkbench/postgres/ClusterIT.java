package io.agentworkbench.postgres;

import static io.agentworkbench.postgres.Databases.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.engine.durability.ChildJvm;
import io.agentworkbench.postgres.live.PostgresServer;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Three instances in JVMs of their own and 1,000 runs, through every kind of failure. */
class ClusterIT {
  private static final int RUNS = 1000;

  private record Effect(String key, String input, String result) {}

  @TempDir Path folder;
  private final PostgresServer server = PostgresServer.start(false);
  private final String url = server.newDatabase();
  private final HikariDataSource pool = Databases.pool(url, 2);
  private final List<ChildJvm> children = new ArrayList<>();

  @AfterEach
  void stop() {
    children.forEach(ChildJvm::close);
    pool.close();
    server.close();
  }

  @Test
  @Timeout(value = 8, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void everyRunEndsRightAndNoFinishedEffectIsRepeated() throws Exception {
    try (Link link = new Link(server.port())) {
      // Together, on an empty database.
      ChildJvm killed = instance(url);
      ChildJvm paused = instance(url);
      ChildJvm cutOff = instance(link.url(url));
      for (ChildJvm child : children) {
        child.expect("done");
      }
      try (Workbench client =
          Workbench.builder()
              .store(PostgresRunStore.builder(pool).folder(folder).build())
              .build()) {
        tell(killed, "held 0 150", "waits 150 200", "sleeps 200 250");
        killed.kill();
        ChildJvm fresh = instance(url);
        for (int i = 150; i < 200; i++) {
          client.signal("run" + i, "paid", "yes");
        }
        awaitCompleted(client, 250);
        fresh.expect("done");

        tell(paused, "held 250 500");
        signal(paused, "STOP");
        awaitCompleted(client, 500);
        paused.send("open");
        signal(paused, "CONT");
        paused.expect("done");
        tell(paused, "await-calls", "await-runs");

        tell(cutOff, "held 500 750");
        link.cut();
        // The gate stays shut, so only the instance itself can end these calls.
        tell(cutOff, "await-calls");
        awaitCompleted(client, 750);
        link.mend();
        tell(cutOff, "await-runs");

        tell(fresh, "held 750 850");
        tell(paused, "held 850 925");
        tell(cutOff, "held 925 1000");
        server.crash();
        tell(fresh, "open");
        tell(paused, "open");
        // These end only as their leases run out, so the outage is longer than those.
        tell(cutOff, "await-calls");
        Thread.sleep(Instance.LEASE.dividedBy(4));
        server.up();
        awaitCompleted(client, RUNS);
        for (ChildJvm child : List.of(fresh, paused, cutOff)) {
          tell(child, "await-runs");
        }

        verify(client);
      }
    }
  }

  private void verify(Workbench client) throws IOException {
    Map<String, List<Effect>> effects = new HashMap<>();
    for (int i = 0; i < children.size(); i++) {
      for (String line : Files.readAllLines(folder.resolve("host" + i).resolve("effects"))) {
        String[] words = line.split(" ", -1);
        effects
            .computeIfAbsent(words[0] + " " + words[1], step -> new ArrayList<>())
            .add(new Effect(words[2], words[3], words[4]));
      }
    }
    assertThat(effects).hasSize(3 * RUNS);
    for (int i = 0; i < RUNS; i++) {
      String id = "run" + i;
      List<Event> events = client.events(id, 0).stream().map(RunEvent::event).toList();
      String value = ((Event.RunStarted) events.getFirst()).input().asText();
      for (String step : List.of("reserve", "charge", "ship")) {
        value = verify(id, step, value, events, effects.get(id + " " + step));
      }
      List<Event.RunStopped> ends =
          events.stream()
              .flatMap(event -> event instanceof Event.RunStopped stop ? Stream.of(stop) : null)
              .filter(
                  stop ->
                      stop.status() != RunStatus.WAITING && stop.status() != RunStatus.SUSPENDED)
              .toList();
      assertThat(ends).as(id).containsExactly((Event.RunStopped) events.getLast());
      assertThat(ends.getFirst().failures()).as(id).isEmpty();
      assertThat(ends.getFirst().output().orElseThrow().asText()).as(id).isEqualTo(value);
    }
    for (String interrupted : List.of("run0", "run250", "run500")) {
      assertThat(effects.get(interrupted + " charge")).as(interrupted).hasSizeGreaterThan(1);
    }
  }

  /** Gives the step's one recorded result. */
  private static String verify(
      String id, String step, String input, List<Event> events, List<Effect> effects) {
    int starts = 0;
    String result = null;
    for (Event event : events) {
      if (event instanceof Event.CallStarted call && call.step().equals(step)) {
        assertThat(result).as("%s starts %s again after its result", id, step).isNull();
        starts++;
      } else if (event instanceof Event.CallFinished call
          && call.step().equals(step)
          && call.ending() == Event.Ending.SETTLED) {
        assertThat(result).as("%s has a second result of %s", id, step).isNull();
        result = call.value().asText();
      }
    }
    assertThat(effects)
        .as("effects of %s %s", id, step)
        .hasSizeLessThanOrEqualTo(starts)
        .allMatch(effect -> effect.key().equals(effects.getFirst().key()), "has the same key")
        .allMatch(effect -> effect.input().equals(input), "follows the recorded result")
        .extracting(Effect::result)
        .contains(result);
    return result;
  }

  private ChildJvm instance(String database) throws IOException {
    Path own = Files.createDirectory(folder.resolve("host" + children.size()));
    children.add(ChildJvm.start(Instance.class, database, own));
    return children.getLast();
  }

  private static void tell(ChildJvm child, String... lines) throws IOException {
    for (String line : lines) {
      child.send(line);
      child.expect("done");
    }
  }

  private static void signal(ChildJvm child, String name) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + child.pid()).start().waitFor())
        .isZero();
  }

  private static void awaitCompleted(Workbench client, int count) throws InterruptedException {
    RunQuery unfinished =
        RunQuery.all().withStatus(RunStatus.RUNNING, RunStatus.WAITING, RunStatus.SUSPENDED);
    await(() -> client.findRuns(unfinished.withLimit(1)).items().isEmpty());
    assertThat(
            client.findRuns(RunQuery.all().withStatus(RunStatus.COMPLETED).withLimit(RUNS)).items())
        .hasSize(count);
  }
}
