package io.agentworkbench.engine.internal.ledger;

import static java.util.Objects.requireNonNull;

import io.agentworkbench.run.Event;
import io.agentworkbench.run.Failure;
import io.agentworkbench.run.Note;
import io.agentworkbench.run.RunStatus;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The notes with which people have steered a run, and who has seen them. */
public final class NoteBook {
  private static final int QUOTED = 200;

  private record Entry(Event.NoteAdded note, Instant time, Set<String> seenBy) {}

  /** Replaced whole, since calls at work read it. */
  private volatile SortedMap<Integer, Entry> entries = Collections.emptySortedMap();

  NoteBook() {}

  /** All notes, in order. */
  public List<Event.NoteAdded> all() {
    return entries.isEmpty() ? List.of() : entries.values().stream().map(Entry::note).toList();
  }

  /** Whether there is a note besides these, which are some of its own. */
  public boolean hasMoreThan(List<Event.NoteAdded> known) {
    return entries.size() > known.size();
  }

  public int nextNumber() {
    return entries.isEmpty() ? 1 : entries.lastKey() + 1;
  }

  /** A stop's failures. One that completes the run also has one for each note that no agent saw. */
  public List<Failure> withUnseen(RunStatus status, List<Failure> failures) {
    if (status != RunStatus.COMPLETED || entries.isEmpty()) {
      return failures;
    }
    return Stream.concat(
            failures.stream(),
            entries.values().stream()
                .filter(entry -> entry.seenBy.isEmpty())
                .map(entry -> unseen(entry.note))
                .filter(failure -> !failures.contains(failure)))
        .toList();
  }

  private static Failure unseen(Event.NoteAdded note) {
    return new Failure(
        "",
        Failure.Kind.UNSEEN_NOTE,
        "no agent saw note %d, so the result does not follow it: \"%s\". To have it followed, resume the run from an agent's step."
            .formatted(note.number(), Texts.clip(note.text(), QUOTED)),
        "",
        true);
  }

  public List<Note> notes() {
    return entries.values().stream()
        .map(
            it ->
                new Note(
                    it.note.number(),
                    it.note.by(),
                    it.note.text(),
                    it.time,
                    List.copyOf(it.seenBy)))
        .toList();
  }

  boolean has(int number) {
    return entries.containsKey(number);
  }

  public void added(Event.NoteAdded note, Instant time) {
    SortedMap<Integer, Entry> more = new TreeMap<>(entries);
    more.putIfAbsent(note.number(), new Entry(note, time, new LinkedHashSet<>()));
    entries = more;
  }

  void seen(Event.NotesSeen seen) {
    seen.notes().forEach(number -> requireNonNull(entries.get(number)).seenBy.add(seen.step()));
  }
}
