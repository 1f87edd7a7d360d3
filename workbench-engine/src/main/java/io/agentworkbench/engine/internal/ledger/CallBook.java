package io.agentworkbench.engine.internal.ledger;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.StepKind;
import io.agentworkbench.internal.text.StepPaths;
import io.agentworkbench.run.Event;
import io.agentworkbench.run.RunResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latest record of each call, and the rule for reusing it.
 *
 * <p>Each finished call has an <i>order</i>: the sequence number of its record. Whoever walks the
 * graph carries the highest order among the calls before the present one, and a record is reused
 * only if its own order is higher. A call that runs again gets a number above all older ones, so
 * everything after it loses its record at once and for good, whenever a crash comes.
 */
public final class CallBook {
  /**
   * One call.
   *
   * @param fingerprint the request that it stands for
   * @param started null for a question, which has no start of this kind
   * @param interrupted whether any delivery under its present key was cut short
   * @param stale whether it saw a tree that someone has edited since
   */
  public record Entry(
      String fingerprint,
      Event.@Nullable CallStarted started,
      long startSequence,
      Event.@Nullable CallFinished finished,
      long order,
      boolean interrupted,
      boolean stale) {
    public boolean settled() {
      return finished != null && finished.ending() == Event.Ending.SETTLED;
    }

    /** Its order or, until it has one, the sequence number of its start. */
    public long position() {
      return order != 0 ? order : startSequence;
    }

    /** The name of a task's action; empty for other calls. */
    public String action() {
      return started == null ? "" : started.request().path("name").asText();
    }

    private boolean isWork() {
      return started != null && WORK.contains(started.kind());
    }

    /** Whether it has, or may have, taken effect. */
    private boolean tookEffect() {
      return finished == null || (settled() ? finished.failure().isEmpty() : interrupted);
    }
  }

  /** Marks the question whether to repeat an interrupted call, whose reply serves only once. */
  public static final String REPEAT = "@repeat";

  private static final Set<StepKind> WORK =
      Set.of(StepKind.COMMAND, StepKind.TASK, StepKind.TOOL, StepKind.SCRIPT);

  /** A call that the user had run again, with all that came after it. */
  private record Forced(String call, long position, long sequence) {}

  private record Rejection(Event.AttemptRejected event, long sequence) {}

  private final Map<String, Entry> entries = new ConcurrentHashMap<>();
  private final Map<String, Rejection> rejections = new ConcurrentHashMap<>();
  private final Set<String> reopened = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> faultsByKey = new ConcurrentHashMap<>();
  private final Set<String> announced = new HashSet<>();
  private final Set<Forced> forced = ConcurrentHashMap.newKeySet();

  /**
   * The work that resumes have given up, until it is done again. An edit may have moved it to
   * another step.
   */
  private final Map<String, Entry> abandoned = new ConcurrentHashMap<>();

  /** The sequence number of the resume that gave up each of those. */
  private final Map<String, Long> abandonedAt = new ConcurrentHashMap<>();

  /** The work of items whose place another item has taken, by {@link #request}. */
  private final Map<List<String>, Entry> displaced = new ConcurrentHashMap<>();

  private final Set<String> doubtful = ConcurrentHashMap.newKeySet();

  private final List<RunResult.TaskValue> taskValues = new ArrayList<>();

  private final OpenKeys openKeys = new OpenKeys();

  CallBook() {}

  public OpenKeys openKeys() {
    return openKeys;
  }

  /** The record to use in place of making this call, if there is one. */
  public @Nullable Entry reusable(String call, String fingerprint, long after) {
    Entry entry = settled(call, fingerprint, after);
    return entry == null || entry.stale ? null : entry;
  }

  /**
   * The order that a call takes over from its stale record, or 0. Rerunning a check on an edited
   * tree thus costs the steps after it their records only if their own requests change.
   */
  public long inheritedOrder(String call, String fingerprint, long after) {
    Entry entry = entries.get(call);
    return entry != null
            && entry.stale
            && entry.order > after
            && fingerprint.equals(entry.fingerprint)
        ? entry.order
        : 0;
  }

  /** An earlier delivery of this very call that gave no usable result, if there is one. */
  public @Nullable Entry unsettled(String call, String fingerprint, long after) {
    Entry entry = entries.get(call);
    return entry != null
            && !entry.settled()
            && entry.startSequence > after
            && fingerprint.equals(entry.fingerprint)
        ? entry
        : null;
  }

  /**
   * The command, task or script that making this call would repeat, unless the user has asked for
   * that.
   */
  public @Nullable Entry earlierEffect(String call, String fingerprint, String action) {
    Entry own = entries.get(call);
    Entry earlier =
        own != null && own.isWork() && own.tookEffect()
            ? own
            : moved(call, fingerprint, action)
                .map(abandoned::get)
                .orElseGet(
                    () -> displaced.isEmpty() ? null : displaced.get(request(call, fingerprint)));
    return earlier == null || consented(earlier, call) ? null : earlier;
  }

  /** Work that a resume has given up, and the sequence number of that resume. */
  public record Abandoned(Event.CallStarted started, Entry entry, long since) {}

  /** The work that resumes have given up and that this call has no consent to repeat, in order. */
  public Stream<Abandoned> abandonedBefore(String call) {
    return abandoned.entrySet().stream()
        .filter(old -> !consented(old.getValue(), call))
        .map(
            old ->
                new Abandoned(
                    requireNonNull(old.getValue().started),
                    old.getValue(),
                    requireNonNull(abandonedAt.get(old.getKey()))))
        .sorted(Comparator.comparingLong(old -> old.entry.position()));
  }

  /** What a call asks for, whichever item or round makes it. */
  public static List<String> request(String call, String fingerprint) {
    return List.of(StepPaths.plain(call), fingerprint);
  }

  private boolean consented(Entry earlier, String call) {
    return forced.stream()
        .anyMatch(
            rerun ->
                rerun.position <= earlier.position()
                    && rerun.sequence > earlier.startSequence
                    && !StepPaths.concurrent(rerun.call, call));
  }

  /** An abandoned call with the same request, or of the same action under another step's name. */
  private Optional<String> moved(String call, String fingerprint, String action) {
    return abandoned.entrySet().stream()
        .filter(
            old ->
                old.getValue().fingerprint.equals(fingerprint)
                    || (!action.isEmpty()
                        && action.equals(old.getValue().action())
                        && !StepPaths.plain(old.getKey()).equals(StepPaths.plain(call))))
        .map(Map.Entry::getKey)
        .min(Comparator.naturalOrder());
  }

  /** The commands and tasks that were cut short, and that no resume has listed. */
  public List<String> interruptedWork() {
    return entries.entrySet().stream()
        .filter(
            call ->
                call.getValue().isWork()
                    && !call.getValue().settled()
                    && call.getValue().tookEffect()
                    && !announced.contains(call.getKey()))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /**
   * Whether a check before the call has run again, and no pass has found since that its request is
   * still the same.
   */
  public boolean doubtful(String call) {
    return doubtful.contains(call);
  }

  /** Whether a resume has listed the call as one that it cannot reuse. */
  public boolean givenUp(String call) {
    return announced.contains(call);
  }

  private void doubtWhatFollows(String call) {
    Entry check = entries.get(call);
    doubtful.remove(call);
    if (check != null && check.stale) {
      entries.forEach(
          (id, entry) -> {
            if (entry.position() > check.order
                && !id.equals(call)
                && !StepPaths.concurrent(id, call)) {
              doubtful.add(id);
            }
          });
    }
  }

  public @Nullable Entry get(String call) {
    return entries.get(call);
  }

  /** How many deliveries under the call's present key have ended with a fault. */
  public int faults(Entry call) {
    return call.started == null ? 0 : faultsByKey.getOrDefault(call.started.key(), 0);
  }

  /** Whether an agent, a person or a delivery has given a result after this place in the order. */
  public boolean answeredAfter(long order) {
    return entries.values().stream()
        .anyMatch(
            entry ->
                entry.settled()
                    && entry.order > order
                    && entry.tookEffect()
                    && (entry.started == null
                        || entry.started.kind() == StepKind.AGENT
                        || entry.started.kind() == StepKind.DELIVER));
  }

  /** The calls that have started and not ended. */
  public List<Event.CallStarted> inFlight() {
    return entries.values().stream()
        .filter(entry -> entry.finished == null)
        .sorted(Comparator.comparingLong(Entry::startSequence))
        .map(entry -> requireNonNull(entry.started))
        .toList();
  }

  /** What was decided when this call's answer was rejected, if that still holds. */
  public Event.@Nullable AttemptRejected rejection(String call, long after) {
    Rejection rejection = rejections.get(call);
    return rejection != null && rejection.sequence > after ? rejection.event : null;
  }

  /**
   * Whether the user, by resuming, has overruled the refusal of another attempt after this call.
   */
  public boolean reopened(String call) {
    return reopened.contains(call);
  }

  /** The finished calls outside {@code reused} that no earlier resume has listed, in order. */
  public List<String> lost(Set<String> reused) {
    return settled()
        .filter(call -> call.failure().isEmpty())
        .map(Event.CallFinished::call)
        .filter(
            call -> !reused.contains(call) && !announced.contains(call) && !call.contains(REPEAT))
        .toList();
  }

  /** The calls that have a result or a failure of their own, in order. */
  public Stream<Event.CallFinished> settled() {
    return entries.values().stream()
        .filter(Entry::settled)
        .sorted(Comparator.comparingLong(Entry::order))
        .map(entry -> requireNonNull(entry.finished));
  }

  private @Nullable Entry settled(String call, String fingerprint, long after) {
    Entry entry = entries.get(call);
    return entry != null
            && entry.settled()
            && entry.order > after
            && fingerprint.equals(entry.fingerprint)
        ? entry
        : null;
  }

  List<RunResult.TaskValue> taskValues() {
    return List.copyOf(taskValues);
  }

  Map<String, Entry> entries() {
    return entries;
  }

  Stream<Event.AttemptRejected> refusals() {
    return rejections.values().stream()
        .map(Rejection::event)
        .filter(rejection -> !rejection.retried());
  }

  void started(Event.CallStarted call, long sequence) {
    openKeys.started(call);
    if (!call.repeat()) {
      // A key can outlive a round of attempts.
      faultsByKey.remove(call.key());
    }
    doubtWhatFollows(call.call());
    Entry earlier = entries.get(call.call());
    boolean stale =
        earlier != null && earlier.stale && call.fingerprint().equals(earlier.fingerprint);
    boolean interrupted = earlier != null && call.repeat() && earlier.interrupted;
    entries.put(
        call.call(),
        new Entry(
            call.fingerprint(),
            call,
            sequence,
            null,
            stale ? requireNonNull(earlier).order : 0,
            interrupted,
            stale));
  }

  void finished(Event.CallFinished call, long sequence) {
    Entry open = entries.get(call.call());
    if (open == null || open.finished != null) {
      doubtWhatFollows(call.call());
      open = new Entry(call.fingerprint(), null, sequence, null, 0, false, false);
    }
    if (open.started != null
        && open.started.kind() == StepKind.TASK
        && call.ending() == Event.Ending.SETTLED
        && call.failure().isEmpty()) {
      taskValues.add(new RunResult.TaskValue(call.step(), open.action(), call.value()));
    }
    if (open.started != null && open.isWork() && open.started.kind() != StepKind.SCRIPT) {
      openKeys.finished(open.started, call, sequence);
    }
    if (open.started != null && call.ending() == Event.Ending.FAULTED) {
      faultsByKey.merge(open.started.key(), 1, Integer::sum);
    }
    announced.remove(call.call());
    if (!(abandoned.isEmpty() && displaced.isEmpty())
        && call.ending() == Event.Ending.SETTLED
        && call.failure().isEmpty()) {
      redone(call.call(), call.fingerprint(), open.action());
    }
    entries.put(
        call.call(),
        call.ending() == Event.Ending.SETTLED
            ? new Entry(
                open.fingerprint,
                open.started,
                open.startSequence,
                call,
                call.order() == 0 ? sequence : call.order(),
                false,
                false)
            : new Entry(
                open.fingerprint,
                open.started,
                open.startSequence,
                call,
                open.order,
                open.interrupted || call.ending() == Event.Ending.INTERRUPTED,
                open.stale));
  }

  private void redone(String call, String fingerprint, String action) {
    displaced.remove(request(call, fingerprint));
    Entry replaced = abandoned.remove(call);
    if (replaced == null) {
      moved(call, fingerprint, action).ifPresent(abandoned::remove);
    } else if (!replaced.fingerprint.equals(fingerprint) && call.contains("[")) {
      displaced.put(request(call, replaced.fingerprint), replaced);
    }
  }

  void rejected(Event.AttemptRejected rejection, long sequence) {
    rejections.put(rejection.call(), new Rejection(rejection, sequence));
    reopened.remove(rejection.call());
  }

  void resumed(Event.RunResumed resume, long sequence) {
    for (String call : resume.rerun()) {
      Entry entry = entries.get(call);
      if (announced.add(call) && entry != null && entry.isWork()) {
        abandonedAt.put(call, sequence);
        abandoned.put(call, entry);
      }
    }
  }

  void kept(Event.CallKept kept, long sequence) {
    entries.computeIfPresent(
        kept.call(),
        (id, old) ->
            new Entry(
                kept.fingerprint(),
                old.started,
                old.startSequence,
                old.finished,
                kept.reordered() ? sequence : old.order,
                old.interrupted,
                old.stale));
    doubtful.remove(kept.call());
    announced.remove(kept.call());
    abandoned.remove(kept.call());
  }

  void retired(Event.Retired retired, long sequence) {

    for (String call : retired.calls()) {
      switch (retired.cause()) {
        case STALE ->
            entries.computeIfPresent(
                call,
                (id, old) ->
                    new Entry(
                        old.fingerprint,
                        old.started,
                        old.startSequence,
                        old.finished,
                        old.order,
                        old.interrupted,
                        true));
        case RETRY -> retry(call);
        case FORCED -> {
          openKeys.forget(call);
          Optional.ofNullable(entries.remove(call))
              .ifPresent(old -> forced.add(new Forced(call, old.position(), sequence)));
        }
        case PASSED_OVER -> entries.remove(call);
        // The rerun itself retires the call.
        case SIGNAL_REFUSED -> {}
      }
    }
  }

  /** A rejected answer was paid for and stays; only the refusal of another attempt goes. */
  private void retry(String call) {
    Rejection rejection = rejections.get(call);
    Entry entry = entries.get(call);
    if (rejection != null
        && !rejection.event.retried()
        && entry != null
        && rejection.sequence > entry.order) {
      rejections.remove(call);
      reopened.add(call);
    } else {
      entries.remove(call);
    }
  }

  /** The calls inside a step or a branch, whether or not they have ended. */
  public List<String> latestFirst(String scope) {
    return entries.entrySet().stream()
        .filter(call -> StepPaths.within(call.getKey(), scope))
        .sorted(Comparator.comparingLong(call -> -call.getValue().position()))
        .map(Map.Entry::getKey)
        .toList();
  }

  public NavigableSet<String> ids() {
    return new TreeSet<>(entries.keySet());
  }
}
