package io.agentworkbench.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Workflow;
import io.agentworkbench.engine.RunHandle;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.RunStatus;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A service of {@link ClusterIT} in a JVM of its own. It answers each line of input with "done".
 */
final class Instance {
  static final Duration LEASE = Duration.ofSeconds(5);

  private final FileOutputStream effects;
  private final Map<String, CompletableFuture<Boolean>> toHold = new ConcurrentHashMap<>();
  private final List<CompletableFuture<RunStatus>> ends = new ArrayList<>();
  private final Semaphore left = new Semaphore(0);
  private final AtomicInteger entered = new AtomicInteger();
  private volatile CountDownLatch gate = new CountDownLatch(0);

  private Instance(Path folder) throws IOException {
    effects = new FileOutputStream(folder.resolve("effects").toFile());
  }

  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[1]);
    new Instance(folder)
        .serve(
            PostgresRunStore.builder(Databases.pool(arguments[0], 3))
                .lease(LEASE)
                .folder(folder)
                .build());
  }

  private Ref<String> order(Flow flow, Ref<String> kind) {
    Action<String, String> effect = Action.of("effect", String.class, String.class, this::effect);
    Ref<String> reserved = flow.task("reserve", effect, kind).repeatable();
    Ref<String> charged = flow.task("charge", effect, reserved).repeatable();
    flow.runIf("timer", kind.map("sleeps"::equals), then -> then.sleep("nap", LEASE));
    flow.runIf("bank", kind.map("waits"::equals), then -> then.signal("paid", String.class));
    return flow.task("ship", effect, charged).repeatable();
  }

  /** Gives a result that no other execution gives. The run's first charge waits at the gate. */
  private String effect(String input, ActionContext call) throws Exception {
    String result = UUID.randomUUID().toString();
    String line = String.join(" ", call.runId(), call.step(), call.idempotencyKey(), input, result);
    effects.write((line + "\n").getBytes(UTF_8));
    CompletableFuture<Boolean> held =
        call.step().equals("charge") ? toHold.remove(call.runId()) : null;
    if (held != null) {
      entered.incrementAndGet();
      held.complete(true);
      try {
        gate.await();
      } finally {
        left.release();
      }
    }
    return result;
  }

  private void serve(PostgresRunStore store) throws Exception {
    Workflow<String, String> order =
        Workflow.define("order", String.class, String.class, this::order);
    Workbench workbench = Workbench.builder().store(store).register(order).build();
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    System.out.println("done");
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ", -1);
      switch (words[0]) {
        case "open" -> gate.countDown();
        case "await-calls" -> left.acquire(entered.getAndSet(0));
        case "await-runs" -> {
          if (ends.stream().anyMatch(end -> end.join() == RunStatus.FAILED)) {
            throw new IllegalStateException("A run was reported as failed");
          }
        }
        default ->
            start(
                workbench, order, words[0], Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      }
      System.out.println("done");
    }
  }

  /** Returns when each is held in its charge, or else has stopped here. */
  private void start(
      Workbench workbench, Workflow<String, String> order, String kind, int from, int to) {
    if (kind.equals("held")) {
      gate = new CountDownLatch(1);
    }
    List<CompletableFuture<?>> arrivals = new ArrayList<>();
    for (int i = from; i < to; i++) {
      String id = "run" + i;
      CompletableFuture<Boolean> held = new CompletableFuture<>();
      if (kind.equals("held")) {
        toHold.put(id, held);
      }
      RunHandle<String> run = workbench.start(order, kind, RunOptions.defaults().withId(id));
      CompletableFuture<RunStatus> end =
          CompletableFuture.supplyAsync(() -> run.await().status(), Thread::startVirtualThread);
      ends.add(end);
      arrivals.add(CompletableFuture.anyOf(held, end));
    }
    arrivals.forEach(CompletableFuture::join);
  }
}
