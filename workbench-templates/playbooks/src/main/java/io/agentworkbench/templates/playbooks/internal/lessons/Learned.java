package io.agentworkbench.templates.playbooks.internal.lessons;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.agentworkbench.templates.playbooks.Lesson;
import java.util.List;
import java.util.stream.Stream;

/** What an agent wants changed in the project's lessons. The engine does the writing. */
public record Learned(
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription(
            "Usually empty. Only what cost you effort, is not plain from the code, and will matter to other tasks.")
        List<Lesson> lessons,
    @JsonProperty(defaultValue = "[]")
        @JsonPropertyDescription("Lessons that you were given and found to be no longer true.")
        List<Stale> stale) {

  private static final Learned NOTHING = new Learned(List.of(), List.of());

  /** A lesson to retire. */
  public record Stale(
      String id, @JsonPropertyDescription("What shows that it is wrong.") String reason) {}

  public Learned {
    lessons = lessons == null ? List.of() : List.copyOf(lessons);
    stale = stale == null ? List.of() : List.copyOf(stale);
  }

  public static Learned of(Stream<Learned> all) {
    return all.reduce(NOTHING, Learned::and);
  }

  private Learned and(Learned more) {
    return new Learned(
        Stream.concat(lessons.stream(), more.lessons.stream()).distinct().toList(),
        Stream.concat(stale.stream(), more.stale.stream()).toList());
  }

  /** An agent cannot judge a lesson that it was never shown. */
  public Learned given(List<Memory.Recalled> shown) {
    List<String> ids = shown.stream().map(Memory.Recalled::id).toList();
    return new Learned(
        lessons, stale.stream().filter(lesson -> ids.contains(lesson.id())).toList());
  }
}
