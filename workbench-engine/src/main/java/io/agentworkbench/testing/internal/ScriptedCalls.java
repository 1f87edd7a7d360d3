package io.agentworkbench.testing.internal;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What one part does on its first call, its second and so on, with the choices for each. */
public final class ScriptedCalls<Q, A> {
  private static final Pattern ITEM = Pattern.compile("\\[[^]]*]");

  /** Answers one request. */
  @FunctionalInterface
  public interface Act<Q, A> {
    A play(Q request) throws IOException, InterruptedException;
  }

  /**
   * One thing that a call may do.
   *
   * @param act empty if it never answers
   */
  public record Choice<Q, A>(
      String label,
      Map<String, Edit> edits,
      Duration time,
      Optional<Act<Q, A>> act,
      Optional<String> note) {
    /** One that nobody steers. */
    public Choice(String label, Map<String, Edit> edits, Duration time, Optional<Act<Q, A>> act) {
      this(label, edits, time, act, Optional.empty());
    }

    Choice<Q, A> sooner(Duration by) {
      return new Choice<>(label, edits, time.minus(by), act, note);
    }

    /** Makes its edits in this folder. */
    public void edit(Path root) throws IOException {
      for (Map.Entry<String, Edit> edit : edits.entrySet()) {
        edit.getValue().apply(root.resolve(edit.getKey()));
      }
    }
  }

  private final List<List<Choice<Q, A>>> turns = new CopyOnWriteArrayList<>();
  private Map<String, Edit> edits = new LinkedHashMap<>();
  private Duration time = Duration.ZERO;
  private Optional<String> label = Optional.empty();
  private Optional<String> note = Optional.empty();
  private boolean alternative;

  /**
   * What the steps that go through one sequence together have in common: their id, items and forks.
   * Such steps never overlap, so the order of threads cannot change who gets which answer.
   */
  public static String lane(String step) {
    return ITEM.matcher(step).results().map(MatchResult::group).collect(joining())
        + step.substring(step.lastIndexOf('/') + 1);
  }

  public void add(String description, Optional<Act<Q, A>> act) {
    if (!alternative) {
      turns.add(new CopyOnWriteArrayList<>());
    }
    turns.getLast().add(new Choice<>(label.orElse(description), edits, time, act, note));
    note = Optional.empty();
    edits = new LinkedHashMap<>();
    time = Duration.ZERO;
    label = Optional.empty();
    alternative = false;
  }

  public void or() {
    if (turns.isEmpty() || alternative) {
      throw new IllegalStateException("or() stands between two answers. Give one before it.");
    }
    alternative = true;
  }

  public void edit(String path, Edit content) {
    edits.put(path, content);
  }

  public void take(Duration duration) {
    if (duration.isNegative()) {
      throw new IllegalArgumentException("An answer cannot take a negative time: " + duration);
    }
    time = duration;
  }

  public void steer(String text) {
    note = Optional.of(text);
  }

  public void name(String name) {
    label = Optional.of(name);
  }

  public int size() {
    return turns.size();
  }

  /** The choices for a call that follows this many others. The last turn repeats. */
  public List<Choice<Q, A>> after(int calls) {
    return turns.get(Math.min(calls, turns.size() - 1));
  }

  boolean hasChoices() {
    return turns.stream().anyMatch(choices -> choices.size() > 1);
  }

  void requireFinished(String part) {
    if (turns.isEmpty()) {
      throw new IllegalStateException(part + " has no answer. Give it one, or remove it.");
    }
    if (alternative
        || note.isPresent()
        || label.isPresent()
        || !time.isZero()
        || !edits.isEmpty()) {
      throw new IllegalStateException(
          part
              + " ends without an answer. or(), named(), taking(), steered(), writing() and deleting() come before the answer that they belong to.");
    }
  }
}
