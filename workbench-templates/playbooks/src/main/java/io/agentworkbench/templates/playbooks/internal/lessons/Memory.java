package io.agentworkbench.templates.playbooks.internal.lessons;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.templates.playbooks.Lesson;
import io.agentworkbench.templates.playbooks.Lessons;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Brings the lessons that concern a task to its agent, and saves those of accepted work. */
public final class Memory {
  /** The prompt that says what to do with lessons. */
  public static final String PROMPT = "shared/lessons";

  /** The files that hold lessons. No agent may write them. */
  public static final String FILES = Lessons.FOLDER + "/*.md";

  private static final int MOST_RECALLED = 5;

  /** A lesson in full. */
  public record Recalled(String id, String text) {}

  private Memory() {}

  /** Reads the index, and then only the lessons whose tags the task mentions. */
  public static Ref<List<Recalled>> recall(Flow flow, Ref<String> task) {
    return flow.task("recall", task, Shape.listOf(Recalled.class), Memory::relevant).repeatable();
  }

  /** Gives the ids of the lessons added. */
  public static Ref<List<String>> save(Flow flow, Ref<Learned> learned) {
    return flow.task("remember", learned, Shape.listOf(String.class), Memory::write)
        .repeatable()
        .mayWrite(FILES);
  }

  private static List<Recalled> relevant(String task, ActionContext context) throws IOException {
    Lessons lessons = Lessons.of(context.workspace().root());
    return lessons.relevantTo(task).stream()
        .flatMap(
            entry -> lessons.read(entry.id()).map(text -> new Recalled(entry.id(), text)).stream())
        .limit(MOST_RECALLED)
        .toList();
  }

  private static List<String> write(Learned learned, ActionContext context) throws IOException {
    Lessons lessons = Lessons.of(context.workspace().root());
    for (Learned.Stale stale : learned.stale()) {
      if (lessons.retire(stale.id(), stale.reason())) {
        context.activity("Retired the lesson " + stale.id());
      }
    }
    List<String> added = new ArrayList<>();
    for (Lesson lesson : learned.lessons()) {
      added.add(lessons.add(lesson));
    }
    return added;
  }
}
