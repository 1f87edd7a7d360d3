package io.agentworkbench.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.Ref;
import io.agentworkbench.Reply;
import io.agentworkbench.Workflow;
import io.agentworkbench.agent.Usage;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Page;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.FakeAgentRuntime;
import io.agentworkbench.testing.FakeClock;
import io.agentworkbench.testing.internal.SampleEvents;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pages of runs and questions, spend by label, and caps on it. */
class QueriesTest {
  private static final Workflow<String, String> WORK =
      Workflow.define(
          "work",
          String.class,
          String.class,
          (flow, in) -> {
            flow.agent("first").prompt("Begin.");
            return flow.agent("second").prompt("End.");
          });
  private static final Workflow<String, String> SIGN =
      Workflow.define(
          "sign",
          String.class,
          String.class,
          (flow, in) -> {
            flow.pipeline("each", Ref.of(List.of(1, 2, 3)), (each, item) -> each.approval("ok"));
            return in;
          });

  private final FakeAgentRuntime fake = new FakeAgentRuntime();
  private final FakeClock clock = new FakeClock(Instant.parse("2030-01-31T23:00:00Z"));
  private final List<String> read = new CopyOnWriteArrayList<>();
  private final RunStore memory = RunStores.inMemory();

  @TempDir Path state;

  private WorkbenchBuilder builder(RunStore store) {
    return Workbench.builder().runtime(fake).clock(clock).store(store);
  }

  private void eachCallCostsADollar() {
    fake.on(request -> true).answer("ok").using(Usage.tokens(1, 1).withCost(BigDecimal.ONE));
  }

  private RunResult<String> run(
      Workbench engine, Workflow<String, String> flow, String id, String tenant) {
    clock.advance(Duration.ofSeconds(1));
    return engine.run(flow, "", RunOptions.defaults().withId(id).withLabel("tenant", tenant));
  }

  /** Notes whose journals are read. Without an index, it is a store written for 0.1.0. */
  private RunStore watched(boolean indexed) {
    return (RunStore)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {RunStore.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("read")) {
                read.add((String) arguments[0]);
              }
              try {
                return method.getName().equals("index") && !indexed
                    ? Optional.empty()
                    : method.invoke(memory, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static List<String> ids(Page<RunSummary> page) {
    return page.items().stream().map(RunSummary::runId).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void pagesNeitherRepeatNorSkipWhileRunsComeAndQuestionsAreAnswered(boolean indexed) {
    eachCallCostsADollar();
    try (Workbench engine = builder(watched(indexed)).build()) {
      run(engine, SIGN, "a", "acme");
      run(engine, WORK, "b", "acme");
      run(engine, SIGN, "c", "acme");
      run(engine, SIGN, "d", "other");
      RunQuery acme = RunQuery.all().withLabel("tenant", "acme").withLimit(2);
      Page<RunSummary> runs = engine.findRuns(acme);
      Page<Question> first = engine.findQuestions(acme);
      run(engine, SIGN, "e", "acme");
      engine.answer("c", "q1", Reply.approve("Li"));
      engine.answer("a", "q2", Reply.approve("Li"));

      assertThat(ids(runs)).containsExactly("c", "b");
      Page<RunSummary> rest = engine.findRuns(acme.after(runs.next().orElseThrow()));
      assertThat(ids(rest)).containsExactly("a");
      assertThat(rest.next()).isEmpty();
      Page<Question> second = engine.findQuestions(acme.after(first.next().orElseThrow()));
      Page<Question> third = engine.findQuestions(acme.after(second.next().orElseThrow()));
      assertThat(Stream.of(first, second, third).flatMap(page -> page.items().stream()))
          .extracting(question -> question.runId() + question.id())
          .containsExactly("cq1", "cq2", "cq3", "aq1", "aq3");
      assertThat(third.next()).isEmpty();
      assertThat(engine.spend("tenant")).isEqualTo(Map.of("acme", engine.result("b").spend()));
      assertThatThrownBy(() -> acme.after("2")).hasMessageContaining("marks no page");
    }
  }

  @Test
  void aRunWithoutAStopIsRunningOnlyWhileItIsHeld() {
    try (Workbench engine = builder(memory).build()) {
      RunQuery running = RunQuery.all().withStatus(RunStatus.RUNNING);
      RunQuery suspended = RunQuery.all().withStatus(RunStatus.SUSPENDED);
      try (Journal journal = memory.create("run")) {
        journal.append(new RunEvent("run", 1, clock.now(), SampleEvents.started("work", Map.of())));
        assertThat(ids(engine.findRuns(running))).containsExactly("run");
        assertThat(ids(engine.findRuns(suspended))).isEmpty();
      }
      assertThat(ids(engine.findRuns(running))).isEmpty();
      assertThat(ids(engine.findRuns(suspended))).containsExactly("run");
    }
  }

  @Test
  void recoverPruneAndTheInboxReadOnlyTheJournalsThatConcernThem() {
    eachCallCostsADollar();
    try (Workbench engine = builder(watched(true)).register(WORK).register(SIGN).build()) {
      run(engine, WORK, "old", "acme");
      run(engine, SIGN, "waits", "acme");
      clock.advance(Duration.ofDays(2));
      run(engine, WORK, "new", "acme");
      read.clear();

      assertThat(engine.findRuns(RunQuery.all()).items()).hasSize(3);
      assertThat(engine.inbox()).isEmpty();
      assertThat(read).isEmpty();
      assertThat(engine.questions()).hasSize(3);
      assertThat(engine.recover()).isEmpty();
      assertThat(read).containsOnly("waits");
      read.clear();
      assertThat(engine.prune(Duration.ofDays(1))).containsExactly("old");
      assertThat(read).containsOnly("old");
    }
  }

  @Test
  void withoutAnIndexAListAndWhatItLeftOutReadEachJournalOnce() {
    eachCallCostsADollar();
    try (Workbench engine = builder(watched(false)).build()) {
      run(engine, WORK, "good", "acme");
      memory.create("empty").close();
      read.clear();

      assertThat(ids(engine.findRuns(RunQuery.all()))).containsExactly("good");
      assertThat(engine.unreadableRuns()).containsExactly("empty");
      assertThat(read).containsExactlyInAnyOrder("good", "empty");
      memory.delete("empty");
      assertThat(engine.unreadableRuns()).isEmpty();
    }
  }

  @Test
  void pruningDeletesEachRunAsItIsJudgedAndBearsAnotherWhoPrunes() {
    eachCallCostsADollar();
    try (Workbench engine = builder(memory).build();
        Workbench other = builder(memory).build()) {
      List.of("a", "b", "c").forEach(id -> run(engine, WORK, id, "acme"));

      List<String> pruned =
          engine.prune(
              Duration.ZERO,
              run -> {
                if (run.runId().equals("b")) {
                  other.delete("b");
                } else if (run.runId().equals("c")) {
                  // Or "a" could be resumed now, and be deleted all the same.
                  assertThat(other.runIds()).containsExactly("c");
                }
                return true;
              });

      assertThat(pruned).containsExactly("a", "c");
    }
  }

  @Test
  void aCapHoldsAcrossRunsEnginesAndPruningUntilItIsRaised() {
    eachCallCostsADollar();
    AtomicInteger dollars = new AtomicInteger(3);
    SpendCap cap = SpendCap.usd("tenant", tenant -> Optional.of(BigDecimal.valueOf(dollars.get())));
    try (Workbench one = builder(RunStores.journal(state)).spendCap(cap).build();
        Workbench two = builder(RunStores.journal(state)).spendCap(cap).build()) {
      assertThat(run(one, WORK, "a", "acme").succeeded()).isTrue();
      assertThat(one.prune(Duration.ZERO)).containsExactly("a");

      RunResult<String> capped = run(two, WORK, "b", "acme");
      assertThat(capped.status()).isEqualTo(RunStatus.FAILED);
      assertThat(capped.failures().getFirst().kind()).isEqualTo(Failure.Kind.LIMIT);
      assertThat(capped.failures().getFirst().message())
          .contains("tenant 'acme' have used $3, and their cap is $3");
      assertThat(run(one, WORK, "c", "other").succeeded()).isTrue();
      assertThat(one.run(WORK, "").succeeded()).isTrue();
      assertThat(one.resume(WORK, "b").await().status()).isEqualTo(RunStatus.FAILED);

      dollars.set(4);
      assertThat(one.resume(WORK, "b").await().succeeded()).isTrue();
      assertThat(two.spend("tenant").get("acme").costUsd()).isEqualByComparingTo("4");
    }
  }

  @Test
  void aCapCountsRunsThatAreStillAtWork() throws InterruptedException {
    CountDownLatch working = new CountDownLatch(1);
    fake.onStep("first").answer("ok").using(Usage.tokens(1, 1).withCost(BigDecimal.ONE));
    fake.onStep("second")
        .answerWith(
            request -> {
              working.countDown();
              new CountDownLatch(1).await();
              return "";
            });
    try (Workbench one = builder(RunStores.journal(state)).build();
        Workbench two =
            builder(RunStores.journal(state))
                .spendCap(SpendCap.usd("tenant", BigDecimal.ONE))
                .build()) {
      one.start(WORK, "", RunOptions.defaults().withLabel("tenant", "acme"));
      working.await();
      RunResult<String> capped = run(two, WORK, "b", "acme");
      assertThat(capped.status()).isEqualTo(RunStatus.FAILED);
      assertThat(capped.spend().calls()).isZero();
    }
  }

  @Test
  void aMonthlyCapStartsAgainWithTheMonth() {
    eachCallCostsADollar();
    WorkbenchBuilder builder = builder(memory);
    builder.spendCap(SpendCap.usd("tenant", BigDecimal.ONE).perMonth(ZoneOffset.UTC));
    try (Workbench engine = builder.build()) {
      assertThat(run(engine, WORK, "a", "acme").failures().getFirst().message())
          .contains("since 2030-01-01", "the next period");
      clock.advance(Duration.ofHours(1));
      assertThat(engine.resume(WORK, "a").await().succeeded()).isTrue();
    }
  }

  @Test
  void aCapThatCannotBeKeptIsRefused() {
    fake.on(request -> true).answer("ok").using(Usage.unknown());
    SpendCap cap = SpendCap.usd("tenant", BigDecimal.TEN);
    assertThatThrownBy(builder(watched(false)).spendCap(cap)::build)
        .hasMessageContaining("needs a store with an index");
    try (Workbench engine = builder(memory).spendCap(cap).build()) {
      assertThat(run(engine, WORK, "a", "acme").failures().getFirst().message())
          .contains("answers without a cost");
      assertThat(run(engine, WORK, "b", "acme").spend().calls()).isZero();
    }
    SpendCap broken = SpendCap.usd("tenant", tenant -> Optional.of(new BigDecimal(tenant)));
    try (Workbench engine = builder(memory).spendCap(broken).build()) {
      assertThat(run(engine, WORK, "c", "acme").failures().getFirst().message())
          .contains("cannot be checked");
    }
  }
}
