package io.agentworkbench.engine.internal.perform;

import io.agentworkbench.engine.internal.interpreter.Prompts;
import io.agentworkbench.run.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Which of the run's notes one agent call has been given, and which have reached its model. */
final class CallNotes {
  private final Scene scene;
  private final Set<Integer> taken = new HashSet<>();
  private final Set<Integer> seen = new TreeSet<>();
  private final Map<String, List<Event.NoteAdded>> onTheirWay = new HashMap<>();

  CallNotes(Scene scene, List<Event.NoteAdded> inPrompt) {
    this.scene = scene;
    inPrompt.forEach(note -> taken.add(note.number()));
    seen.addAll(taken);
  }

  synchronized Optional<String> next() {
    List<Event.NoteAdded> fresh =
        scene.notes().stream().filter(note -> !taken.contains(note.number())).toList();
    fresh.forEach(note -> taken.add(note.number()));
    Optional<String> text = Prompts.notes(fresh);
    text.ifPresent(sent -> onTheirWay.put(sent, fresh));
    return text;
  }

  /** Gives the numbers of the notes in that text, the first time. */
  synchronized List<Integer> arrived(String text) {
    List<Integer> numbers =
        Objects.requireNonNullElse(onTheirWay.remove(text), List.<Event.NoteAdded>of()).stream()
            .map(Event.NoteAdded::number)
            .toList();
    seen.addAll(numbers);
    return numbers;
  }

  synchronized List<Integer> seen() {
    return List.copyOf(seen);
  }
}
