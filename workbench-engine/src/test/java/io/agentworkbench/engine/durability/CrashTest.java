package io.agentworkbench.engine.durability;

import static io.agentworkbench.engine.durability.Release.RUN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.agentworkbench.WorkbenchException;
import io.agentworkbench.engine.RunOptions;
import io.agentworkbench.engine.RunStores;
import io.agentworkbench.engine.Workbench;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.Question;
import io.agentworkbench.run.RunEvent;
import io.agentworkbench.run.RunResult;
import io.agentworkbench.run.RunStatus;
import io.agentworkbench.spi.AgentRequest;
import io.agentworkbench.spi.Journal;
import io.agentworkbench.spi.RunStore;
import io.agentworkbench.testing.Scenario;
import io.agentworkbench.testing.internal.ObservedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A crash leaves a prefix of the journal, so each prefix must lead to the same end. */
class CrashTest {
  @TempDir Path temp;
  private RunStore original;
  private Recovery recovery;
  private List<RunEvent> events;

  @BeforeEach
  void runWithoutACrash() {
    original = RunStores.journal(temp.resolve("original"));
    recovery = new Recovery(original);
    events = original.read(RUN, 0);
  }

  @Test
  void aCrashAtAnyRecordRepeatsOnlyTheCallsInFlight() {
    var release = Scenario.of(Release.WORKFLOW, "Ship it");
    release.critic("*").answerWith(Release::answer);
    release.agent("*").answerWith(Release::answer);
    release.person("*").approve();
    assertThat(release.assertSurvivesCrashes())
        .hasSizeGreaterThan(60)
        .allSatisfy(
            run -> {
              run.assertSucceeded();
              assertThat(run.events())
                  .map(RunEvent::event)
                  .filteredOn(Event.QuestionAsked.class::isInstance)
                  .hasSize(3);
              Map<String, String> keys = new HashMap<>();
              for (AgentRequest request :
                  Stream.of("plan", "write", "mend", "notes")
                      .flatMap(step -> run.requests(step).stream())
                      .toList()) {
                String earlier = keys.put(Recovery.identity(request), request.idempotencyKey());
                if (earlier != null) {
                  assertThat(request.redelivery()).isTrue();
                  assertThat(request.idempotencyKey()).isEqualTo(earlier);
                }
              }
            });
  }

  @Test
  void aSecondCrashAtAnyRecordOfTheRecoveryDoesNoHarm() {
    int inFlight =
        lastIndexOf(
            event -> event instanceof Event.CallStarted call && call.step().endsWith("write"));
    RunStore first = storeWith(events.subList(0, inFlight + 1));
    recovery.verify(first);
    List<RunEvent> recovered = first.read(RUN, 0);

    for (int count = inFlight + 2; count < recovered.size(); count++) {
      verify(storeWith(recovered.subList(0, count)), "after record " + count);
    }
  }

  @Test
  void aJournalCutAtAnyByteOfItsLastRecordResumes() throws IOException {
    Path state = temp.resolve("original");
    Path file = state.resolve("runs").resolve(RUN).resolve("journal.jsonl");
    int last = lastIndexOf(Event.CallFinished.class::isInstance);
    List<String> lines = Files.readAllLines(file).subList(0, last + 2);
    byte[] whole = (String.join("\n", lines) + "\n").getBytes(UTF_8);

    for (int cut = 0; cut <= lines.getLast().getBytes(UTF_8).length + 1; cut++) {
      Files.write(file, Arrays.copyOf(whole, whole.length - cut));
      verify(RunStores.journal(state), "without the last " + cut + " bytes");
    }
  }

  @Test
  void aStoreThatFailsAtAnyRecordStopsTheRunAndSaysWhy() {
    for (int record = 1; record <= events.size(); record++) {
      int failing = record;
      RunStore store = RunStores.inMemory();
      Agents agents = new Agents((request, context) -> Release.answer(request));
      RunStore full =
          new ObservedStore(
              store,
              event -> {
                if (event.sequence() >= failing) {
                  throw new WorkbenchException("No space left on device");
                }
              });

      String outcome;
      try (Workbench workbench = Release.workbench(full, agents)) {
        RunResult<?> result = Release.drive(workbench);
        outcome = result.status() + " " + result.failures();
      } catch (WorkbenchException e) {
        outcome = e.getMessage();
      }

      // The number of records varies a little with the order in which items meet.
      if (!completed(store)) {
        assertThat(outcome)
            .as("at record %d", record)
            .contains("No space left")
            .doesNotContain("COMPLETED");
      }
      assertThat(store.held(RUN)).isFalse();
      assertThat(agents.drain().size())
          .as("calls made, of those recorded before record %d", record)
          .isLessThanOrEqualTo(
              (int)
                  Recovery.events(store).stream()
                      .filter(Event.CallStarted.class::isInstance)
                      .count());
      verify(store, "by a full disk at record " + record);
    }
  }

  @Test
  void aCallAndAllThatItBuildsOnAreDurableBeforeItIsMade() {
    AtomicLong durable = new AtomicLong();
    Map<String, Long> starts = new ConcurrentHashMap<>();
    RunStore store =
        new ObservedStore(
            RunStores.inMemory(),
            new ObservedStore.Tap() {
              @Override
              public void appending(RunEvent event) {
                if (event.event() instanceof Event.CallStarted call) {
                  starts.put(call.key(), event.sequence());
                }
              }

              @Override
              public void synced(long sequence) {
                durable.accumulateAndGet(sequence, Math::max);
              }
            });
    Agents agents =
        new Agents(
            (request, context) -> {
              assertThat(durable)
                  .hasValueGreaterThanOrEqualTo(starts.get(request.idempotencyKey()));
              return Release.answer(request);
            });

    try (Workbench workbench = Release.workbench(store, agents)) {
      assertThat(Release.drive(workbench).failures()).isEmpty();
    }
    assertThat(starts).hasSize(11);
  }

  @Test
  void aDamagedOrNewerJournalIsRefusedBeforeAnyCallAndHidesNoOtherRun() throws IOException {
    Path file = temp.resolve("original/runs").resolve(RUN).resolve("journal.jsonl");
    String whole = Files.readString(file);
    Map<String, String> cases =
        Map.of(
            "is damaged at line", whole.replaceFirst("\"CallFinished\"", "\"CallFinishes\""),
            "newer Workbench", whole.replaceFirst("\"version\":2", "\"version\":3"));
    Agents agents = new Agents((request, context) -> Release.answer(request));
    try (Workbench workbench = Release.workbench(original, agents)) {
      workbench.run(Release.WORKFLOW, "Another", RunOptions.defaults().withId("sound"));
      agents.drain();
      for (Map.Entry<String, String> bad : cases.entrySet()) {
        Files.writeString(file, bad.getValue());

        assertThatThrownBy(() -> workbench.resume(Release.WORKFLOW, RUN).await())
            .isInstanceOf(WorkbenchException.class)
            .hasMessageContainingAll(bad.getKey(), file.toString());
        assertThat(workbench.questions()).map(Question::runId).containsExactly("sound");
        workbench.recover();

        assertThat(Files.readString(file)).isEqualTo(bad.getValue());
        assertThat(agents.drain()).isEmpty();
      }
      workbench.delete(RUN);
    }
    assertThat(original.runs()).containsExactly("sound");
  }

  private void verify(RunStore store, String when) {
    try {
      recovery.verify(store);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Crashed " + when + ": " + e, e);
    }
  }

  private static boolean completed(RunStore store) {
    return Recovery.events(store).stream()
        .anyMatch(
            event ->
                event instanceof Event.RunStopped stop && stop.status() == RunStatus.COMPLETED);
  }

  private int lastIndexOf(Predicate<Event> wanted) {
    return IntStream.range(0, events.size())
        .filter(i -> wanted.test(events.get(i).event()))
        .max()
        .orElseThrow();
  }

  private static RunStore storeWith(List<RunEvent> events) {
    RunStore store = RunStores.inMemory();
    try (Journal journal = store.create(RUN)) {
      events.forEach(journal::append);
    }
    return store;
  }
}
