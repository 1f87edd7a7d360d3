package io.agentworkbench.templates.playbooks.internal.everyday;

import io.agentworkbench.Action;
import io.agentworkbench.ActionContext;
import io.agentworkbench.AgentStep;
import io.agentworkbench.Critic;
import io.agentworkbench.Flow;
import io.agentworkbench.Judgement;
import io.agentworkbench.Ref;
import io.agentworkbench.templates.blocks.CheckRun;
import io.agentworkbench.templates.blocks.Diff;
import io.agentworkbench.templates.blocks.internal.Marks;
import io.agentworkbench.templates.internal.text.Markup;
import io.agentworkbench.templates.playbooks.internal.PlaybookSettings;
import io.agentworkbench.workspace.PathPatterns;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The steps that the everyday playbooks share: the notes, the checks, and agents that know both.
 */
final class Desk {
  /** The notes as a run finds them, and what tells its entries from those of other runs. */
  private record Start(String owner, String notes) {}

  private record Update(String notesFolder, String owner, Note note) {}

  private static final Action<String, Start> RESTORE =
      Action.of("restore-notes", String.class, Start.class, Desk::restore);
  private static final Action<Update, Boolean> WRITE =
      Action.of("write-notes", Update.class, Boolean.class, Desk::write);

  private final PlaybookSettings settings;
  private final String notesFolder;
  private final Ref<PlaybookSettings.Project> project;
  private final Ref<Start> start;

  private Desk(Flow flow, PlaybookSettings settings, String notesFolder, boolean tests) {
    this.settings = settings;
    this.notesFolder = notesFolder;
    flow.phase("Restore");
    project = settings.project(flow, tests);
    start = flow.task("restore", RESTORE, Ref.of(notesFolder)).repeatable();
  }

  /** Reads the notes, whose folder is empty or has a slash at its end. */
  static Desk open(Flow flow, PlaybookSettings settings, String notesFolder) {
    return new Desk(flow, settings, notesFolder, false);
  }

  /** The same, and fails before any agent is paid if there is no check to run. */
  static Desk openForTests(Flow flow, PlaybookSettings settings, String notesFolder) {
    return new Desk(flow, settings, notesFolder, true);
  }

  Ref<Boolean> dryRun() {
    return project.map(PlaybookSettings.Project::dryRun);
  }

  Ref<String> notes() {
    return start.map(Start::notes);
  }

  Ref<CheckRun> check(Flow flow, String id) {
    return settings.check(flow, id, project);
  }

  Ref<CheckRun> checkOnce(Flow flow, String id) {
    return settings.checkOnce(flow, id, project);
  }

  /** The changes since a mark, without the notes. */
  Ref<Diff> diff(Flow flow, String id, Ref<String> mark) {
    List<String> notes = Page.paths(notesFolder);
    return Marks.since(flow, id, mark).map(diff -> diff.only(path -> !notes.contains(path)));
  }

  /** An agent that changes nothing, and whose answer outlives later edits. */
  <T> AgentStep<T> thinker(Flow flow, String id, String role, Class<T> answer) {
    return brief(flow.agent(id, answer), role, "everyday/" + id).readOnly().keepAfterEdits();
  }

  /** An agent that may run the checks, and write these paths but never the notes or settings. */
  AgentStep<String> writer(Flow flow, String id, String role, Ref<List<String>> patterns) {
    List<String> never =
        Stream.of(Page.paths(notesFolder), PlaybookSettings.FILES, List.of(".git"))
            .flatMap(List::stream)
            .map(path -> "!" + PathPatterns.literal(path))
            .toList();
    return brief(flow.agent(id), role, "everyday/" + id)
        .mayWrite(patterns.map(own -> Stream.concat(own.stream(), never.stream()).toList()))
        .mayRun(project.map(PlaybookSettings.Project::checks));
  }

  <T> AgentStep<T> brief(AgentStep<T> step, String role, String... prompts) {
    return step.role(role)
        .prompt(
            settings.texts().prompt(prompts) + "\n\n" + settings.texts().prompt("everyday/common"))
        .with("rule files", project.map(it -> it.rules().files()))
        .with("checks", project.map(PlaybookSettings.Project::checks))
        .timeout(settings.timeBudget());
  }

  /** Sends an answer back with the problems that a pure function finds in it. */
  <T, C> Critic<T> critic(Ref<C> context, BiFunction<T, C, List<String>> problems) {
    return Critic.<T, Optional<C>>judge(
        context.zip(dryRun(), (value, dry) -> dry ? Optional.<C>empty() : Optional.of(value)),
        (answer, real) -> {
          List<String> found = real.map(value -> problems.apply(answer, value)).orElse(List.of());
          return found.isEmpty() ? Judgement.pass("") : Judgement.fail(String.join(" ", found));
        });
  }

  <T> Critic<T> critic(Function<T, List<String>> problems) {
    return critic(Ref.of(true), (T answer, Boolean unused) -> problems.apply(answer));
  }

  /** For a gate, which a dry run's placeholders could not open. */
  Ref<Judgement> rule(Ref<Judgement> judgement) {
    return judgement.zip(
        dryRun(), (real, dry) -> dry ? Judgement.pass("not checked in a dry run") : real);
  }

  /**
   * Writes to the notes. It is declared a check, since a writer would turn the checks before it
   * into history, and they would not run again after an edit by hand.
   */
  void note(Flow flow, String id, Ref<Note> note) {
    flow.task(id, WRITE, start.zip(note, (it, text) -> new Update(notesFolder, it.owner(), text)))
        .check()
        .mayWrite(Ref.of(Page.paths(notesFolder).stream().map(PathPatterns::literal).toList()));
  }

  private static Start restore(String notesFolder, ActionContext context) {
    return new Start(
        context.runId() + "/" + context.step(),
        new NoteFiles(context.workspace().root(), notesFolder).excerpts());
  }

  private static boolean write(Update update, ActionContext context) throws IOException {
    if (context.run().dryRun()) {
      return false;
    }
    String stamp =
        context.now().truncatedTo(ChronoUnit.SECONDS) + ", run " + Markup.code(context.runId());
    new NoteFiles(context.workspace().root(), update.notesFolder())
        .write(update.note(), update.owner(), stamp);
    return true;
  }
}
