package io.agentworkbench.templates.develop.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.agentworkbench.ActionContext;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.Shape;
import io.agentworkbench.Stage;
import io.agentworkbench.internal.files.ConfinedPaths;
import io.agentworkbench.internal.files.PathPatterns;
import io.agentworkbench.templates.develop.answers.Handoff;
import io.agentworkbench.templates.develop.answers.Handoff.Lesson.Kind;
import io.agentworkbench.templates.develop.answers.LessonRulings;
import io.agentworkbench.templates.develop.internal.policy.Grants;
import io.agentworkbench.templates.develop.internal.state.Contract;
import io.agentworkbench.templates.develop.internal.state.Duty;
import io.agentworkbench.templates.develop.internal.state.RuledLesson;
import io.agentworkbench.templates.develop.internal.state.Task;
import io.agentworkbench.templates.internal.text.Texts;
import io.agentworkbench.templates.playbooks.Lessons;
import io.agentworkbench.templates.playbooks.internal.lessons.Learned;
import io.agentworkbench.templates.playbooks.internal.lessons.Memory;
import io.agentworkbench.workspace.Destination;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a task the project's lessons, and keeps those that it has taught where Main finds that they
 * belong: in memory, or in a file that the user has opened for that. The rest are listed.
 */
record Knowledge(Team team) implements Stage<Task, Task> {

  static Ref<Contract> recall(Flow flow, Ref<Contract> contract) {
    Ref<String> subject =
        contract.map(
            it ->
                String.join(
                    "\n",
                    it.request().goal(),
                    it.brief().goal(),
                    it.brief().scope(),
                    String.join(" ", it.scope().wanted())));
    return contract.zip(
        Memory.recall(flow, subject),
        (it, lessons) -> it.withBackground(it.background().withLessons(lessons)));
  }

  static boolean isDue(Task task) {
    return !task.proposedLessons().isEmpty() || !learned(task).stale().isEmpty();
  }

  @Override
  public Ref<Task> define(Flow flow, Ref<Task> task) {
    task =
        flow.update(
            "proposed", task, it -> !it.proposedLessons().isEmpty(), this::judgeUnlessSteered);
    Ref<Boolean> open =
        flow.task("index", task.map(Knowledge::indexIsUsers), Boolean.class, Knowledge::mayExtend)
            .repeatable();
    Ref<Task> ruled = task;
    task =
        flow.<Task>when(
                "memory",
                task.zip(
                    open,
                    (it, may) ->
                        may && !(learned(it).lessons().isEmpty() && learned(it).stale().isEmpty())),
                memory -> remember(memory, ruled))
            .zip(ruled, Optional::orElse);
    return flow.update("documents", task, it -> !authorised(it).isEmpty(), this::document);
  }

  /** Were this call the first to see a note, the note would count as heeded with nothing done. */
  private Ref<Task> judgeUnlessSteered(Flow flow, Ref<Task> task) {
    Ref<Boolean> heeded =
        flow.task(
                "notes",
                Ref.of(""),
                Boolean.class,
                (any, context) ->
                    context.run().notes().stream().noneMatch(note -> note.seenBy().isEmpty()))
            .repeatable();
    return flow.<Task>when("heeded", heeded, then -> judge(then, task)).zip(task, Optional::orElse);
  }

  private Ref<Task> judge(Flow flow, Ref<Task> task) {
    Ref<List<Handoff.Lesson>> proposed = task.map(Task::proposedLessons);
    Ref<LessonRulings> rulings =
        team.consult(flow, "lessons", LessonRulings.class, Duty.MAIN, task.map(Task::contract))
            .with("proposed lessons", proposed)
            .with("changed files", task.map(it -> it.diff().paths()))
            .critic(Critic.<LessonRulings, List<Handoff.Lesson>>judge(proposed, Knowledge::usable));
    return task.zip(
        proposed,
        rulings,
        (it, lessons, said) -> it.with(it.closing().ruled(ruled(lessons, said))));
  }

  private static List<RuledLesson> ruled(List<Handoff.Lesson> proposed, LessonRulings said) {
    return Streams.zip(proposed.stream(), said.lessons().stream(), RuledLesson::new).toList();
  }

  private static Judgement usable(LessonRulings said, List<Handoff.Lesson> proposed) {
    if (said.lessons().size() != proposed.size()) {
      return Judgement.fail("Give one entry for each of the " + proposed.size() + " lessons.");
    }
    return ruled(proposed, said).stream()
        .filter(RuledLesson::kept)
        .flatMap(lesson -> problem(lesson).stream())
        .findFirst()
        .map(Judgement::fail)
        .orElse(Judgement.pass(""));
  }

  private static Optional<String> problem(RuledLesson lesson) {
    if (lesson.is(Kind.MEMORY)) {
      try {
        lesson.remembered();
        return Optional.empty();
      } catch (IllegalArgumentException unfit) {
        return Optional.of(String.valueOf(unfit.getMessage()));
      }
    }
    if (!lesson.path().endsWith(".md") || !ConfinedPaths.isPlain(lesson.path())) {
      return Optional.of(
          "'" + lesson.path() + "' is not the path of a Markdown file from the repository's root.");
    }
    boolean skill =
        lesson.path().matches("(.*/)?skills/[a-z0-9-]+/SKILL\\.md")
            && !lesson.ruling().summary().isBlank();
    return lesson.is(Kind.SKILL) && !skill
        ? Optional.of(
            "A skill needs a summary, and a path such as .agents/skills/some-name/SKILL.md.")
        : Optional.empty();
  }

  /** Whether it holds the user's uncommitted work, as it does after the last task. */
  private static boolean indexIsUsers(Task task) {
    return Grants.usersOwn(task.contract()).contains(RuledLesson.INDEX);
  }

  /** A branch will not have that work, so nothing in it can build on that. */
  private static boolean mayExtend(boolean usersOwn, ActionContext context) {
    return !usersOwn || context.run().destination() == Destination.TREE;
  }

  /** An index that is the user's only gains lines. */
  private static Learned learned(Task task) {
    return new Learned(
            task.closing().lessons().stream()
                .filter(lesson -> lesson.is(Kind.MEMORY))
                .map(RuledLesson::remembered)
                .toList(),
            task.work().handoff().stream()
                .filter(handoff -> !indexIsUsers(task))
                .flatMap(handoff -> handoff.staleLessons().stream())
                .map(stale -> new Learned.Stale(stale.id(), stale.reason()))
                .toList())
        .given(task.contract().background().lessons());
  }

  private static Ref<Task> remember(Flow flow, Ref<Task> task) {
    return task.zip(
        Memory.save(flow, task.map(Knowledge::learned)),
        (it, added) -> {
          Stream<String> files =
              Stream.concat(added.stream(), learned(it).stale().stream().map(Learned.Stale::id))
                  .map(id -> Lessons.FOLDER + "/" + id + ".md");
          return it.with(
              it.closing()
                  .withKnowledge(Stream.concat(Stream.of(RuledLesson.INDEX), files).toList()));
        });
  }

  private Ref<Task> document(Flow flow, Ref<Task> task) {
    Ref<List<RuledLesson>> lessons = task.map(this::authorised);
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
  private List<RuledLesson> authorised(Task task) {
    PathPatterns open =
        PathPatterns.of(
            Stream.concat(
                    team.settings().knowledgePaths().stream(),
                    Stream.of("!" + Texts.PROJECT_FOLDER))
                .toList());
    return task.closing().lessons().stream()
        .filter(lesson -> lesson.kept() && !lesson.is(Kind.MEMORY) && open.contains(lesson.path()))
        .filter(
            lesson ->
                !Grants.usersOwn(task.contract()).contains(lesson.path())
                    && (!task.diff().paths().contains(lesson.path())
                        || task.closing().knowledgeWritten().contains(lesson.path())))
        .toList();
  }

  private static List<String> write(List<RuledLesson> lessons, ActionContext context)
      throws IOException {
    Set<String> written = new LinkedHashSet<>();
    for (RuledLesson lesson : lessons) {
      Optional<Path> file = ConfinedPaths.withoutLinks(context.workspace().root(), lesson.path());
      if (file.isPresent()) {
        String old =
            Files.exists(file.get()) ? new String(Files.readAllBytes(file.get()), UTF_8) : "";
        String newline = old.contains("\r\n") ? "\r\n" : "\n";
        String text = lesson.proposal().text().strip().replaceAll("\\R", newline);
        if (!old.contains(text)) {
          String gap = old.isEmpty() ? opening(lesson) : newline.repeat(old.endsWith("\n") ? 1 : 2);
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

  /** No program would offer a skill without its front matter. A JSON string is a YAML one too. */
  private static String opening(RuledLesson lesson) {
    return lesson.is(Kind.SKILL)
        ? "---\nname: %s\ndescription: %s\n---\n\n"
            .formatted(
                lesson.path().replaceFirst(".*/([^/]+)/[^/]+", "$1"),
                Shape.toJson(lesson.ruling().summary().strip()))
        : "";
  }
}
