package io.agentworkbench.templates.develop.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.agentworkbench.ActionContext;
import io.agentworkbench.Flow;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.state.Lists;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Adds the implementer's lessons to the files that the user has opened for that. The rest are
 * listed.
 */
record Knowledge(Settings settings) implements Stage<Task, Task> {
  boolean hasLessons(Task task) {
    return !authorised(task).isEmpty();
  }

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    Ref<List<Handoff.Lesson>> lessons = task.map(this::authorised);
    Ref<List<String>> written =
        flow.task("write", lessons, Shape.listOf(String.class), Knowledge::write)
            .repeatable()
            .mayWrite(
                lessons.map(
                    all ->
                        all.stream().map(lesson -> PathPatterns.literal(lesson.path())).toList()));
    return task.zip(written, (it, paths) -> it.with(it.closing().withKnowledge(paths)));
  }

  // Only Markdown outside the reviewed diff: this comes after the approval, and must not void it.
  private List<Handoff.Lesson> authorised(Task task) {
    PathPatterns open =
        PathPatterns.of(Lists.plus(settings.knowledgePaths(), "!" + Texts.PROJECT_FOLDER));
    return task.work().handoff().stream()
        .flatMap(handoff -> handoff.knowledge().stream())
        .filter(
            lesson ->
                lesson.path().endsWith(".md")
                    && !lesson.text().isBlank()
                    && open.contains(lesson.path()))
        .filter(lesson -> ConfinedPaths.isPlain(lesson.path()))
        .filter(
            lesson ->
                !Grants.usersOwn(task.contract()).contains(lesson.path())
                    && !task.diff().paths().contains(lesson.path()))
        .toList();
  }

  private static List<String> write(List<Handoff.Lesson> lessons, ActionContext context)
      throws IOException {
    Set<String> written = new LinkedHashSet<>();
    for (Handoff.Lesson lesson : lessons) {
      Optional<Path> file = ConfinedPaths.withoutLinks(context.workspace().root(), lesson.path());
      if (file.isPresent()) {
        String old =
            Files.exists(file.get()) ? new String(Files.readAllBytes(file.get()), UTF_8) : "";
        String newline = old.contains("\r\n") ? "\r\n" : "\n";
        String text = lesson.text().strip().replaceAll("\\R", newline);
        if (!old.contains(text)) {
          String gap = old.isEmpty() ? "" : newline.repeat(old.endsWith("\n") ? 1 : 2);
          Files.createDirectories(requireNonNull(file.get().getParent()));
          Files.writeString(
              file.get(),
              gap + text + newline,
              StandardOpenOption.CREATE,
              StandardOpenOption.APPEND);
        }
        written.add(lesson.path());
      }
    }
    return List.copyOf(written);
  }
}
