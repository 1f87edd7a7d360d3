package io.agentworkbench.testing;

import static io.agentworkbench.testing.RunStoreContract.same;

import io.agentworkbench.agent.Usage;
import io.agentworkbench.engine.internal.store.MemoryIndex;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunQuery;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.run.RunSummary;
import io.agentworkbench.run.Spend;
import io.agentworkbench.spi.Charge;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunIndex;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.internal.SampleEvents;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * The part of {@link RunStoreContract} about queries. A store without an index answers them from
 * its journals, and is not expected to keep the charges of deleted runs.
 */
final class IndexChecks {
  private static final Instant START = Instant.parse("2030-01-31T23:59:58.000000001Z");
  private static final String ODD = "O'Neil \"%_\\\n\0 日本語 😀";
  private static final Usage USAGE = Usage.tokens(10, 1).withCost(new BigDecimal("0.125"));

  private IndexChecks() {}

  static List<ContractCheck> all(
      BiFunction<String, RunStoreContract.Scenario, ContractCheck> check) {
    return List.of(
        check.apply("queries find what matches, in order and in pages", IndexChecks::finds),
        check.apply("queries follow a run from its start to its deletion", IndexChecks::follows),
        check.apply("spend is summed by label and time", IndexChecks::sums),
        check.apply("a charge counts once, and outlives its run", IndexChecks::keepsCharges));
  }

  private static void finds(RunStore store, RunStore other) {
    List<RunSummary> all = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      // Three start at each time, with ids that a database's collation would order otherwise.
      String id = List.of("a-", "B.", "a_").get(i % 3) + i;
      List<Event> events = new ArrayList<>();
      events.add(
          SampleEvents.started(
              i % 2 == 0 ? "even" : ODD,
              Map.of("tenant", i % 3 == 0 ? ODD : "b", ODD, "" + i % 4)));
      if (i % 5 == 0) {
        events.add(SampleEvents.asked(id, "q1"));
      }
      if (i % 4 == 1) {
        events.add(new Event.MessagePosted("tell", "Hello"));
      }
      if (i % 7 != 0) {
        events.add(SampleEvents.stopped(List.of(RunStatus.values()).get(i % 7)));
      }
      all.add(RunSummary.of(write(store, id, START.plusNanos(i / 3), events)).orElseThrow());
    }
    store.create("empty").close();
    all.sort(Comparator.comparing(RunSummary::position).reversed());
    RunQuery any = RunQuery.all().withLimit(5);
    for (RunQuery query :
        List.of(
            any,
            any.withStatus(RunStatus.RUNNING),
            any.withStatus(RunStatus.WAITING, RunStatus.COMPLETED),
            any.withStatus(Set.of()),
            any.withWorkflow(ODD),
            any.withLabel("tenant", ODD),
            any.withLabel("tenant", "b").withLabel(ODD, "1"),
            any.withLabel("tenant", "B"),
            any.startedSince(START.plusNanos(1)).startedBefore(START.plusNanos(3)),
            any.withQuestions().withLimit(1),
            any.withMessages())) {
      List<RunSummary> left = all.stream().filter(query::matches).toList();
      for (RunQuery page = query; ; ) {
        List<RunSummary> expected = left.stream().limit(query.limit()).toList();
        same("a page", expected, index(other).find(page));
        if (expected.isEmpty()) {
          break;
        }
        left = left.subList(expected.size(), left.size());
        page = query.after(expected.getLast().position());
      }
    }
  }

  private static void follows(RunStore store, RunStore other) {
    List<RunEvent> events =
        SampleEvents.numbered(
            "run",
            START,
            List.of(
                SampleEvents.started("flow", Map.of("tenant", "a")),
                SampleEvents.asked("run", "q1"),
                SampleEvents.stopped(RunStatus.WAITING),
                SampleEvents.resumed("flow", Map.of("tenant", "b")),
                new Event.QuestionClosed("q1", Event.QuestionClosed.Cause.WITHDRAWN),
                SampleEvents.used(USAGE),
                SampleEvents.stopped(RunStatus.COMPLETED),
                SampleEvents.resumed("flow", Map.of())));
    store.create("run").close();
    for (int count = 1; count <= events.size(); count++) {
      List<RunEvent> sofar = events.subList(0, count);
      try (Journal journal = store.open("run")) {
        journal.append(sofar.getLast());
        journal.sync();
        shows(other, RunSummary.of(sofar).orElseThrow());
      }
      shows(other, RunSummary.of(sofar).orElseThrow());
    }
    store.delete("run");
    same("runs once deleted", List.of(), index(other).find(RunQuery.all()));
    List<RunEvent> again =
        write(store, "run", START.plusSeconds(86_400), List.of(events.getFirst().event()));
    shows(other, RunSummary.of(again).orElseThrow());
  }

  private static void shows(RunStore store, RunSummary run) {
    RunQuery any = RunQuery.all();
    for (RunQuery query :
        List.of(
            any,
            any.withQuestions(),
            any.withLabel("tenant", "a"),
            any.withStatus(RunStatus.WAITING),
            any.withStatus(RunStatus.COMPLETED))) {
      same(
          "runs after event " + run.sequence(),
          query.matches(run) ? List.of(run) : List.of(),
          index(store).find(query));
    }
  }

  private static void sums(RunStore store, RunStore other) {
    Event call = SampleEvents.used(USAGE);
    write(store, "unlabelled", START, List.of(SampleEvents.started("flow", Map.of()), call));
    List<RunEvent> events =
        SampleEvents.numbered(
            "run",
            START,
            List.of(
                SampleEvents.started("flow", Map.of("tenant", ODD, "team", "t")),
                call,
                SampleEvents.used(Usage.unknown()),
                SampleEvents.resumed("flow", Map.of("tenant", "b", "team", "t")),
                call));
    Spend one = Spend.none().plus(USAGE);
    Spend unknown = Spend.none().plus(Usage.unknown());
    try (Journal journal = store.create("run")) {
      events.forEach(journal::append);
      journal.sync();
      sameSpend(
          "spend of a run at work",
          Map.of(ODD, one.plus(unknown), "b", one),
          index(other).spend("tenant", Instant.MIN, Instant.MAX));
    }
    sameSpend(
        "spend between two times",
        Map.of(ODD, unknown),
        index(other).spend("tenant", events.get(2).time(), events.get(4).time()));
    sameSpend(
        "spend of one value",
        Map.of("t", one.plus(unknown)),
        Map.of("t", index(other).spend("team", "t", events.get(1).time().plusNanos(1))));
    same("spend of no label", Map.of(), index(other).spend("none", Instant.MIN, Instant.MAX));
    same("calls of no value", 0L, index(other).spend("team", "none", Instant.MIN).calls());
  }

  private static void keepsCharges(RunStore store, RunStore other) {
    List<Event> events =
        List.of(SampleEvents.started("flow", Map.of("tenant", "a")), SampleEvents.used(USAGE));
    write(store, "run", START, events);
    List<Charge> charges = index(other).charges();
    same("charges", 1, charges.size());
    if (store.index().isEmpty()) {
      return;
    }
    store.delete("run");
    same("calls once deleted", 1L, index(other).spend("tenant", "a", Instant.MIN).calls());
    // As when a run that has moved away comes back.
    write(store, "run", START, events);
    index(store).add(charges);
    same("calls once restored", 1L, index(other).spend("tenant", "a", Instant.MIN).calls());
    store.delete("run");
    write(store, "run", START.plusSeconds(60), events);
    Charge foreign = new Charge("gone", 7, START, Map.of("tenant", "a"), Spend.none().plus(USAGE));
    index(store).add(List.of(foreign, foreign));
    same("calls of three runs", 3L, index(other).spend("tenant", "a", Instant.MIN).calls());
    same("charges of three runs", 3, index(other).charges().size());
    same("the charge added", true, index(other).charges().contains(foreign));
  }

  /** A database may give a sum another scale. */
  private static void sameSpend(String what, Map<String, Spend> expected, Map<String, Spend> sums) {
    same(what, expected.keySet(), sums.keySet());
    sums.forEach((value, sum) -> same(what, plain(expected.getOrDefault(value, sum)), plain(sum)));
  }

  private static Spend plain(Spend sum) {
    return new Spend(
        sum.calls(),
        sum.inputTokens(),
        sum.outputTokens(),
        sum.costUsd().stripTrailingZeros(),
        sum.callsWithoutTokens(),
        sum.callsWithoutCost());
  }

  private static RunIndex index(RunStore store) {
    return MemoryIndex.of(store);
  }

  private static List<RunEvent> write(
      RunStore store, String id, Instant start, List<Event> events) {
    List<RunEvent> numbered = SampleEvents.numbered(id, start, events);
    try (Journal journal = store.create(id)) {
      numbered.forEach(journal::append);
    }
    return numbered;
  }
}
